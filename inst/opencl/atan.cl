// atan() and atan2(). The point is turned by a multiple of pi / 4 until its slope is within 1/2,
// where the series serves. One division does for both the turn and the slope.
// Needs: pair.cl

// atan(rise / (run.hi + run.lo)), for a slope within 1/2.
INLINE Pair FN(atan_reduced)(Real rise, Pair run) {
  const double series[] = {-0x1.5555555555555p-2, 0x1.99999999998e9p-3,  -0x1.249249248884bp-3,
                           0x1.c71c71c050178p-4,  -0x1.745d160a5e456p-4, 0x1.3b138f1728bf2p-4,
                           -0x1.110eaf17d5f28p-4, 0x1.e1a8711f46071p-5,  -0x1.ad498e6484b87p-5,
                           0x1.7b3456823dafp-5,   -0x1.380b39d5b5f4ep-5, 0x1.9a52b56afa0fap-6,
                           -0x1.2ecda6495fed8p-7};
  Real slope = rise / run.hi;
  Real remainder = FN(fma)(-slope, run.lo, FN(fma)(-slope, run.hi, rise));
  Real square = slope * slope;
  Real correction = remainder * FN(rough_reciprocal)(FN(fma)(square, run.hi, run.hi));
  return FN(pair)(slope, FN(fma)(slope * square, POLYNOMIAL(square, series), correction));
}

// The angle of (x, y) less `octants` times pi / 4. Neither may be negative, and the larger must lie
// between 2^-900 and 2^1000.
INLINE Pair FN(atan_in_quadrant)(Real y, Real x, Real *octants) {
  Mask is_flat = y + y <= x, is_steep = x + x <= y;
  Real rise = is_flat ? y : is_steep ? -x : y - x; // exact: they are within a factor of two
  *octants = is_flat ? 0.0 : is_steep ? 2.0 : 1.0;
  return FN(atan_reduced)(rise, FN(pair_sum)(is_steep ? 0.0 : x, is_flat ? 0.0 : y));
}

INLINE Real FN(atan)(Real x) {
  Real octants, size = FN(abs)(x);
  Pair rest = FN(atan_in_quadrant)(size > 0x1p100 ? 0x1p100 : size, 1.0, &octants);
  Real y = FN(flip_sign)(FN(add_octants)(octants, rest), x);
  return x != x ? x : y;
}

// One coordinate of a point in the same direction whose larger coordinate is of a moderate size.
INLINE Real FN(atan_rescale)(Real size, Real larger) {
  Real scale = larger > 0x1p1000 ? 0x1p-30 : larger < 0x1p-900 ? 0x1p200 : 1.0;
  return larger == INF_REAL ? (size == INF_REAL ? 1.0 : 0.0) : size * scale;
}

INLINE Real FN(atan2)(Real y, Real x) {
  Real rise = FN(abs)(y), run = FN(abs)(x);
  Real larger = rise > run ? rise : run;
  if (RARELY((larger < 0x1p-900) | (larger > 0x1p1000))) {
    rise = FN(atan_rescale)(rise, larger);
    run = larger == 0.0 ? 1.0 : FN(atan_rescale)(run, larger);
  }
  Real octants;
  Pair rest = FN(atan_in_quadrant)(rise, run, &octants);

  // On the left, -0 included, the angle is taken from pi.
  octants = AS_BITS(x) >= SIGN_BIT ? 4.0 - octants : octants;
  rest = FN(pair)(FN(flip_sign)(rest.hi, x), FN(flip_sign)(rest.lo, x));
  Real angle = FN(flip_sign)(FN(add_octants)(octants, rest), y);
  return FN(unless_either_missing)(angle, x, y);
}
