// asinh(), acosh() and atanh(), each as log1p() of something that does not cancel.
// Needs: log.cl

// log1p(excess), or log(2 x) where x is so large that they agree and its square might overflow.
INLINE Real FN(log1p_or_log_twice)(Real excess, Real x) {
  Mask is_huge = x > 0x1p60;
  return FN(log1p)(is_huge ? x : excess) + (is_huge ? M_LN2 : 0.0);
}

INLINE Real FN(asinh)(Real x) {
  Real size = FN(abs)(x);
  Real excess = size + x * x / (1.0 + sqrt(FN(fma)(x, x, 1.0)));
  Real y = FN(flip_sign)(FN(log1p_or_log_twice)(excess, size), x);
  return x != x ? x : y;
}

INLINE Real FN(acosh)(Real x) {
  Real t = x - 1.0;
  Real y = FN(log1p_or_log_twice)(t + sqrt(FN(fma)(t, t, 2.0 * t)), x);
  return x >= 1.0 ? y : FN(undefined_at)(x);
}

// log((1 + x) / (1 - x)) / 2. Near zero the leading 2 x is kept clear of the division's rounding.
INLINE Real FN(atanh)(Real x) {
  Real size = FN(abs)(x);
  Mask is_near = size < 0.5;
  Real ratio = (is_near ? size * size : size) / (1.0 - size);
  return FN(flip_sign)(0.5 * FN(log1p)(2.0 * (is_near ? size + ratio : ratio)), x);
}
