// Evaluates single nodes, and combines the carries of iterations that ran apart.
#include "ir/evaluate.h"

#include "ir/meanings.h"

static Scalar real(double value) { return (Scalar){.real = value}; }
static Scalar integer(int64_t value) { return (Scalar){.integer = value}; }

static Meaning meaning_for(Op op, Rep rep) {
#define AS_ENTRY(op, rep, ...) [OP_##op][REP_##rep] = MEANS_##op##_##rep,
  static const Meaning meanings[OP_COUNT][REP_REAL + 1] = {MEANINGS(AS_ENTRY)};
  return meanings[op][rep];
}

Meaning meaning_of(const Node *node) {
  if (node->op == OP_MATH && node->which != MATH_ABS) return MEANS_CALL_OF_LIBRARY;
  return meaning_for(node->op, arg(node, 0)->rep);
}

static Scalar compute(Meaning meaning, Scalar x, Scalar y, Scalar z) {
#define AS_CASE(op, rep, ...)                                                                      \
  case MEANS_##op##_##rep: return compute_##op##_##rep(x, y, z);
  switch (meaning) {
    MEANINGS(AS_CASE)
  default: return x;
  }
}

Scalar evaluate(const Node *node, const Scalar of[MAX_SCALAR_OPERANDS]) {
  Meaning meaning = meaning_of(node);
  if (meaning != MEANS_CALL_OF_LIBRARY) return compute(meaning, of[0], of[1], of[2]);
  return real(host_library()->math[node->which](of[0].real, of[1].real));
}

Scalar combine_identity(const Node *carry) {
  bool is_real = carry->rep == REP_REAL;
  switch ((Combine)carry->which) {
  case COMBINE_SUM: return is_real ? real(-0.0) : integer(0);
  case COMBINE_PRODUCT: return real(1);
  case COMBINE_FIRST_MIN:
  case COMBINE_LAST_MIN:
  case COMBINE_MIN: return is_real ? real(R_PosInf) : integer(INT_MAX);
  case COMBINE_MAX: return is_real ? real(R_NegInf) : integer(INT_MIN);
  case COMBINE_FIRST_MAX:
  case COMBINE_LAST_MAX: return is_real ? real(R_NegInf) : integer(-INT_MAX);
  case COMBINE_PARTNER: return is_real ? real(0) : integer(-1);
  default: return integer(0);
  }
}

bool supersedes(const Node *carry, const Scalar later[2], const Scalar total[2]) {
  if (carry->which == COMBINE_LAST) return later[1].integer > total[1].integer;
  double x = carry->rep == REP_REAL ? later[0].real : (double)later[0].integer,
         best = carry->rep == REP_REAL ? total[0].real : (double)total[0].integer;
  if (x != best) return seeks_least(carry->which) ? x < best : x > best;
  return keeps_first(carry->which) ? later[1].integer < total[1].integer
                                   : later[1].integer > total[1].integer;
}

void combine(const Node *carry, Scalar total[2], const Scalar later[2]) {
  static const Op ops[] = {[COMBINE_SUM] = OP_ADD,
                           [COMBINE_PRODUCT] = OP_MUL,
                           [COMBINE_MIN] = OP_MIN,
                           [COMBINE_MAX] = OP_MAX};
  if (carry->which == COMBINE_LAST || is_running_best(carry->which)) {
    if (!supersedes(carry, later, total)) return;
    total[0] = later[0];
    total[1] = later[1];
    return;
  }
  if (partner_of(carry))
    total[1].real += later[1].real + rounding_error(total[0].real, later[0].real);
  total[0] = compute(meaning_for(ops[carry->which], carry->rep), total[0], later[0], later[0]);
}
