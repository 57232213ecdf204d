// exp() and expm1(), from e^x = 2^k e^r with k whole and |r| <= log(2) / 2.
// Needs: pair.cl

// e^(x + extra) / 2^k, for an `extra` below 2^-30.
INLINE Pair FN(exp_reduced)(Real x, Real extra, Real k) {
  const double series[] = {0x1.5555555555555p-3,  0x1.5555555555555p-5,  0x1.11111111109a2p-7,
                           0x1.6c16c16c162bfp-10, 0x1.a01a01a7d193dp-13, 0x1.a01a01a6e45c7p-16,
                           0x1.71de0d7a36d6fp-19, 0x1.27e4db3effefap-22, 0x1.af392586a3304p-26,
                           0x1.1f73510476e52p-29};
  Real r = FN(fma)(k, -LN2_HI, x);
  Real r_lo = FN(fma)(k, -LN2_LO, extra);
  Pair linear = FN(pair_ordered_sum)(1.0, r);
  Pair quadratic = FN(pair_fma)(0.5 * r, r, linear.hi);
  Real rest = FN(fma)(r * r * r, POLYNOMIAL(r, series), linear.lo + quadratic.lo);
  return FN(pair)(quadratic.hi, FN(fma)(r_lo, quadratic.hi + rest, rest));
}

INLINE Real FN(nearest_exponent)(Real x) { return FN(fma)(x, M_LOG2E, ROUNDER) - ROUNDER; }

// 2^k, for a whole k from -1022 to 1023.
INLINE Real FN(two_to)(Real k) { return AS_REAL(AS_BITS(k + (ROUNDER + 1023)) << 52); }

// e^(x + extra) / 2^halvings, which may be finite even though e^x is not.
INLINE Real FN(exp_scaled)(Real x, Real extra, double halvings) {
  Real k = FN(nearest_exponent)(x);
  Real y = FN(pair_value)(FN(exp_reduced)(x, extra, k));
  Real scale = FN(two_to)(k - halvings);
  Mask extreme = !(FN(abs)(x) < 700.0);
  if (RARELY(extreme)) { // 2^k may not be a double, so apply it in two steps
    Real step = x < 0.0 ? -128.0 : 128.0;
    Mask in_range = FN(abs)(x) < 750.0;
    Real limit = x < 0.0 ? 0.0 : x + INF_REAL;
    y = extreme ? (in_range ? y * FN(two_to)(step) : limit) : y;
    scale = extreme ? (in_range ? FN(two_to)(k - halvings - step) : 1.0) : scale;
  }
  return y * scale;
}

INLINE Real FN(exp)(Real x) { return FN(exp_scaled)(x, 0.0, 0); }

// (e^x - 1) / 2, for x from -700 to 710. It is halved because 2^1024 is not a double.
INLINE Pair FN(half_expm1)(Real x) {
  Real k = FN(nearest_exponent)(x);
  Real scale = FN(two_to)(k - 1.0);
  Pair y = FN(exp_reduced)(x, 0.0, k);
  Pair leading = FN(pair_sum)(y.hi * scale, -0.5);
  return FN(pair)(leading.hi, FN(fma)(y.lo, scale, leading.lo));
}

INLINE Real FN(expm1)(Real x) {
  Real clamped = x < -40.0 ? -40.0 : x > 710.0 ? 710.0 : x;
  Real y = 2.0 * FN(pair_value)(FN(half_expm1)(clamped));
  return FN(abs)(x) > 0x1p-54 ? y : x;
}
