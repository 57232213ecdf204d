// Keeps single precision from spoiling what R does exactly: subscripts and counts.
//
// A float holds whole numbers only up to 2^24. It is guessed that they stay below that, and a
// region in which they do not is compiled again in double.
#include <math.h>

#include "ir/functions.h"
#include "passes/sums.h"
#include "schedule/pipeline.h"

static bool is_in_kernel(const Node *node) {
  for (const Node *loop = enclosing_loop(node); loop; loop = enclosing_loop(loop))
    if (is_kernel(loop)) return true;
  return enclosing_function(node);
}

// These rest on more digits than a float has.
static bool needs_double(const Node *node) {
  Math function = node->which;
  return node->op == OP_MATH &&
         (function == MATH_LOG_PNORM || function == MATH_SIGNIF || function == MATH_POISSON_PEAK ||
          function == MATH_POISSON_DROP || function == MATH_BIT_AND);
}

static bool makes_whole(const Node *node) {
  Math function = node->which;
  return node->op == OP_TO_INDEX ||
         (node->op == OP_MATH && (function == MATH_FLOOR || function == MATH_CEILING ||
                                  function == MATH_TRUNC || function == MATH_ROUND));
}

static bool is_inexact(const Node *node) {
  return node->op == OP_DIV || (node->op == OP_MATH && node->which == MATH_SQRT);
}

static bool kernels_have(const Func *fn, bool (*test)(const Node *)) {
  EACH_NODE_OF (node, fn)
    if (test(node) && is_in_kernel(node)) return true;
  return false;
}

// Where a device divides by a reciprocal, `floor(41 / 41)` can be 0.
bool can_be_single(const Func *fn, bool divides_exactly) {
  for (int i = 0; i < fn->wrong_guesses.count; i++)
    if (fn->wrong_guesses.at[i].guess == GUESS_FITS_FLOAT) return false;
  return !kernels_have(fn, needs_double) &&
         (divides_exactly || !kernels_have(fn, is_inexact) || !kernels_have(fn, makes_whole));
}

// A sum that runs apart has a partner, which makes up for what it loses.
static bool counts_in_order(const Node *node) {
  if (node->op != OP_ADD || node->rep != REP_REAL || !is_small_whole(arg(node, 1))) return false;
  return arg(node, 0)->op == OP_CARRY && !partner_of(arg(node, 0));
}

// The value that has to be exact, or NULL.
static Node *whole_number_at(Node *node) {
  if (node->op == OP_TO_INDEX) return arg(node, 0);
  return node->op == OP_TO_REAL || counts_in_order(node) ? node : NULL;
}

static bool check_whole_number(const Context *context, Node *node) {
  const double limit = 0x1p24;
  Node *value = whole_number_at(node);
  if (!context->target->is_single || !value || !is_in_kernel(node)) return false;
  Builder b = build_after(context->fn, node);
  Node *is_large = BUILD(&b, OP_LE, const_real(b.fn, limit), BUILD_MATH(&b, MATH_ABS, value));
  if (node->op == OP_TO_REAL) // NA is converted as well, and the result not used
    is_large = BUILD(&b, OP_AND, is_large, build_differs(&b, arg(node, 0), INT_NA));
  build_guess(&b, BUILD(&b, OP_NOT, is_large), GUESS_FITS_FLOAT);
  return true;
}

const Pass pass_single = {.name = "single",
                          .enters_functions = true,
                          .forms = FORM_BUFFERS,
                          .rewrite = check_whole_number};
