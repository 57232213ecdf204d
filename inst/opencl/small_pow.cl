// x^y for the exponents that people write as constants, in a few operations. Each keeps the
// rounding error of its first step, so the result is nearly always the one that pow() rounds to.
// Needs: pair.cl

// The plain product stands in where the correction has overflowed or is NaN.
INLINE Real FN(corrected_product)(Real a, Real b, Real correction) {
  return FN(abs)(correction) < INF_REAL ? FN(fma)(a, b, correction) : a * b;
}

// src/lower/operators.c lists the same exponents.
INLINE Mask FN(is_small_power)(Real y) { return (y == 3.0) | (y == 4.0) | (y == 0.5) | (y == 1.5); }

// If `y` is a constant, only one of these is compiled. R's powers take -0 for 0.
INLINE Real FN(small_pow)(Real x, Real y) {
  x += 0.0;
  Pair square = FN(pair_product)(x, x);
  Real root = FN(sqrt)(x);
  Real cube = FN(corrected_product)(square.hi, x, square.lo * x);
  Real fourth = FN(corrected_product)(square.hi, square.hi, 2.0 * square.hi * square.lo);
  Real three_halves = FN(corrected_product)(x, root, 0.5 * root * FN(fma)(-root, root, x));
  return y == 3.0 ? cube : y == 4.0 ? fourth : y == 0.5 ? root : three_halves;
}
