// Scalar machine operations on the host. inst/opencl has their twins for the device.
#include "ir/evaluate.h"

#include <float.h>
#include <math.h>

#include <Rmath.h>

static Scalar real(double value) { return (Scalar){.real = value}; }
static Scalar integer(int64_t value) { return (Scalar){.integer = value}; }

// Storing the product keeps a compiler from fusing it with a later sum.
static double rounded(double value) {
  volatile double stored = value;
  return stored;
}

static double add_error(double a, double b) {
  double sum = a + b, b_part = sum - a;
  return (a - (sum - b_part)) + (b - b_part);
}

static double extreme(double a, double b, bool b_wins) {
  if (isnan(a) || isnan(b)) return R_IsNA(a) || !isnan(b) ? a : b;
  return b_wins ? b : a;
}

static bool have_opposite_signs(double a, double b) { return (a < 0 && b > 0) || (a > 0 && b < 0); }

// R takes the remainder in extended precision.
static long double rest_after(double a, double b, double whole) {
  return (long double)a - whole * (long double)b;
}

static double real_mod(double a, double b) {
  if (b == 0) return R_NaN;
  if (fabs(b) > 1 / LDBL_EPSILON && isfinite(a) && fabs(a) <= fabs(b))
    return fabs(a) == fabs(b) ? 0 : a + (have_opposite_signs(a, b) ? b : -0.0);
  long double rest = rest_after(a, b, floor(a / b));
  return (double)(rest - floorl((double)(rest / b)) * b);
}

static double real_quotient(double a, double b) {
  double ratio = a / b;
  if (b == 0 || !(fabs(ratio) <= 1 / LDBL_EPSILON)) return ratio;
  if (fabs(ratio) < 1) return ratio < 0 || have_opposite_signs(a, b) ? -1 : 0;
  return (double)(floor(ratio) + floorl(rest_after(a, b, floor(ratio)) / b));
}

