// Tools for the elementary functions: numbers held as two doubles, and polynomials.
//
// Those functions all have one shape. They reduce the argument to a small range without error, keep
// the leading terms of a series in a Pair, put the rest in its low part, and round once at the end.
// So they are nearly always correctly rounded, and so nearly always equal to R's, with no table to
// gather from. Everything here relies on FP_CONTRACT being off.
//
// The constants written in hexadecimal, here and in those files, come from tools/coefficients.R.
// Needs: basic.cl

#define HALF_PI_HI 0x1.921fb54442d18p+0
#define HALF_PI_LO 0x1.1a62633145c07p-54
#define HALF_PI_LOWER (-0x1.f1976b7ed8fbcp-110)

// LN2_HI is short enough that its product with any exponent is exact.
#define LN2_HI 0x1.62e42fefa38p-1
#define LN2_LO 0x1.ef35793c7673p-45

// Adding this rounds a number below 2^51 to a whole one, and leaves that in the low bits of the
// sum. AVX2 has no conversion between doubles and longs.
#define ROUNDER 0x1.8p52

// The number hi + lo. The low part is the smaller, but need not be below the last bit of the high.
#define Pair FN(Pair)
typedef struct {
  Real hi, lo;
} Pair;

INLINE Pair FN(pair)(Real hi, Real lo) {
  Pair pair = {hi, lo};
  return pair;
}

INLINE Real FN(pair_value)(Pair a) { return a.hi + a.lo; }

// a + b, exactly.
INLINE Pair FN(pair_sum)(Real a, Real b) {
  Real sum = a + b;
  Real from_b = sum - a;
  return FN(pair)(sum, (a - (sum - from_b)) + (b - from_b));
}

// The same in half the time, if a is the larger, or any multiple of the last bit of b.
INLINE Pair FN(pair_ordered_sum)(Real a, Real b) {
  Real sum = a + b;
  return FN(pair)(sum, (a - sum) + b);
}

// a * b, exactly.
INLINE Pair FN(pair_product)(Real a, Real b) {
  Real product = a * b;
  return FN(pair)(product, FN(fma)(a, b, -product));
}

// a * b + c, where the product is at most half of c.
INLINE Pair FN(pair_fma)(Real a, Real b, Real c) {
  Real sum = FN(fma)(a, b, c);
  return FN(pair)(sum, FN(fma)(a, b, c - sum));
}

// a / b, rounded.
INLINE Real FN(pair_quotient)(Pair a, Pair b) {
  b = FN(pair_ordered_sum)(b.hi, b.lo);
  Real reciprocal = 1.0 / b.hi;
  Real quotient = FN(pair_value)(a) * reciprocal;
  Real remainder = FN(fma)(-quotient, b.lo, FN(fma)(-quotient, b.hi, a.hi) + a.lo);
  return FN(fma)(remainder, reciprocal, quotient);
}

// 1 / x to within 6%, for 0 <= x < 2^1020: enough to scale a rounding error, without a division.
INLINE Real FN(rough_reciprocal)(Real x) { return AS_REAL(0x7fde620000000000UL - AS_BITS(x)); }

// c[0] + c[1] x + c[2] x^2 + ..., by Horner's rule on two terms at a time, which halves the chain
// of dependent operations.
#define POLYNOMIAL(x, c) FN(polynomial)(x, c, sizeof(c) / sizeof(double))
INLINE Real FN(polynomial)(Real x, const double *c, int count) {
  Real square = x * x;
  Real sum = count % 2 ? (Real)c[count - 1] : FN(fma)(x, c[count - 1], c[count - 2]);
  UNROLLED
  for (int i = (count - 3) / 2 * 2; i >= 0; i -= 2)
    sum = FN(fma)(sum, square, FN(fma)(x, c[i + 1], c[i]));
  return sum;
}

// k pi / 4 + a, rounded, for a whole k from 0 to 4 and |a| < k pi / 4 unless k is 0.
INLINE Real FN(add_octants)(Real k, Pair a) {
  Pair sum = FN(pair_ordered_sum)(k * (HALF_PI_HI / 2), a.hi);
  return sum.hi + (FN(fma)(k, HALF_PI_LO / 2, sum.lo) + a.lo);
}
