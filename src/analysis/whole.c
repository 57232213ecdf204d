// An argument or a counter is probably whole. An element or a ratio is probably not.
#include "analysis/whole.h"

#include <math.h>

bool is_whole_constant(const Node *real) {
  double value = real->value.real;
  return is_const(real) && value == trunc(value) && fabs(value) <= INT_MAX;
}

static bool is_math(const Node *node, Math function) {
  return node->op == OP_MATH && node->which == (int)function;
}

static bool rounds(const Node *node) {
  return is_math(node, MATH_FLOOR) || is_math(node, MATH_CEILING) || is_math(node, MATH_TRUNC) ||
         is_math(node, MATH_ROUND);
}

static bool is_positive_constant(const Node *real) {
  return is_whole_constant(real) && real->value.real > 0;
}

static bool is_floored_ratio(const Node *real) {
  if (!is_math(real, MATH_FLOOR)) return false;
  const Node *ratio = arg(real, 0);
  return ratio->op == OP_DIV && is_positive_constant(arg(ratio, 1)) &&
         (arg(ratio, 0)->op == OP_ADD || arg(ratio, 0)->op == OP_SUB || is_join(arg(ratio, 0)));
}

// As lowering makes a double of an integer that may be NA.
static bool is_integer_or_na(const Node *real) {
  return real->op == OP_SELECT && is_const(arg(real, 1)) && isnan(arg(real, 1)->value.real) &&
         arg(real, 2)->op == OP_TO_REAL;
}

Sources sources_of(const Node *real) {
  switch (real->op) {
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_NEGATE:
  case OP_MIN:
  case OP_MAX:
  case OP_MOD:
  case OP_QUOTIENT: return (Sources){real, 0, real->args.count};
  case OP_SELECT: return (Sources){real, 1, is_integer_or_na(real) ? 1 : 3};
  case OP_PHI: return (Sources){real, 1, 3};
  case OP_EXIT: return (Sources){real, 1, 2};
  case OP_CARRY: return (Sources){real, 0, partner_of(real) ? 0 : 2};
  default:
    if (is_floored_ratio(real)) return (Sources){arg(real, 0), 0, 2};
    return (Sources){real, 0, is_math(real, MATH_ABS)};
  }
}

enum { MAX_SIZE = 64 };

typedef struct {
  const Node *seen[MAX_SIZE];
  int size;
} Walk;

static bool is_whole_throughout(Walk *walk, const Node *real) {
  if (is_const(real)) return is_whole_constant(real);
  for (int i = 0; i < walk->size; i++)
    if (walk->seen[i] == real) return true;
  if (walk->size == MAX_SIZE) return false;
  walk->seen[walk->size++] = real;
  Sources sources = sources_of(real);
  for (int i = sources.first; i < sources.end; i++)
    if (!is_whole_throughout(walk, arg(sources.node, i))) return false;
  return sources.first < sources.end || real->op == OP_TO_REAL || real->op == OP_PART ||
         rounds(real) || is_integer_or_na(real);
}

bool stays_whole(const Node *join) {
  Sources sources = sources_of(join);
  return sources.first < sources.end && is_whole_throughout(&(Walk){0}, join);
}

typedef struct {
  bool has_integer, has_fraction;
  int size;
} Survey;

static bool is_likely_fraction(const Node *node) {
  if (is_const(node)) return !is_whole_constant(node);
  return node->op == OP_LOAD || node->op == OP_DIV || (node->op == OP_MATH && !rounds(node));
}

static void survey(const Node *real, Survey *found) {
  Sources sources = sources_of(real);
  found->has_fraction |= ++found->size > MAX_SIZE;
  if (is_join(real) || real->op == OP_SELECT) {
    found->has_integer |= stays_whole(real);
  } else if (sources.first == sources.end) {
    found->has_integer |= real->op == OP_TO_REAL || real->op == OP_PART;
    found->has_fraction |= is_likely_fraction(real);
  } else {
    for (int i = sources.first; !found->has_fraction && i < sources.end; i++)
      survey(arg(sources.node, i), found);
  }
}

bool is_likely_whole(const Node *real) {
  Survey found = {0};
  survey(real, &found);
  Sources sources = sources_of(real);
  return sources.first < sources.end && found.has_integer && !found.has_fraction;
}

static bool may_be_minus_zero(Walk *walk, const Node *real) {
  if (is_const(real)) return real->value.real == 0 && signbit(real->value.real);
  for (int i = 0; i < walk->size; i++)
    if (walk->seen[i] == real) return false;
  if (real->op == OP_TO_REAL || real->op == OP_MOD || real->op == OP_QUOTIENT ||
      is_math(real, MATH_ABS) || is_integer_or_na(real))
    return false;
  Sources sources = sources_of(real);
  if (sources.first == sources.end || real->op == OP_NEGATE || walk->size == MAX_SIZE ||
      (real->op == OP_MUL && !is_positive_constant(arg(real, 1))))
    return true;
  bool is_sum = real->op == OP_ADD || real->op == OP_SUB;
  if (is_sum && is_const(arg(real, 1)) && arg(real, 1)->value.real != 0) return false;
  walk->seen[walk->size++] = real;
  for (int i = sources.first; i < (is_sum ? 1 : sources.end); i++)
    if (may_be_minus_zero(walk, arg(sources.node, i))) return true;
  return false;
}

bool may_be_negative_zero(const Node *real, const Node *carry) {
  return may_be_minus_zero(&(Walk){.seen = {carry}, .size = 1}, real);
}
