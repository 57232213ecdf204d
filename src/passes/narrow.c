// Turns arithmetic on doubles into arithmetic on integers where it only serves as an index.
//
// In `x[i + m - 1]` the sum is a double, because 1 is. If `m` is a whole number, which is guessed,
// every step is exact and the subscript is an affine function of `i`, which later passes can read.
#include "ir/affine.h"
#include "passes/pass.h"
#include "passes/premises.h"

#include <math.h>

static bool is_exact_on_integers(const Node *node) {
  Op op = node->op;
  return op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_NEGATE || op == OP_MIN ||
         op == OP_MAX || op == OP_MOD || op == OP_QUOTIENT;
}

static bool rounds(const Node *node) {
  Math function = node->which;
  return function == MATH_FLOOR || function == MATH_CEILING || function == MATH_TRUNC ||
         function == MATH_ROUND;
}

typedef struct {
  bool has_integer, has_fraction;
  int size;
} Survey;

// An argument or a counter is probably whole. An element or a ratio is probably not.
static bool is_likely_fraction(const Node *node) {
  double value = node->value.real;
  if (is_const(node)) return value != trunc(value) || fabs(value) > INT_MAX;
  return node->op == OP_LOAD || node->op == OP_DIV || (node->op == OP_MATH && !rounds(node));
}

static void survey(const Node *node, Survey *found) {
  enum { MAX_SIZE = 40 };
  found->has_integer |= node->op == OP_TO_REAL || node->op == OP_PART;
  found->has_fraction |= ++found->size > MAX_SIZE || is_likely_fraction(node);
  for (int i = 0; is_exact_on_integers(node) && !found->has_fraction && i < node->args.count; i++)
    survey(arg(node, i), found);
}

static bool converts_arithmetic(const Context *context, const Node *node) {
  if (node->op != OP_TO_INDEX && node->op != OP_IS_WHOLE) return false;
  Survey found = {0};
  survey(arg(node, 0), &found);
  return is_exact_on_integers(arg(node, 0)) && found.has_integer && !found.has_fraction &&
         trusts(context->fn, node->site, GUESS_WHOLE);
}

// Doubles are exact only so far, and a larger value is not a subscript anyway.
static Node *keep_exact(Builder *b, Node *value) {
  const int64_t exact = (int64_t)1 << 50;
  if (value->range.low < -exact)
    build_guess(b, BUILD(b, OP_LE, const_int(b->fn, -exact), value), GUESS_WHOLE);
  if (value->range.high > exact)
    build_guess(b, BUILD(b, OP_LE, value, const_int(b->fn, exact)), GUESS_WHOLE);
  return value;
}

static Node *narrowed(Builder *b, Node *real) {
  if (!is_exact_on_integers(real)) {
    if (real->op != OP_TO_REAL) build_guess(b, BUILD(b, OP_IS_WHOLE, real), GUESS_WHOLE);
    return BUILD(b, OP_TO_INDEX, real);
  }
  Node *x = narrowed(b, arg(real, 0));
  if (real->op == OP_NEGATE) return BUILD(b, OP_SUB, const_int(b->fn, 0), x);
  Node *y = narrowed(b, arg(real, 1));
  if (real->op == OP_MOD || real->op == OP_QUOTIENT)
    build_guess(b, build_differs(b, y, 0), GUESS_WHOLE);
  for (int i = 0; i < 2 && real->op == OP_MUL; i++) { // so that the product fits in 64 bits
    Node *factor = i ? y : x;
    build_guess(b, BUILD(b, OP_LE, const_int(b->fn, INT_NA), factor), GUESS_WHOLE);
    build_guess(b, BUILD(b, OP_LE, factor, const_int(b->fn, INT_MAX)), GUESS_WHOLE);
  }
  return keep_exact(b, BUILD(b, real->op, x, y));
}

// to_index() would saturate. Guessing that it need not keeps the value affine.
static bool narrow(const Context *context, Node *node) {
  Builder b = build_before(context->fn, node);
  Node *integer = narrowed(&b, arg(node, 0));
  add_premise(b.fn, node,
              build_guess(&b, BUILD(&b, OP_LT, const_int(b.fn, INT_NA), integer), GUESS_WHOLE));
  add_premise(b.fn, node,
              build_guess(&b, BUILD(&b, OP_LE, integer, const_int(b.fn, INT_MAX)), GUESS_WHOLE));
  replace(node, node->op == OP_TO_INDEX ? integer : const_bool(b.fn, true));
  return true;
}

const Pass pass_narrow = {.name = "narrow",
                          .prepare = forget_premises,
                          .check = converts_arithmetic,
                          .rewrite = narrow,
                          .finish = pass_on_premises};
