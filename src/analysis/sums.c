// When a sum of doubles is exact, and the checks that leave one to R if it may overflow.
#include <math.h>

#include "analysis/reduction.h"

bool is_sign(const Node *term) {
  if (term->op == OP_MUL) return is_sign(arg(term, 0)) && is_sign(arg(term, 1));
  return term->op == OP_MATH && term->which == MATH_SIGN;
}

bool is_small_whole(const Node *term) {
  if (term->op == OP_SELECT) return is_small_whole(arg(term, 1)) && is_small_whole(arg(term, 2));
  return term->op == OP_TO_REAL || is_sign(term) ||
         (is_const(term) && (isnan(term->value.real) || fmod(term->value.real, 0.5) == 0) &&
          !(fabs(term->value.real) > INT_MAX));
}

Node *is_smaller_than(Builder *b, Node *x, double limit) {
  return BUILD(b, OP_LT, BUILD_MATH(b, MATH_ABS, x), const_real(b->fn, limit));
}

// The error is NaN just if the total is not finite.
void check_sum(Builder *b, Node *total, Node *rounding_error) {
  if (!trusts(b->fn, b->site, GUESS_FINITE)) return;
  Node *is_finite = BUILD(b, OP_NOT, BUILD(b, OP_UNORDERED, rounding_error, rounding_error));
  build_guess(b, BUILD(b, OP_OR, is_finite, BUILD(b, OP_IS_NA, total)), GUESS_FINITE);
}

void check_moderate(Builder *b, Node *term) {
  Node *is_special = BUILD(b, OP_NOT, is_smaller_than(b, term, R_PosInf));
  build_check(b, BUILD(b, OP_OR, is_smaller_than(b, term, 1e290), is_special),
              "a sum may overflow");
}

void check_term(Builder *b, Node *term) {
  if (!trusts(b->fn, b->site, GUESS_FINITE)) check_moderate(b, term);
}
