// sinh(), cosh() and tanh(), each from one exponential of |x|.
// Needs: exp.cl

INLINE Real FN(sinh)(Real x) {
  const double series[] = {0x1.5555555555555p-3,  0x1.11111111110fdp-7,  0x1.a01a01a01ee78p-13,
                           0x1.71de3a4e146dfp-19, 0x1.ae6460fb64c2cp-26, 0x1.611cb2f7481c6p-33,
                           0x1.b41245f8783f5p-41};
  Real square = x * x;
  Real near = FN(fma)(square * POLYNOMIAL(square, series), FN(abs)(x), FN(abs)(x));
  Real rising = FN(exp_scaled)(FN(abs)(x), 0.0, 1);
  Real far = rising - 0.25 / rising; // cancels below 1
  return FN(flip_sign)(square < 1.0 ? near : far, x);
}

INLINE Real FN(cosh)(Real x) {
  Real rising = FN(exp_scaled)(FN(abs)(x), 0.0, 1);
  return rising + 0.25 / rising;
}

// t / (t + 1), with t = (e^2x - 1) / 2. Beyond 20 that rounds to 1.
INLINE Real FN(tanh)(Real x) {
  Real size = FN(abs)(x);
  Pair t = FN(half_expm1)(2.0 * (size < 20.0 ? size : 20.0));
  Pair below = FN(pair_sum)(t.hi, 1.0);
  below.lo += t.lo;
  return size > 0x1p-28 ? FN(flip_sign)(FN(pair_quotient)(t, below), x) : x;
}
