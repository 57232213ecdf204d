// Scalar machine operations on the host. Whatever is more than a C operator on doubles comes from
// the kernels' own library, so that a value does not depend on where it is computed.
#include "ir/evaluate.h"

#include <math.h>

#include "math/host.h"

static Scalar real(double value) { return (Scalar){.real = value}; }
static Scalar integer(int64_t value) { return (Scalar){.integer = value}; }

// Storing the product keeps a compiler from fusing it with a later sum.
static double rounded(double value) {
  volatile double stored = value;
  return stored;
}

static int64_t floor_quotient(int64_t a, int64_t b) {
  if (b == 0) return 0;
  if (b == -1) return (int64_t)(0 - (uint64_t)a);
  return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static Scalar evaluate_real(Op op, double x, double y) {
  switch (op) {
  case OP_ADD: return real(x + y);
  case OP_SUB_APART:
  case OP_SUB: return real(x - y);
  case OP_MUL: return real(rounded(x * y));
  case OP_DIV: return real(x / y);
  case OP_NEGATE: return real(-x);
  case OP_MIN: return real(host_library()->min(x, y));
  case OP_MAX: return real(host_library()->max(x, y));
  case OP_QUOTIENT: return real(host_library()->quotient(x, y));
  case OP_MOD: return real(host_library()->mod(x, y));
  case OP_ADD_ERROR: return real(host_library()->add_error(x, y));
  case OP_DIV_REST: return real(host_library()->div_rest(x, y));
  case OP_EQ: return integer(x == y);
  case OP_LT: return integer(x < y);
  case OP_LE: return integer(x <= y);
  case OP_UNORDERED: return integer(isunordered(x, y));
  case OP_IS_NA: return integer(R_IsNA(x));
  case OP_IS_WHOLE: return integer(x == trunc(x) && fabs(x) <= INT_MAX);
  case OP_TO_INDEX:
  default: return integer(host_to_index(x));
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
  case OP_RANDOM: return integer(host_random(x, y, z));
  case OP_TO_UNIT: return real(host_to_unit(x));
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
  case OP_MATH: return real(host_library()->math[node->which](of[0].real, of[1].real));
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
  if (partner_of(carry))
    total[1].real += later[1].real + host_library()->add_error(total[0].real, later[0].real);
  total[0] = evaluate_binary(ops[carry->which], carry->rep, total[0], later[0]);
}
