// R's min() and max() of two numbers: NA beats NaN, which beats any number, and the first wins a
// tie. OpenCL's fmin() and fmax() drop a NaN instead.
// Needs: basic.cl

// A comparison with a NaN is false, which already keeps a NaN in `a`. This deals with one in `b`.
INLINE Real FN(unless_missing)(Real extreme, Real a, Real b) {
  if (RARELY(b != b)) extreme = b != b && !FN(is_na)(a) ? b : extreme;
  return extreme;
}

INLINE Real FN(min)(Real a, Real b) { return FN(unless_missing)(b < a ? b : a, a, b); }
INLINE Real FN(max)(Real a, Real b) { return FN(unless_missing)(b > a ? b : a, a, b); }
