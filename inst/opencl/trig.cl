// sin(), cos() and tan(). Lanes fall in different quadrants, so each takes both the sine and the
// cosine of the reduced angle r, and chooses.
// Needs: angle.cl

INLINE Pair FN(sin_reduced)(Pair r) {
  const double series[] = {-0x1.5555555555555p-3, 0x1.111111111111p-7,    -0x1.a01a01a019928p-13,
                           0x1.71de3a545ea1bp-19, -0x1.ae64540f5fa86p-26, 0x1.61217c5986c7bp-33,
                           -0x1.ab163d02a847ep-41};
  Real square = r.hi * r.hi;
  Real slope = FN(fma)(square, -0.5, 1.0);
  return FN(pair)(r.hi, FN(fma)(r.hi * square, POLYNOMIAL(square, series), r.lo * slope));
}

INLINE Pair FN(cos_reduced)(Pair r) {
  const double series[] = {0x1.5555555555555p-5,   -0x1.6c16c16c16961p-10, 0x1.a01a019f4d381p-16,
                           -0x1.27e4fa15f0e43p-22, 0x1.1eeb66ea4f3a8p-29,  -0x1.907c32b00a121p-37};
  Real square = r.hi * r.hi;
  Pair y = FN(pair_fma)(-0.5 * r.hi, r.hi, 1.0);
  y.lo = FN(fma)(square * square, POLYNOMIAL(square, series), FN(fma)(-r.hi, r.lo, y.lo));
  return y;
}

// sin(r + quadrant pi / 2)
INLINE Real FN(sin_in_quadrant)(Pair r, Bits quadrant) {
  Real sine = FN(pair_value)(FN(sin_reduced)(r));
  Real cosine = FN(pair_value)(FN(cos_reduced)(r));
  return FN(flip_sign)((quadrant & 1UL) == 0UL ? sine : cosine, AS_REAL(quadrant << 62));
}

INLINE Real FN(sin)(Real x) {
  Angle angle = FN(reduce_angle)(x);
  Real y = FN(sin_in_quadrant)(angle.r, angle.quadrant);
  return FN(abs)(x) > 0.0 ? y : x; // keeps -0 and NA
}

INLINE Real FN(cos)(Real x) {
  Angle angle = FN(reduce_angle)(x);
  Real y = FN(sin_in_quadrant)(angle.r, angle.quadrant + 1UL);
  return x != x ? x : y;
}

INLINE Real FN(tan)(Real x) {
  Angle angle = FN(reduce_angle)(x);
  Pair sine = FN(sin_reduced)(angle.r), cosine = FN(cos_reduced)(angle.r);
  Mask even = (angle.quadrant & 1UL) == 0UL;
  Pair above = FN(pair)(even ? sine.hi : -cosine.hi, even ? sine.lo : -cosine.lo);
  Pair below = FN(pair)(even ? cosine.hi : sine.hi, even ? cosine.lo : sine.lo);
  Real y = FN(pair_quotient)(above, below);
  return FN(abs)(x) > 0.0 ? y : x;
}
