// The standard normal distribution and its inverse.
//
// The tail beyond a >= 0 is e^(-a^2 / 2) times a factor that falls gently from 1/2, like 1 / a. One
// polynomial gives that factor for every a, so lanes never part ways.
// Needs: log.cl

// The factor, for a finite a. u maps the half-line to [0, 1), and the form makes 1/2 exact at 0.
INLINE Real FN(scaled_tail)(Real a) {
  const double series[] = {
      -0x1.3ea5a239b5919p-1,  0x1.460d09ea2ef8dp-2,   -0x1.ff58a94ec3ap-4,   0x1.02b2fa9eb9a98p-5,
      -0x1.6a128ff132c22p-10, -0x1.391e190fd3d5cp-9,  0x1.544a306f411dep-11, 0x1.5ce0c012b0b36p-13,
      -0x1.a21cc9f3aec65p-14, -0x1.0a1e02ecbfd1cp-16, 0x1.f437663814e31p-17, 0x1.65baca4ff8d38p-19,
      -0x1.35a021cec67e1p-19, -0x1.5f864a250b8f6p-21, 0x1.6d4c10891d6ecp-22, 0x1.74b1cb1e038aep-23,
      -0x1.4c28fa1d77b1cp-25, -0x1.6e6b123eb34d5p-25, 0x1.7ab3cba93c95fp-30, 0x1.2407504a85f47p-27,
      0x1.702d4b6b8ed41p-32,  -0x1.105c71b27ac08p-30};
  Real reciprocal = 1.0 / (a + 4.0);
  Real u = a * reciprocal;
  return 4.0 * reciprocal * FN(fma)(u, POLYNOMIAL(FN(fma)(u, 2.0, -1.0), series), 0.5);
}

// factor * e^(-a^2 / 2), as 2^k e^r. The square goes into r unrounded, or it would cost three
// digits in the far tail. 2^k is applied in two steps, since the result may be subnormal.
INLINE Real FN(bell)(Real a, double factor) {
  const double series[] = {0x1p+0,
                           0x1.0000000000005p-1,
                           0x1.555555555555ap-3,
                           0x1.5555555552028p-5,
                           0x1.111111110f1d6p-7,
                           0x1.6c16c17f684dcp-10,
                           0x1.a01a01b16438ap-13,
                           0x1.a019a5f673c08p-16,
                           0x1.71ddf51d24616p-19,
                           0x1.28a339246aa23p-22,
                           0x1.af63be8c68d52p-26};
  Real half_a = -0.5 * a;
  Real shifted = FN(fma)(a * a, -0.5 * M_LOG2E, ROUNDER + 1023 + 128);
  Real k = shifted - (ROUNDER + 1023 + 128);
  Real r = FN(fma)(k, -LN2_LO, FN(fma)(half_a, a, k * -LN2_HI));
  Real y = FN(fma)(r, POLYNOMIAL(r, series), 1.0) * AS_REAL(AS_BITS(shifted) << 52);
  return k < -1100.0 ? 0.0 : y * (factor * 0x1p-128);
}

INLINE Real FN(dnorm)(Real z) { return FN(bell)(z, 0x1.9884533d43651p-2); }

// R's tail drops to zero where it would be subnormal.
INLINE Real FN(pnorm)(Real z) {
  Real a = FN(abs)(z);
  Real tail = a >= 37.5193 ? 0.0 : FN(bell)(a, 1.0) * FN(scaled_tail)(a);
  return z < 0.0 ? tail : z == z ? 1.0 - tail : z;
}

INLINE Real FN(log_pnorm)(Real z) {
  Real a = FN(abs)(z) > 1e300 ? 1e300 : FN(abs)(z);
  Real factor = FN(scaled_tail)(a);
  Real below = FN(fma)(-0.5 * a, a, FN(log)(factor));
  Real above = FN(log1p)(-factor * FN(bell)(a, 1.0));
  return z < 0.0 ? below : z == z ? above : z;
}

// The quantile at 1/2 + q, for |q| <= 1/4.
INLINE Real FN(central_quantile)(Real q) {
  const double series[] = {0x1.40d931ff62705p+1,   0x1.4ffddeaa22e43p+1,  0x1.71713082ca094p+2,
                           0x1.f55d0d854e46dp+3,   0x1.78494868feeadp+5,  0x1.2ba92af2dc354p+7,
                           0x1.f03960e26b50dp+8,   0x1.a72506fa68e18p+10, 0x1.68aff38cedaecp+12,
                           0x1.6ec66669cb725p+14,  0x1.7c1c84ae2a1fep+14, 0x1.acd99f8422674p+19,
                           -0x1.bd61f5a112577p+21, 0x1.492603260375cp+24};
  return q * POLYNOMIAL(q * q, series);
}

// Where the tail is p, for 0 < p <= 1/4: a guess good to five digits, then one step of Halley's
// method on the logarithm of the tail, which triples them.
INLINE Real FN(tail_quantile)(Real p) {
  const double series[] = {0x1.90c27787f2d32p-1,  -0x1.478894ab2545cp-2,  -0x1.3f1c65fdd0edp-4,
                           0x1.1d80a64677bbfp-6,  -0x1.8702d1faa1da6p-8,  0x1.454f8bacaf106p-9,
                           0x1.c8e8fb868876cp-13, -0x1.757a0acd2fdf5p-12, -0x1.5c441a70bd4f4p-10,
                           0x1.e81ee7bed2e0cp-11};
  Real log_p = FN(log)(p);
  Real s = FN(sqrt)(-2.0 * log_p);
  Real a = s * POLYNOMIAL((1.0 / 0.29) / s - 0.315 / 0.29, series);
  Real factor = FN(scaled_tail)(a);
  Real mills_ratio = factor * (2.0 * M_SQRT2 / M_2_SQRTPI);
  Real excess = FN(fma)(-0.5 * a, a, -log_p) + FN(log)(factor);
  return a + excess * mills_ratio / (1.0 + 0.5 * excess * (1.0 - a * mills_ratio));
}

INLINE Real FN(qnorm)(Real p) {
  Real q = p - 0.5;
  Real tail = q < 0.0 ? p : 1.0 - p;
  Real far = tail == 0.0 ? INF_REAL : FN(tail_quantile)(tail);
  return tail > 0.25 ? FN(central_quantile)(q) : p == p ? FN(flip_sign)(far, q) : p;
}
