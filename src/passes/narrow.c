// Turns arithmetic on doubles into arithmetic on integers where it serves as an index or a count.
//
// In `x[i + m - 1]` the sum is a double, because 1 is. If `m` is a whole number, which is guessed,
// every step is exact and the subscript is an affine function of `i`, which later passes can read.
// Comparisons of doubles that are then known to be whole need no test for NaN.
#include <math.h>

#include "analysis/whole.h"
#include "passes/integers.h"
#include "passes/pass.h"
#include "passes/premises.h"

// to_index() would saturate. Guessing that it need not keeps the value affine.
static void narrow_conversion(Func *fn, Node *node, Node *integer) {
  if (!integer) return;
  Builder b = build_before(fn, node);
  add_premise(fn, node,
              build_guess(&b, BUILD(&b, OP_LT, const_int(fn, INT_NA), integer), GUESS_WHOLE));
  add_premise(fn, node,
              build_guess(&b, BUILD(&b, OP_LE, integer, const_int(fn, INT_MAX)), GUESS_WHOLE));
  replace(node, integer);
}

static bool is_real_comparison(const Node *node) {
  return (node->op == OP_LT || node->op == OP_LE || node->op == OP_EQ) &&
         arg(node, 0)->rep == REP_REAL;
}

// i <- i + 1, before or after the step.
static bool is_counter(const Node *real, const Node *loop) {
  if (real->op == OP_CARRY) real = arg(real, 1);
  if (real->op != OP_ADD && real->op != OP_SUB) return false;
  const Node *carry = arg(real, 0);
  return carry->op == OP_CARRY && owner_of(carry) == loop && arg(carry, 1) == real &&
         is_whole_constant(arg(real, 1)) && stays_whole(carry);
}

// A whole number is below x just if it is below ceiling(x), and so on.
static Math rounding_for(const Node *comparison, int side) {
  return (comparison->op == OP_LT) == (side == 1) ? MATH_CEILING : MATH_FLOOR;
}

// Of a while loop that compares a counter with a limit.
static void narrow_test(Func *fn, const Node *loop) {
  Node *test = arg(loop, 1)->op == OP_NOT ? arg(arg(loop, 1), 0) : arg(loop, 1);
  for (int side = 0; side < 2 && is_real_comparison(test) && test->op != OP_EQ; side++) {
    Node *counter = arg(test, !side), *limit = arg(test, side);
    if (counter->op != OP_TO_REAL && !is_counter(counter, loop) && !known_integer(fn, counter))
      continue;
    if (!is_invariant(limit, loop)) continue;
    Builder b = build_before(fn, test);
    if (limit->op != OP_TO_REAL) limit = BUILD_MATH(&b, rounding_for(test, side), limit);
    if (is_const(limit) && !is_whole_constant(limit)) return;
    test->args.at[side] = limit;
    guess_integer(fn, limit, loop->site);
    guess_integer(fn, counter, loop->site);
    return;
  }
}

// The guesses come first, since a comparison may stand before the subscript that prompts one.
static void make_guesses(Func *fn) {
  Nodes prompts = {0};
  forget_premises(fn);
  EACH_NODE (statement, &fn->body)
    for (Node *node = statement; node && statement->op != OP_FUNCTION;
         node = node == statement ? first_within(node) : following(node, statement))
      if (node->op == OP_TO_INDEX || node->op == OP_LOOP) PUSH(fn->arena, prompts, node);
  for (int i = 0; i < prompts.count; i++) {
    Node *node = prompts.at[i];
    if (!trusts(fn, node->site, GUESS_WHOLE)) continue;
    if (node->op == OP_LOOP && is_int(arg(node, 0), UNBOUNDED))
      narrow_test(fn, node);
    else if (node->op == OP_TO_INDEX && is_likely_whole(arg(node, 0)))
      narrow_conversion(fn, node, guess_integer(fn, arg(node, 0), node->site));
  }
}

// For one side of a comparison whose other side is whole.
static Node *as_bound(Func *fn, const Node *comparison, int side) {
  const double beyond = 0x1p51;
  Node *real = arg(comparison, side);
  if (!is_const(real) || comparison->op == OP_EQ) return known_integer(fn, real);
  if (isnan(real->value.real)) return NULL;
  double value = fmin(fmax(real->value.real, -beyond), beyond);
  return const_int(fn,
                   (int64_t)(rounding_for(comparison, side) == MATH_FLOOR ? floor : ceil)(value));
}

static Node *in_integers(Func *fn, Node *node) {
  Builder b = build_before(fn, node);
  if (is_real_comparison(node)) {
    Node *x = as_bound(fn, node, 0), *y = x ? as_bound(fn, node, 1) : NULL;
    return y ? BUILD(&b, node->op, x, y) : NULL;
  }
  Node *whole = node->op == OP_IS_WHOLE ? known_integer(fn, arg(node, 0)) : NULL;
  if (whole && whole->op != OP_TO_INDEX) // or else this is the guess itself
    return BUILD(&b, OP_IS_WHOLE, BUILD(&b, OP_TO_REAL, whole));
  for (int side = 0; node->op == OP_UNORDERED && side < 2; side++)
    if (known_integer(fn, arg(node, side))) node->args.at[side] = const_real(fn, 0);
  return NULL;
}

static bool narrow(const Context *context, Node *node) {
  Node *narrower = in_integers(context->fn, node);
  if (narrower) replace(node, narrower);
  return narrower;
}

const Pass pass_narrow = {
    .name = "narrow", .prepare = make_guesses, .rewrite = narrow, .finish = pass_on_premises};