static int64_t floor_quotient(int64_t a, int64_t b) {
  if (b == 0) return 0;
  if (b == -1) return (int64_t)(0 - (uint64_t)a);
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static int64_t to_index(double x) {
  return isnan(x) ? INT_NA : (int64_t)fmax(-INT_MAX, fmin(x, INT_MAX));
}

// The first half of Philox4x32-10 (Salmon and others, 2011). `counter` gives the first two words.
static int64_t philox(uint64_t key, uint64_t stream, uint64_t counter) {
  uint32_t x[4] = {(uint32_t)counter, (uint32_t)(counter >> 32), (uint32_t)stream,
                   (uint32_t)(stream >> 32)};
  uint32_t k[2] = {(uint32_t)key, (uint32_t)(key >> 32)};
  for (int round = 0; round < 10; round++, k[0] += 0x9e3779b9U, k[1] += 0xbb67ae85U) {
    uint64_t first = (uint64_t)x[0] * 0xd2511f53U, second = (uint64_t)x[2] * 0xcd9e8d57U;
    x[0] = (uint32_t)(second >> 32) ^ x[1] ^ k[0];
    x[1] = (uint32_t)second;
    x[2] = (uint32_t)(first >> 32) ^ x[3] ^ k[1];
    x[3] = (uint32_t)first;
  }
  return (int64_t)((uint64_t)x[1] << 32 | x[0]);
}

// These may run ahead of the checks on their arguments, so Rmath gets none that it would warn of.
static double normal_density(double z) { return Rf_dnorm4(z, 0, 1, false); }
static double normal_probability(double z) { return Rf_pnorm5(z, 0, 1, true, false); }
static double normal_log_probability(double z) { return Rf_pnorm5(z, 0, 1, true, true); }
static double normal_quantile(double p) {
  return p >= 0 && p <= 1 ? Rf_qnorm5(p, 0, 1, true, false) : R_NaN;
}

static double quiet_gamma(double x) { return x > 1e-300 && x < 171 ? Rf_gammafn(x) : tgamma(x); }
static double quiet_lgamma(double x) {
  return x > 1e-300 && x < 1e300 ? Rf_lgammafn(x) : lgamma(x);
}

// The log of the Poisson probability of x is poisson_peak(x) - poisson_drop(x, mean).
static double poisson_peak(double x) { return x > 1e-300 && x < 1e301 ? Rf_dgamma(x, x, 1, 1) : 0; }

static double poisson_drop(double x, double mean) {
  if (x == 0 || mean == R_PosInf) return mean;
  if (mean > x / 2 && mean < x * 2) return -x * log1pmx((mean - x) / x);
  return x * (isnormal(x / mean) ? log(x / mean) : log(x) - log(mean)) + (mean - x);
}

static double bit_and(double x, double y) { return (double)(to_index(x) & to_index(y)); }

static double call_math(Math function, double x, double y) {
  if (function != MATH_POW && (isnan(x) || isnan(y))) return x + y;
#define CALL_1(host) host(x)
#define CALL_2(host) host(x, y)
#define AS_CASE(id, name, arity, cost, warns, host)                                                \
  case MATH_##id: return CALL_##arity(host);
  switch (function) {
    MATH_FUNCTIONS(AS_CASE)
  default: return R_NaN;
  }
}

static Scalar evaluate_real(Op op, double x, double y) {
  switch (op) {
  case OP_ADD: return real(x + y);
  case OP_SUB_APART:
  case OP_SUB: return real(x - y);
  case OP_MUL: return real(rounded(x * y));
  case OP_DIV: return real(x / y);
  case OP_NEGATE: return real(-x);
  case OP_MIN: return real(extreme(x, y, y < x));
  case OP_MAX: return real(extreme(x, y, y > x));
  case OP_QUOTIENT: return real(real_quotient(x, y));
  case OP_MOD: return real(real_mod(x, y));
  case OP_ADD_ERROR: return real(add_error(x, y));
  case OP_DIV_REST: return real(fma(-(x / y), y, x));
  case OP_EQ: return integer(x == y);
  case OP_LT: return integer(x < y);
  case OP_LE: return integer(x <= y);
  case OP_UNORDERED: return integer(isunordered(x, y));
  case OP_IS_NA: return integer(R_IsNA(x));
  case OP_IS_WHOLE: return integer(x == trunc(x) && fabs(x) <= INT_MAX);
  case OP_TO_INDEX:
  default: return integer(to_index(x));
  }
}

// Operations are moved above the checks that bound them, so they must wrap and never fault.
static Scalar evaluate_integer(Op op, int64_t x, int64_t y, int64_t z) {
  uint64_t a = (uint64_t)x, b = (uint64_t)y;
  switch (op) {
  case OP_ADD: return integer((int64_t)(a + b));
  case OP_SUB: return integer((int64_t)(a - b));
  case OP_MUL: return integer((int64_t)(a * b));
  case OP_MIN: return integer(y < x ? y : x);
  case OP_MAX: return integer(y > x ? y : x);
  case OP_QUOTIENT: return integer(floor_quotient(x, y));
  case OP_MOD: return integer(y ? (int64_t)(a - (uint64_t)floor_quotient(x, y) * b) : 0);
  case OP_OFFSET: return integer((int64_t)(a + b * (uint64_t)z));
  case OP_EQ: return integer(x == y);
  case OP_LT: return integer(x < y);
  case OP_LE: return integer(x <= y);
  case OP_AND: return integer(x && y);
  case OP_OR: return integer(x || y);
  case OP_RANDOM: return integer(philox(a, b, (uint64_t)z));
  case OP_TO_UNIT: return real(((double)(a >> 12) + 0.5) * 0x1p-52);
  case OP_NOT: return integer(!x);
  case OP_TO_REAL:
  default: return real((double)x);
  }
}

static Scalar evaluate_binary(Op op, Rep rep, Scalar x, Scalar y) {
  return rep == REP_REAL ? evaluate_real(op, x.real, y.real)
                         : evaluate_integer(op, x.integer, y.integer, 0);
}

Scalar evaluate(const Node *node, const Scalar of[MAX_SCALAR_OPERANDS]) {
  switch (node->op) {
  case OP_SELECT: return of[0].integer ? of[1] : of[2];
  case OP_MATH: return real(call_math(node->which, of[0].real, of[1].real));
  case OP_RANDOM:
  case OP_OFFSET: return evaluate_integer(node->op, of[0].integer, of[1].integer, of[2].integer);
  default: return evaluate_binary(node->op, arg(node, 0)->rep, of[0], of[1]);
  }
}

Scalar combine_identity(const Node *carry) {
  bool is_real = carry->rep == REP_REAL;
  switch ((Combine)carry->which) {
  case COMBINE_SUM: return is_real ? real(-0.0) : integer(0);
  case COMBINE_PRODUCT: return real(1);
  case COMBINE_MIN: return is_real ? real(R_PosInf) : integer(INT_MAX);
  case COMBINE_MAX: return is_real ? real(R_NegInf) : integer(INT_MIN);
  case COMBINE_PARTNER: return is_real ? real(0) : integer(-1);
  default: return integer(0);
  }
}

void combine(const Node *carry, Scalar total[2], const Scalar later[2]) {
  static const Op ops[] = {[COMBINE_SUM] = OP_ADD,
                           [COMBINE_PRODUCT] = OP_MUL,
                           [COMBINE_MIN] = OP_MIN,
                           [COMBINE_MAX] = OP_MAX};
  if (carry->which == COMBINE_LAST) {
    if (later[1].integer <= total[1].integer) return;
    total[0] = later[0];
    total[1] = later[1];
    return;
  }
  if (partner_of(carry)) total[1].real += later[1].real + add_error(total[0].real, later[0].real);
  total[0] = evaluate_binary(ops[carry->which], carry->rep, total[0], later[0]);
}
