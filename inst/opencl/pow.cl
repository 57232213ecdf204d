// R's x^y, as e^(y log x).
//
// The exponential turns an absolute error in y log x into a relative one, and y log x reaches 745,
// so the logarithm is taken to about 67 bits. Then a result that a double can hold comes out exact.
// Needs: exp.cl
// Needs: log.cl
// Needs: small_pow.cl

// c + a * b, where the product is at most half of c.
INLINE Pair FN(pow_horner_step)(Pair a, Pair b, Pair c) {
  Pair sum = FN(pair_fma)(a.hi, b.hi, c.hi);
  return FN(pair)(sum.hi, FN(fma)(a.hi, b.lo, FN(fma)(a.lo, b.hi, c.lo)) + sum.lo);
}

// The series of log.cl, with three terms kept in pairs instead of one.
INLINE Pair FN(long_log)(Real x) {
  const double series[] = {0x1.2492492492497p-9,  0x1.c71c71c71524fp-12, 0x1.745d17553dd9ap-14,
                           0x1.3b13a50636ac6p-16, 0x1.1115a878884cap-18, 0x1.e01db5df3604fp-21,
                           0x1.d9df280c03a9p-23};
  Real k, remainder, u = FN(log_ratio)(FN(log_reduce)(x, &k), &remainder);
  Pair square = FN(pair_product)(u, u);
  Pair cube = FN(pair_product)(u, square.hi);
  cube.lo = FN(fma)(u, square.lo, cube.lo);

  // remainder / (1 + u / 2), to 15 bits
  Real u_lo = FN(fma)(-0.5 * remainder, u, remainder);
  u_lo = FN(fma)(u_lo * square.hi, FN(fma)(square.hi, 0.0625, 0.25), u_lo);

  Pair sum = FN(pair_fma)(square.hi, POLYNOMIAL(square.hi, series), 1.0 / 80);
  sum.lo += -0x1.999999999999ap-61; // what rounding took from 1 / 80
  sum = FN(pow_horner_step)(square, sum, FN(pair)(1.0 / 12, 0x1.5555555555555p-58));
  return FN(add_octaves)(k, FN(pow_horner_step)(cube, sum, FN(pair)(u, u_lo)));
}

// x^y for a positive finite x.
INLINE Real FN(positive_pow)(Real x, Real y) {
  Pair logarithm = FN(long_log)(x);
  Pair exponent = FN(pair_product)(y, logarithm.hi);
  return FN(exp_scaled)(exponent.hi, FN(fma)(y, logarithm.lo, exponent.lo), 0);
}

// R's rules, given |x|^y. They are not C's: a zero result is positive unless it underflowed, and a
// negative base, even -Inf, needs a whole and finite y.
static COLD Real FN(special_pow)(Real x, Real y, Real size) {
  Mask is_whole = y - FN(floor)(y) == 0.0;
  Mask is_odd = FN(floor)(0.5 * y) != 0.5 * y;
  Mask is_limit = (x == 0.0) | (FN(abs)(x) == INF_REAL);
  size = is_limit ? ((x == 0.0) ^ (y < 0.0) ? 0.0 : INF_REAL) : size;
  Real negative = is_odd && !(is_limit && y < 0.0) ? -size : size;
  Real power = x < 0.0 ? (is_whole ? negative : NAN_REAL) : size;
  power = FN(is_small_power)(y) ? FN(small_pow)(x, y) : power;
  return x == 1.0 || y == 0.0 ? 1.0 : y != y ? y : x != x ? x : power;
}

// An exponent is treated alike whether or not it is a constant.
INLINE Real FN(pow)(Real x, Real y) {
  if (!FN(any)(y != 2.0)) return x * x;
  Mask is_small = FN(is_small_power)(y);
  if (!FN(any)(!is_small)) return FN(small_pow)(x, y);
  Real power = FN(positive_pow)(FN(abs)(x), y);
  if (RARELY(FN(log_is_special)(x) | !(FN(abs)(y) < INF_REAL) | is_small))
    power = FN(special_pow)(x, y, power);
  return y == 2.0 ? x * x : power;
}
