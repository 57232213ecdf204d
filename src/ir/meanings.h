// What each scalar machine operation computes. Constant folding and the host executor both expand
// these tables. Whatever is more than a C operator comes from the kernels' own library, so that a
// value does not depend on where it is computed.
//
// Operations are moved above the checks that bound them, so they must wrap and never fault.
#ifndef GPUCOMPILE_MEANINGS_H
#define GPUCOMPILE_MEANINGS_H

#include <math.h>

#include "ir/ir.h"
#include "math/host.h"

static inline int64_t floor_quotient(int64_t a, int64_t b) {
  if (b == 0) return 0;
  if (b == -1) return (int64_t)(0 - (uint64_t)a);
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static inline int64_t floor_remainder(int64_t a, int64_t b) {
  if (b == 0 || b == -1) return 0;
  return a % b + (a % b != 0 && (a < 0) != (b < 0) ? b : 0);
}

static inline double rounding_error(double a, double b) {
  double sum = a + b, from_b = sum - a;
  return (a - (sum - from_b)) + (b - from_b);
}

static inline bool fits_integer(double x) { return fabs(x) <= INT_MAX; }

#define WRAPPED(x) ((uint64_t)(x).integer)

// The op, the rep of its first operand, and the member of Scalar that it gives from x, y and z.
// clang-format off
#define COMPARISONS(X) \
  X(EQ,        INT,  integer, x.integer == y.integer) \
  X(LT,        INT,  integer, x.integer < y.integer) \
  X(LE,        INT,  integer, x.integer <= y.integer) \
  X(EQ,        REAL, integer, x.real == y.real) \
  X(LT,        REAL, integer, x.real < y.real) \
  X(LE,        REAL, integer, x.real <= y.real) \
  X(UNORDERED, REAL, integer, isunordered(x.real, y.real)) \
  X(IS_NA,     REAL, integer, isnan(x.real) && R_IsNA(x.real)) \
  X(IS_WHOLE,  REAL, integer, fits_integer(x.real) && x.real == (int)x.real)

// Those by which a loop's values can be reduced to one.
#define REDUCERS(X) \
  X(ADD,       INT,  integer, (int64_t)(WRAPPED(x) + WRAPPED(y))) \
  X(MIN,       INT,  integer, y.integer < x.integer ? y.integer : x.integer) \
  X(MAX,       INT,  integer, y.integer > x.integer ? y.integer : x.integer) \
  X(ADD,       REAL, real,    x.real + y.real) \
  X(SUB,       REAL, real,    x.real - y.real) \
  X(MUL,       REAL, real,    x.real * y.real) \
  X(MIN,       REAL, real,    isnan(y.real) ? host_library()->min(x.real, y.real) \
                                            : y.real < x.real ? y.real : x.real) \
  X(MAX,       REAL, real,    isnan(y.real) ? host_library()->max(x.real, y.real) \
                                            : y.real > x.real ? y.real : x.real)

// Of the math functions only abs() is here, since checks use it so often.
#define ARITHMETIC(X) REDUCERS(X) \
  X(SUB,       INT,  integer, (int64_t)(WRAPPED(x) - WRAPPED(y))) \
  X(MUL,       INT,  integer, (int64_t)(WRAPPED(x) * WRAPPED(y))) \
  X(QUOTIENT,  INT,  integer, floor_quotient(x.integer, y.integer)) \
  X(MOD,       INT,  integer, floor_remainder(x.integer, y.integer)) \
  X(OFFSET,    INT,  integer, (int64_t)(WRAPPED(x) + WRAPPED(y) * WRAPPED(z))) \
  X(ASSUME,    INT,  integer, x.integer) \
  X(RANDOM,    INT,  integer, host_random(x.integer, y.integer, z.integer)) \
  X(TO_UNIT,   INT,  real,    host_to_unit(x.integer)) \
  X(TO_REAL,   INT,  real,    (double)x.integer) \
  X(DIV,       REAL, real,    x.real / y.real) \
  X(NEGATE,    REAL, real,    -x.real) \
  X(MATH,      REAL, real,    fabs(x.real)) \
  X(QUOTIENT,  REAL, real,    host_library()->quotient(x.real, y.real)) \
  X(MOD,       REAL, real,    host_library()->mod(x.real, y.real)) \
  X(ADD_ERROR, REAL, real,    rounding_error(x.real, y.real)) \
  X(SUB_APART, REAL, real,    x.real - y.real) \
  X(DIV_REST,  REAL, real,    host_library()->div_rest(x.real, y.real)) \
  X(TO_INDEX,  REAL, integer, fits_integer(x.real) ? (int64_t)x.real : host_to_index(x.real))

#define MEANINGS(X) COMPARISONS(X) ARITHMETIC(X) \
  X(AND,       BOOL, integer, x.integer & y.integer) \
  X(OR,        BOOL, integer, x.integer | y.integer) \
  X(NOT,       BOOL, integer, x.integer ^ 1) \
  X(SELECT,    BOOL, integer, (y.integer & -x.integer) | (z.integer & (x.integer - 1)))
// clang-format on

#define AS_MEANING(op, rep, ...) MEANS_##op##_##rep,
typedef enum { MEANINGS(AS_MEANING) MEANS_CALL_OF_LIBRARY } Meaning;
#undef AS_MEANING

#define AS_FUNCTION(op, rep, member, expression)                                                   \
  static inline Scalar compute_##op##_##rep(Scalar x, Scalar y, Scalar z) {                        \
    (void)y, (void)z;                                                                              \
    return (Scalar){.member = (expression)};                                                       \
  }
MEANINGS(AS_FUNCTION)
#undef AS_FUNCTION

// Of a scalar op.
Meaning meaning_of(const Node *node);

#endif
