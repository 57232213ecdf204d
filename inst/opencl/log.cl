// log(), log1p(), log2() and log10().
//
// Write x = 2^k (1 + f), with 1 + f between sqrt(1/2) and sqrt(2), and u = f / (1 + f / 2). Then
// log(1 + f) = 2 atanh(u / 2) = u + u^3 / 12 + u^5 / 80 + ..., and |u| < 0.344.
// Needs: pair.cl

// The k of a positive normal x, in place in a double's exponent field and so modulo 2^12.
INLINE Bits FN(log_exponent_bits)(Real x) {
  return (AS_BITS(x) - as_ulong(M_SQRT1_2)) & 0xfff0000000000000UL;
}

INLINE Real FN(log_exponent)(Bits exponent_bits) {
  return AS_REAL((exponent_bits >> 52) ^ as_ulong(ROUNDER + 2048)) - (ROUNDER + 2048);
}

// Anything but a positive, normal, finite number. One unsigned comparison covers them all.
INLINE Mask FN(log_is_special)(Real x) {
  return AS_BITS(x) - as_ulong(DBL_MIN) >= as_ulong(INF_REAL) - as_ulong(DBL_MIN);
}

// Returns f and sets k, for a positive normal x.
INLINE Real FN(log_reduce_normal)(Real x, Real *k) {
  Bits exponent_bits = FN(log_exponent_bits)(x);
  *k = FN(log_exponent)(exponent_bits);
  return AS_REAL(AS_BITS(x) - exponent_bits) - 1.0;
}

// The same for a subnormal x too, which must be scaled up before it has an exponent to take.
INLINE Real FN(log_reduce)(Real x, Real *k) {
  if (!RARELY(FN(log_is_special)(x))) return FN(log_reduce_normal)(x, k);
  Real f = FN(log_reduce_normal)(x < DBL_MIN ? x * 0x1p54 : x, k);
  *k -= x < DBL_MIN ? 54.0 : 0.0;
  return f;
}

// u, and the remainder of the division. Rounding u lowers the logarithm by remainder / (1 + u / 2).
INLINE Real FN(log_ratio)(Real f, Real *remainder) {
  Real u = f / FN(fma)(f, 0.5, 1.0);
  *remainder = FN(fma)(-0.5 * f, u, f - u);
  return u;
}

// k log(2) + a, for |a| < log(2).
INLINE Pair FN(add_octaves)(Real k, Pair a) {
  Pair sum = FN(pair_ordered_sum)(k * LN2_HI, a.hi);
  return FN(pair)(sum.hi, FN(fma)(k, LN2_LO, sum.lo) + a.lo);
}

// log(2^k (1 + f))
INLINE Pair FN(log_reduced)(Real f, Real k) {
  const double series[] = {0x1.5555555555558p-4,  0x1.999999999519bp-7,  0x1.2492492e143e6p-9,
                           0x1.c71c62ba3869bp-12, 0x1.7462c0aff40b1p-14, 0x1.39fcd91739d16p-16,
                           0x1.2b6ada4e6cacp-18};
  Real remainder, u = FN(log_ratio)(f, &remainder);
  Real square = u * u;
  Pair y = FN(add_octaves)(k, FN(pair)(u, FN(fma)(-0.5 * remainder, u, remainder)));
  return FN(pair)(y.hi, FN(fma)(u * square, POLYNOMIAL(square, series), y.lo));
}

INLINE Pair FN(log_pair)(Real x) {
  Real k, f = FN(log_reduce)(x, &k);
  return FN(log_reduced)(f, k);
}

// y, except where x is not positive and finite.
INLINE Real FN(log_finish)(Real x, Real y) {
  if (RARELY(FN(log_is_special)(x)))
    y = x == INF_REAL ? x : x > 0.0 ? y : x == 0.0 ? -INF_REAL : FN(undefined_at)(x);
  return y;
}

INLINE Real FN(log)(Real x) { return FN(log_finish)(x, FN(pair_value)(FN(log_pair)(x))); }

// It is rounded once, so the powers of two give whole numbers.
INLINE Real FN(log2)(Real x) {
  const double hi = 0x1.71547652b82fep+0, lo = 0x1.777d0ffda0d24p-56; // 1 / log(2)
  Pair y = FN(log_pair)(x);
  return FN(log_finish)(x, FN(fma)(y.hi, hi, FN(fma)(y.lo, hi, y.hi * lo)));
}

// k log10(2) + log(m) / log(10), where x = 2^k m and m lies within a factor of two of 1, on the
// same side as x. R's C library rounds each of these steps, and a third of its results near 1 are
// not the nearest double. The same steps give the same results, and whole ones for powers of ten.
INLINE Real FN(log10)(Real x) {
  const double hi = 0x1.34413509f6p-2, lo = 0x1.9fef311f12b36p-42; // log10(2)
  Real octaves, f = FN(log_reduce)(x, &octaves);
  Real k = x < 1.0 ? (f < 0.0 ? octaves : octaves + 1.0) : (f < 0.0 ? octaves - 1.0 : octaves);
  Real log_m = FN(pair_value)(FN(log_reduced)(f, octaves - k));
  return FN(log_finish)(x, (k * lo + M_LOG10E * log_m) + k * hi);
}

// Only k is taken from the rounded 1 + x. f comes from x itself, as x / 2^k + (1 / 2^k - 1).
INLINE Real FN(log1p)(Real x) {
  Bits exponent_bits = FN(log_exponent_bits)(1.0 + x);
  Real scale = 0.25 * AS_REAL(as_ulong(4.0) - exponent_bits); // 2^-k may be subnormal
  Pair f = FN(pair_ordered_sum)(scale - 1.0, x * scale);
  Pair y = FN(log_reduced)(f.hi, FN(log_exponent)(exponent_bits));
  y.lo += FN(fma)(-f.lo, f.hi, f.lo);
  return FN(log_finish)(1.0 + x, x == 0.0 ? x : FN(pair_value)(y));
}
