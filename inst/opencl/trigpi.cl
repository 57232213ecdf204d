// sinpi(), cospi() and tanpi(). R drops whole periods, multiplies by a rounded pi, and returns
// exact values at the multiples of 1/2 (1/4 for the tangent). Near a zero that is less accurate
// than OpenCL's builtins, and differs from them by far more than rounding, so we do as R does.
// Needs: trig.cl

// x less a whole number of periods, in (-period / 2, period / 2]. The period is a power of two.
INLINE Real FN(centre_on_zero)(Real x, double period) {
  Real rest = x - period * FN(round)(x / period);
  return rest == -period / 2 ? period / 2 : rest;
}

INLINE Real FN(sinpi)(Real x) {
  Real rest = FN(centre_on_zero)(x, 2);
  Real y = FN(sin)(M_PI * rest);
  return rest == 1.0 ? 0.0 : y;
}

INLINE Real FN(cospi)(Real x) {
  Real rest = FN(abs)(x) - 2.0 * FN(floor)(0.5 * FN(abs)(x));
  Real y = FN(cos)(M_PI * rest);
  return rest == 0.5 || rest == 1.5 ? 0.0 : y;
}

INLINE Real FN(tanpi)(Real x) {
  Real rest = FN(centre_on_zero)(x, 1);
  Real y = FN(tan)(M_PI * rest);
  return rest == 0.5 ? NAN_REAL : FN(abs)(rest) == 0.25 ? 4.0 * rest : y;
}
