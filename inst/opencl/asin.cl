// asin() and acos(). The series serves up to 1/2; beyond, acos(x) = 2 asin(sqrt((1 - x) / 2)).
// Needs: pair.cl

// asin(x) up to 1/2 and acos(x) beyond it, for x >= 0. It is NaN beyond 1.
INLINE Pair FN(asin_or_acos)(Real x) {
  const double series[] = {0x1.5555555555555p-3, 0x1.3333333332e86p-4, 0x1.6db6db6e3844bp-5,
                           0x1.f1c71c19f8d29p-6, 0x1.6e8bb25868b4ap-6, 0x1.1c4d28ea04196p-6,
                           0x1.c9d07d4d03ddbp-7, 0x1.78186416c6a52p-7, 0x1.529a9bba297e5p-7,
                           0x1.62c22a53245f1p-8, 0x1.1f0750c065141p-6, -0x1.ec92eb603f3dp-7,
                           0x1.d924a1e3b6d67p-6};
  Mask is_near = x <= 0.5;
  Real square = is_near ? x * x : FN(fma)(x, -0.5, 0.5);
  Real chord = sqrt(4.0 * square);
  Real chord_lo = FN(fma)(-0.5 * chord, chord, 2.0 * square) * FN(rough_reciprocal)(chord);
  Real hi = is_near ? x : chord;
  return FN(pair)(hi, FN(fma)(hi * square, POLYNOMIAL(square, series), is_near ? 0.0 : chord_lo));
}

INLINE Real FN(asin)(Real x) {
  Pair a = FN(asin_or_acos)(FN(abs)(x));
  Real far = FN(add_octants)(2.0, FN(pair)(-a.hi, -a.lo));
  Real y = FN(flip_sign)(FN(abs)(x) <= 0.5 ? FN(pair_value)(a) : far, x);
  return x != x ? x : y;
}

// pi / 2 - asin(x) in the middle, acos(x) on the right, and pi - acos(-x) on the left.
INLINE Real FN(acos)(Real x) {
  Pair a = FN(asin_or_acos)(FN(abs)(x));
  Mask is_near = FN(abs)(x) <= 0.5;
  Real octants = is_near ? 2.0 : x < 0.0 ? 4.0 : 0.0;
  Real sign = is_near ? -x : x;
  Real y = FN(add_octants)(octants, FN(pair)(FN(flip_sign)(a.hi, sign), FN(flip_sign)(a.lo, sign)));
  return x != x ? x : y;
}
