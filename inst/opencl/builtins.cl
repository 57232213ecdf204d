// R's math functions, as wrappers over the driver's.

INLINE Real FN(sqrt)(Real x) { return x != x ? x : sqrt(x); }
INLINE Real FN(abs)(Real x) { return x != x ? x : fabs(x); }
INLINE Real FN(floor)(Real x) { return x != x ? x : floor(x); }
INLINE Real FN(ceiling)(Real x) { return x != x ? x : ceil(x); }
INLINE Real FN(trunc)(Real x) { return x != x ? x : trunc(x); }
INLINE Real FN(round)(Real x) { return x != x ? x : rint(x); }
INLINE Real FN(sign)(Real x) { return x != x ? x : sign(x); }
INLINE Real FN(exp)(Real x) { return x != x ? x : exp(x); }
INLINE Real FN(expm1)(Real x) { return x != x ? x : expm1(x); }
INLINE Real FN(log)(Real x) { return x != x ? x : log(x); }
INLINE Real FN(log1p)(Real x) { return x != x ? x : log1p(x); }
INLINE Real FN(log2)(Real x) { return x != x ? x : log2(x); }
INLINE Real FN(log10)(Real x) { return x != x ? x : log10(x); }
INLINE Real FN(sin)(Real x) { return x != x ? x : sin(x); }
INLINE Real FN(cos)(Real x) { return x != x ? x : cos(x); }
INLINE Real FN(tan)(Real x) { return x != x ? x : tan(x); }
INLINE Real FN(asin)(Real x) { return x != x ? x : asin(x); }
INLINE Real FN(acos)(Real x) { return x != x ? x : acos(x); }
INLINE Real FN(atan)(Real x) { return x != x ? x : atan(x); }
INLINE Real FN(sinh)(Real x) { return x != x ? x : sinh(x); }
INLINE Real FN(cosh)(Real x) { return x != x ? x : cosh(x); }
INLINE Real FN(tanh)(Real x) { return x != x ? x : tanh(x); }
INLINE Real FN(asinh)(Real x) { return x != x ? x : asinh(x); }
INLINE Real FN(acosh)(Real x) { return x != x ? x : acosh(x); }
INLINE Real FN(atanh)(Real x) { return x != x ? x : atanh(x); }
INLINE Real FN(cospi)(Real x) { return x != x ? x : cospi(x); }
INLINE Real FN(sinpi)(Real x) { return x != x ? x : sinpi(x); }
INLINE Real FN(tanpi)(Real x) { return x != x ? x : tanpi(x); }
INLINE Real FN(atan2)(Real y, Real x) { return x != x || y != y ? x + y : atan2(y, x); }
INLINE Real FN(pow)(Real x, Real y) { return y == 2.0 ? x * x : pow(x, y); }
INLINE Real FN(mod)(Real a, Real b) { return fma(-floor(a / b), b, a); }
INLINE Real FN(quotient)(Real a, Real b) { return floor(a / b); }
INLINE Real FN(min)(Real a, Real b) { return b < a || b != b ? b : a; }
INLINE Real FN(max)(Real a, Real b) { return b > a || b != b ? b : a; }
INLINE Real FN(round_digits)(Real x, Real digits) {
  return rint(x * exp10(digits)) / exp10(digits);
}
INLINE Real FN(signif)(Real x, Real digits) {
  return FN(round_digits)(x, digits - 1.0 - floor(log10(fabs(x))));
}
