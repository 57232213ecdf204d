// The gamma function above -10, and the two halves of a Poisson probability.
//
// Small arguments are stepped into [1, 2] by gamma(x + 1) = x gamma(x), so a factorial that fits a
// double is exact. Large ones take Stirling's series. Both round where R does, since the series'
// exponent magnifies each rounding a hundredfold. The vocabulary leaves the poles to R.
// Needs: pow.cl

#define LOG_SQRT_2PI 0.918938533204672742

// For -10 < x <= 50. Other lanes must not prolong the loops.
INLINE Real FN(small_gamma)(Real x) {
  const double series[] = {0x1.06eba8214db65p-1,  -0x1.514d3d905847ep-4,  -0x1.ae7f941c9e6a3p-7,
                           0x1.54ea68a3b473p-8,   -0x1.9f4a6bd9e1865p-12, -0x1.1ad8e57d2227dp-14,
                           0x1.2179854f4f04bp-16, -0x1.383d2b5ec7e56p-20, -0x1.b25fdf5ab72c2p-24,
                           0x1.d1b6ec68416cap-26, -0x1.1d3caa505123p-29,  -0x1.cc72887c1cc79p-36,
                           0x1.46de404b37fe7p-36, -0x1.0c3f3742f7ddfp-38};
  Real above = 1.0, below = 1.0;
  x = x > -10.0 && x <= 50.0 ? x : 1.0;
  Real top = x;
  x = x > 2.0 ? x - (FN(ceiling)(x) - 2.0) : x;
  for (Real factor = x; FN(any)(factor < top); factor += 1.0) above *= factor < top ? factor : 1.0;
  for (; FN(any)(x < 1.0); x = x < 1.0 ? x + 1.0 : x) below *= x < 1.0 ? x : 1.0;
  Real reciprocal = FN(fma)((x - 1.0) * (2.0 - x), POLYNOMIAL(2.0 * x - 3.0, series), 1.0);
  return above / (below * reciprocal);
}

// lgamma(x) - (x - 1/2) log(x) + x - log(2 pi) / 2, for x >= 10.
// The terms are B(2k) / (2k (2k - 1) x^(2k - 1)).
INLINE Real FN(stirling_rest)(Real x) {
  const double series[] = {1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                           1.0 / 1188, -691.0 / 360360, 1.0 / 156,  -3617.0 / 122400};
  Real reciprocal = 1.0 / x;
  return reciprocal * POLYNOMIAL(reciprocal * reciprocal, series);
}

SHARED Real FN(gamma)(Real x) {
  Mask is_small = (x <= 10.0) | ((x <= 50.0) & (x == FN(floor)(x)));
  Real y = FN(small_gamma)(is_small ? x : 1.0);
  if (FN(any)(!is_small)) {
    Real large = x < 172.0 ? x : 172.0;
    Real exponent = (large - 0.5) * FN(log)(large) - large + LOG_SQRT_2PI;
    y = is_small ? y : FN(exp)(exponent + FN(stirling_rest)(large));
  }
  return x == x ? y : x;
}

SHARED Real FN(lgamma)(Real x) {
  Mask is_small = x <= 10.0;
  Real logarithm = x;
  if (FN(any)(is_small)) logarithm = is_small ? FN(abs)(FN(small_gamma)(is_small ? x : 1.0)) : x;
  logarithm = FN(log)(logarithm);
  Real large = LOG_SQRT_2PI + (x - 0.5) * logarithm - x + FN(stirling_rest)(x);
  return is_small ? logarithm : x < INF_REAL ? large : x;
}

// The logarithm of x^x e^-x / x!, the probability of x when the mean is x too, for x >= 0.
SHARED Real FN(poisson_peak)(Real x) {
  Real logarithm = FN(log)(x > 0.0 ? x : 1.0);
  Real y = -FN(fma)(0.5, logarithm, LOG_SQRT_2PI + FN(stirling_rest)(x));
  Mask is_small = x < 10.0;
  if (FN(any)(is_small)) {
    Real factorial = FN(small_gamma)(is_small ? x + 1.0 : 1.0);
    y = is_small ? FN(fma)(x, logarithm, -x) - FN(log)(factorial) : y;
  }
  return y;
}

// How far that logarithm falls at another mean: x log(x / mean) + mean - x. The terms nearly cancel
// wherever the probability matters, so they are held in pairs.
SHARED Real FN(poisson_drop)(Real x, Real mean) {
  Mask is_limit = x == 0.0 || mean == INF_REAL;
  Real ratio = is_limit ? 1.0 : x / mean;
  Pair logarithm = FN(long_log)(ratio);
  Pair product = FN(pair_product)(x, logarithm.hi);
  Pair gap = FN(pair_sum)(mean, -x);
  Real lost_in_ratio = FN(fma)(-ratio, mean, x);
  Real y = (product.hi + gap.hi) + (FN(fma)(x, logarithm.lo, product.lo) + gap.lo + lost_in_ratio);
  Mask is_extreme = FN(log_is_special)(ratio);
  if (RARELY(is_extreme)) y = is_extreme ? x * (FN(log)(x) - FN(log)(mean)) + gap.hi : y;
  return is_limit ? mean : y;
}
