// The math functions, described once. The IR, the vocabulary and the host all expand this table.
#ifndef GPUCOMPILE_FUNCTIONS_H
#define GPUCOMPILE_FUNCTIONS_H

// clang-format off

// Functions of doubles: arity, cost in additions, whether a NaN from numbers is R's warning, and
// the host's implementation. The device library has each under the same name.
#define MATH_FUNCTIONS(X) \
  X(SQRT,    "sqrt",    1, 6,  true,  sqrt) \
  X(ABS,     "abs",     1, 1,  false, fabs) \
  X(FLOOR,   "floor",   1, 1,  false, floor) \
  X(CEILING, "ceiling", 1, 1,  false, ceil) \
  X(TRUNC,   "trunc",   1, 1,  false, trunc) \
  X(ROUND,   "round",   1, 1,  false, nearbyint) \
  X(SIGN,    "sign",    1, 2,  false, Rf_sign) \
  X(EXP,     "exp",     1, 25, false, exp) \
  X(EXPM1,   "expm1",   1, 30, false, expm1) \
  X(LOG,     "log",     1, 30, true,  log) \
  X(LOG1P,   "log1p",   1, 35, true,  log1p) \
  X(LOG2,    "log2",    1, 35, true,  log2) \
  X(LOG10,   "log10",   1, 35, true,  log10) \
  X(SIN,     "sin",     1, 35, true,  sin) \
  X(COS,     "cos",     1, 35, true,  cos) \
  X(TAN,     "tan",     1, 50, true,  tan) \
  X(ASIN,    "asin",    1, 40, true,  asin) \
  X(ACOS,    "acos",    1, 40, true,  acos) \
  X(ATAN,    "atan",    1, 40, false, atan) \
  X(SINH,    "sinh",    1, 50, false, sinh) \
  X(COSH,    "cosh",    1, 50, false, cosh) \
  X(TANH,    "tanh",    1, 50, false, tanh) \
  X(ASINH,   "asinh",   1, 60, false, asinh) \
  X(ACOSH,   "acosh",   1, 60, true,  acosh) \
  X(ATANH,   "atanh",   1, 60, true,  atanh) \
  X(COSPI,   "cospi",   1, 40, true,  cospi) \
  X(SINPI,   "sinpi",   1, 40, true,  sinpi) \
  X(TANPI,   "tanpi",   1, 50, true,  Rtanpi) \
  X(SMALL_POW, "small_pow", 2, 8, false, R_pow) \
  X(ATAN2,   "atan2",   2, 60, false, atan2) \
  X(POW,     "pow",     2, 90, false, R_pow) \
  X(ROUND_DIGITS, "round_digits", 2, 40, false, Rf_fround) \
  X(SIGNIF,  "signif",  2, 80, false, Rf_fprec) \
  X(DNORM,   "dnorm",   1, 30, false, normal_density) \
  X(PNORM,   "pnorm",   1, 60, false, normal_probability) \
  X(LOG_PNORM, "log_pnorm", 1, 130, false, normal_log_probability) \
  X(QNORM,   "qnorm",   1, 140, false, normal_quantile) \
  X(GAMMA,   "gamma",   1, 120, false, quiet_gamma) \
  X(LGAMMA,  "lgamma",  1, 100, false, quiet_lgamma) \
  X(POISSON_PEAK, "poisson_peak", 1, 100, false, poisson_peak) \
  X(POISSON_DROP, "poisson_drop", 2, 80, false, poisson_drop) \
  X(BIT_AND, "bit_and", 2, 4,  false, bit_and)

// clang-format on

#define AS_MATH(id, ...) MATH_##id,
typedef enum { MATH_FUNCTIONS(AS_MATH) MATH_COUNT } Math;
#undef AS_MATH

#endif
