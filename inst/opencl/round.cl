// R 4's round(x, digits), bit for bit.
//
// It does not round the decimal expansion of x. It finds the candidates on either side in double
// arithmetic and takes the nearer, so each rounding on the way has to be the one that R makes.
// Needs: basic.cl

// 10^n for a whole n, |n| < 512, by repeated squaring: inexact beyond 10^22, exactly as in R. The
// loop is unrolled so that it folds away when n is a constant.
INLINE Real FN(ten_to)(Real n) {
  Bits bits = AS_BITS(FN(abs)(n) + 0x1p52);
  Real power = 1.0;
  double factor = 10;
  UNROLLED
  for (int i = 0; i < 9; i++, factor *= factor)
    power = (bits & 1UL << i) != 0UL ? power * factor : power;
  return n < 0.0 ? 1.0 / power : power;
}

// The multiple of 10^-places nearest to a positive x, or the even one on a tie.
INLINE Real FN(nearest_decimal)(Real x, Real places) {
  Real excess = places > DBL_MAX_10_EXP ? places - DBL_MAX_10_EXP : 0.0;
  Real scale = FN(ten_to)(places - excess), rescale = FN(ten_to)(excess);
  Real scaled = x * scale * rescale;
  Real whole = FN(floor)(scaled);
  Real down = whole / scale / rescale, up = FN(ceiling)(scaled) / scale / rescale;
  Mask is_even = FN(floor)(0.5 * whole) == 0.5 * whole;
  Mask goes_down = (x - down < up - x) | (is_even & (x - down == up - x));
  return goes_down ? down : up;
}

// About log10(x), for a positive x, from its binary exponent alone.
INLINE Real FN(rough_log10)(Real x) {
  Mask is_subnormal = x < DBL_MIN;
  Bits field = AS_BITS(x * (is_subnormal ? 0x1p54 : 1.0)) >> 52;
  Real exponent = AS_REAL(field | as_ulong(0x1p52)) - 0x1p52 - (is_subnormal ? 1077.0 : 1023.0);
  return (exponent + 0.5) * (M_LN2 / M_LN10);
}

INLINE Real FN(round_digits)(Real x, Real digits) {
  Real size = FN(abs)(x), places = FN(floor)(digits + 0.5);
  Real y = FN(flip_sign)(FN(nearest_decimal)(size, places), x);
  y = places + FN(rough_log10)(size) > (double)DBL_DIG ? x : y;
  y = digits == 0.0 ? FN(round)(x) : digits < -DBL_MAX_10_EXP ? 0.0 : y;
  y = size == INF_REAL || x == 0.0 || digits > DBL_MAX_10_EXP + DBL_DIG ? x : y;
  return FN(unless_either_missing)(y, x, digits);
}
