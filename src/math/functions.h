// The math functions, described once. The IR, the vocabulary and the host all expand this table.
#ifndef GPUCOMPILE_FUNCTIONS_H
#define GPUCOMPILE_FUNCTIONS_H

// clang-format off

// Functions of doubles: the name in inst/opencl, arity, cost in additions, and whether a NaN from
// numbers is R's warning.
#define MATH_FUNCTIONS(X) \
  X(SQRT,         sqrt,         1, 6,   true) \
  X(ABS,          abs,          1, 1,   false) \
  X(FLOOR,        floor,        1, 1,   false) \
  X(CEILING,      ceiling,      1, 1,   false) \
  X(TRUNC,        trunc,        1, 1,   false) \
  X(ROUND,        round,        1, 1,   false) \
  X(SIGN,         sign,         1, 2,   false) \
  X(EXP,          exp,          1, 25,  false) \
  X(EXPM1,        expm1,        1, 30,  false) \
  X(LOG,          log,          1, 30,  true) \
  X(LOG1P,        log1p,        1, 35,  true) \
  X(LOG2,         log2,         1, 35,  true) \
  X(LOG10,        log10,        1, 35,  true) \
  X(SIN,          sin,          1, 35,  true) \
  X(COS,          cos,          1, 35,  true) \
  X(TAN,          tan,          1, 50,  true) \
  X(ASIN,         asin,         1, 40,  true) \
  X(ACOS,         acos,         1, 40,  true) \
  X(ATAN,         atan,         1, 40,  false) \
  X(SINH,         sinh,         1, 50,  false) \
  X(COSH,         cosh,         1, 50,  false) \
  X(TANH,         tanh,         1, 50,  false) \
  X(ASINH,        asinh,        1, 60,  false) \
  X(ACOSH,        acosh,        1, 60,  true) \
  X(ATANH,        atanh,        1, 60,  true) \
  X(COSPI,        cospi,        1, 40,  true) \
  X(SINPI,        sinpi,        1, 40,  true) \
  X(TANPI,        tanpi,        1, 50,  true) \
  X(SMALL_POW,    small_pow,    2, 8,   false) \
  X(ATAN2,        atan2,        2, 60,  false) \
  X(POW,          pow,          2, 90,  false) \
  X(ROUND_DIGITS, round_digits, 2, 40,  false) \
  X(SIGNIF,       signif,       2, 80,  false) \
  X(DNORM,        dnorm,        1, 30,  false) \
  X(PNORM,        pnorm,        1, 60,  false) \
  X(LOG_PNORM,    log_pnorm,    1, 130, false) \
  X(QNORM,        qnorm,        1, 140, false) \
  X(GAMMA,        gamma,        1, 120, false) \
  X(LGAMMA,       lgamma,       1, 100, false) \
  X(POISSON_PEAK, poisson_peak, 1, 100, false) \
  X(POISSON_DROP, poisson_drop, 2, 80,  false) \
  X(BIT_AND,      bit_and,      2, 4,   false)

// clang-format on

#define AS_MATH(id, ...) MATH_##id,
typedef enum { MATH_FUNCTIONS(AS_MATH) MATH_COUNT } Math;
#undef AS_MATH

#endif
