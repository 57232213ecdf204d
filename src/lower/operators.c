// Arithmetic, comparison and logic on single elements, with R's rules for NA and overflow.
#include "lower/operators.h"

#include <math.h>

Truth truth_of(Builder *b, Node *value, Type type) {
  if (value->rep == REP_REAL)
    return (Truth){BUILD(b, OP_UNORDERED, value, value),
                   BUILD(b, OP_EQ, value, const_real(b->fn, 0))};
  return (Truth){type.may_be_na ? build_equals(b, value, INT_NA) : const_bool(b->fn, false),
                 build_equals(b, value, 0)};
}

Node *logical_from(Builder *b, Node *is_na, Node *is_true) {
  Node *known = BUILD(b, OP_SELECT, is_true, const_int(b->fn, 1), const_int(b->fn, 0));
  return BUILD(b, OP_SELECT, is_na, const_int(b->fn, INT_NA), known);
}

Node *lower_condition(Builder *b, const Parts *x) {
  Node *value = only_element(b, x, rep_of_element(x->type));
  build_check(b, BUILD(b, OP_NOT, truth_of(b, value, x->type).is_na), "a condition is NA");
  // Past the check, a comparison is plain again.
  if (x->type.may_be_na && value->op == OP_SELECT && is_int(arg(value, 1), INT_NA))
    value = arg(value, 2);
  return BUILD(b, OP_NOT, truth_of(b, value, x->type).is_zero);
}

static Op machine_op(Op op) {
  static const Op ops[OP_COUNT] = {
      [OP_R_ADD] = OP_ADD,  [OP_R_SUB] = OP_SUB, [OP_R_MUL] = OP_MUL,
      [OP_R_DIV] = OP_DIV,  [OP_R_MOD] = OP_MOD, [OP_R_QUOTIENT] = OP_QUOTIENT,
      [OP_R_PMIN] = OP_MIN, [OP_R_PMAX] = OP_MAX};
  return ops[op];
}

static bool divides(Op op) { return op == OP_R_MOD || op == OP_R_QUOTIENT; }

static Node *plain_integer_result(const Elements *e) {
  Node *negated = BUILD(e->b, OP_SUB, const_int(e->b->fn, 0), e->x);
  switch (e->node->op) {
  case OP_R_PLUS: return e->x;
  case OP_R_NEGATE: return negated;
  case OP_R_ABS: return BUILD(e->b, OP_MAX, e->x, negated);
  default: return BUILD(e->b, machine_op(e->node->op), e->x, e->y);
  }
}

bool can_warn_later(const Node *node) {
  return node->flags & FLAG_MAY_WARN && !is_scalar(*node->type);
}

// R warns once for a whole vector, and so can the host. Anywhere else R must replay the code.
static Node *check_no_warning(const Elements *e, Node *is_fine, const char *cause) {
  Builder *b = e->b;
  if (e->warned) {
    *e->warned = BUILD(b, OP_MAX, *e->warned,
                       BUILD(b, OP_SELECT, is_fine, const_int(b->fn, 0), const_int(b->fn, 1)));
    return NULL;
  }
  Node *check = build_check(b, is_fine, cause);
  if (check && can_warn_later(e->node)) check->which = GUESS_NO_WARNING;
  return check;
}

// Gives the condition under which the result is to be NA instead.
static Node *check_overflow(const Elements *e, Node *result) {
  Builder *b = e->b;
  Node *bounds[] = {BUILD(b, OP_LE, result, const_int(b->fn, INT_MAX)),
                    BUILD(b, OP_LE, const_int(b->fn, -INT_MAX), result)};
  for (int i = 0; i < COUNT_OF(bounds); i++) {
    Node *check = check_no_warning(e, bounds[i], "an integer overflows");
    if (check) check->flags = FLAG_OVERFLOW;
  }
  return e->warned ? BUILD(b, OP_NOT, BUILD(b, OP_AND, bounds[0], bounds[1]))
                   : const_bool(b->fn, false);
}

static Node *integer_arithmetic(const Elements *e) {
  Builder *b = e->b;
  Op op = e->node->op;
  Node *gives_na = divides(op) ? BUILD(b, OP_OR, e->any_na, e->truth[1].is_zero) : e->any_na;
  if (!e->node->type->may_be_na) {
    build_guess(b, BUILD(b, OP_NOT, gives_na), GUESS_NOT_NA);
    gives_na = const_bool(b->fn, false);
  }
  Node *result = plain_integer_result(e);
  if (op == OP_R_ADD || op == OP_R_SUB || op == OP_R_MUL)
    gives_na = BUILD(b, OP_OR, gives_na,
                     check_overflow(e, BUILD(b, OP_SELECT, gives_na, const_int(b->fn, 0), result)));
  return BUILD(b, OP_SELECT, gives_na, const_int(b->fn, INT_NA), result);
}

static Node *magnitude(Builder *b, Node *x) { return BUILD_MATH(b, MATH_ABS, x); }
static Node *exceeds(Builder *b, Node *x, double limit) {
  return BUILD(b, OP_LT, const_real(b->fn, limit), magnitude(b, x));
}

static void check_modulus(const Elements *e) {
  Builder *b = e->b;
  Node *limit = BUILD(b, OP_MUL, magnitude(b, e->y), const_real(b->fn, 0x1p62)),
       *size = magnitude(b, e->x);
  Node *is_huge = BUILD(b, OP_AND, BUILD(b, OP_LT, limit, size),
                        BUILD(b, OP_LT, size, const_real(b->fn, INFINITY)));
  // This is implied, but it settles the matter wherever both are found to be integers.
  is_huge = BUILD(
      b, OP_AND, is_huge,
      BUILD(b, OP_OR, exceeds(b, e->x, 0x1p61), BUILD(b, OP_NOT, BUILD(b, OP_IS_WHOLE, e->y))));
  build_check(b, BUILD(b, OP_OR, e->truth[1].is_zero, BUILD(b, OP_NOT, is_huge)),
              "a modulus loses all its accuracy");
}

static Node *power(Builder *b, Node *x, Node *y) {
  double exponent = is_const(y) ? y->value.real : 0;
  if (exponent == 2) return BUILD(b, OP_MUL, x, x);
  bool is_small = exponent == 3 || exponent == 4 || exponent == 0.5 || exponent == 1.5;
  return BUILD_MATH(b, is_small ? MATH_SMALL_POW : MATH_POW, x, y);
}

static Node *plain_real_result(const Elements *e) {
  Builder *b = e->b;
  switch (e->node->op) {
  case OP_R_PLUS: return e->x;
  case OP_R_NEGATE: return BUILD(b, OP_NEGATE, e->x);
  case OP_R_ABS: return magnitude(b, e->x);
  case OP_R_POW: return power(b, e->x, e->y);
  case OP_R_MOD: check_modulus(e); return BUILD(b, OP_MOD, e->x, e->y);
  default: return BUILD(b, machine_op(e->node->op), e->x, e->y);
  }
}

// A double that stands for an integer must overflow like one, and has no negative zero.
static Node *real_arithmetic(const Elements *e) {
  Builder *b = e->b;
  Node *result = plain_real_result(e), *is_integer = build_differs(b, e->tag, KIND_DOUBLE);
  if (is_bool(is_integer, false)) return result;
  Node *goes_wrong = divides(e->node->op) ? e->truth[1].is_zero : exceeds(b, result, INT_MAX);
  build_check(b, BUILD(b, OP_NOT, BUILD(b, OP_AND, is_integer, goes_wrong)),
              "an integer overflows");
  return BUILD(b, OP_SELECT, is_integer, BUILD(b, OP_ADD, result, const_real(b->fn, 0)), result);
}

static Node *math(const Elements *e) {
  Builder *b = e->b;
  Math function = e->node->which;
  Node *result =
      build_op(b, OP_MATH, function,
               (Node *const[]){e->x, math_info[function].arity == 2 ? e->y : NULL, NULL});
  if (!math_info[function].warns) return result;
  bool fails_below_zero = function == MATH_SQRT || function == MATH_LOG || function == MATH_LOG2 ||
                          function == MATH_LOG10;
  Node *makes_nan = fails_below_zero ? BUILD(b, OP_LT, e->x, const_real(b->fn, 0))
                                     : BUILD(b, OP_AND, BUILD(b, OP_UNORDERED, result, result),
                                             BUILD(b, OP_NOT, e->any_na));
  check_no_warning(e, BUILD(b, OP_NOT, makes_nan),
                   arena_format(b->fn->arena, "`%s()` produces NaN", math_names[function]));
  return result;
}

static Node *comparison(const Elements *e) {
  Builder *b = e->b;
  Op op = e->node->op;
  bool is_reversed = op == OP_R_GT || op == OP_R_GE;
  Op test = op == OP_R_EQ || op == OP_R_NE ? OP_EQ : op == OP_R_LT || op == OP_R_GT ? OP_LT : OP_LE;
  Node *holds = BUILD(b, test, is_reversed ? e->y : e->x, is_reversed ? e->x : e->y);
  return logical_from(b, e->any_na, op == OP_R_NE ? BUILD(b, OP_NOT, holds) : holds);
}

// FALSE & NA is FALSE, and TRUE | NA is TRUE.
static Node *connective(const Elements *e) {
  Builder *b = e->b;
  bool is_or = e->node->op == OP_R_OR;
  Node *decides[2];
  for (int i = 0; i < 2; i++)
    decides[i] = is_or ? BUILD(b, OP_NOT, BUILD(b, OP_OR, e->truth[i].is_na, e->truth[i].is_zero))
                       : e->truth[i].is_zero;
  return BUILD(b, OP_SELECT, BUILD(b, OP_OR, decides[0], decides[1]), const_int(b->fn, is_or),
               logical_from(b, e->any_na, const_bool(b->fn, !is_or)));
}

static Node *as_integer(const Elements *e) {
  if (e->x->rep == REP_INT) return e->x;
  build_check(e->b, BUILD(e->b, OP_NOT, exceeds(e->b, e->x, nextafter(0x1p31, 0))),
              "a number is outside the integer range");
  return BUILD(e->b, OP_TO_INDEX, e->x);
}

static Node *is_nan(const Elements *e) {
  if (e->x->rep == REP_INT) return const_bool(e->b->fn, false);
  return BUILD(e->b, OP_AND, e->any_na, BUILD(e->b, OP_NOT, BUILD(e->b, OP_IS_NA, e->x)));
}

Node *operate(const Elements *e) {
  Builder *b = e->b;
  Node *never = const_bool(b->fn, false);
  switch (e->node->op) {
  case OP_R_MATH: return math(e);
  case OP_R_EQ:
  case OP_R_NE:
  case OP_R_LT:
  case OP_R_LE:
  case OP_R_GT:
  case OP_R_GE: return comparison(e);
  case OP_R_AND:
  case OP_R_OR: return connective(e);
  case OP_R_NOT: return logical_from(b, e->any_na, e->truth[0].is_zero);
  case OP_R_IS_NA: return logical_from(b, never, e->any_na);
  case OP_R_IS_NAN: return logical_from(b, never, is_nan(e));
  case OP_R_AS_LOGICAL: return logical_from(b, e->any_na, BUILD(b, OP_NOT, e->truth[0].is_zero));
  case OP_R_AS_INTEGER: return as_integer(e);
  case OP_R_AS_DOUBLE: return e->x;
  default: return e->x->rep == REP_INT ? integer_arithmetic(e) : real_arithmetic(e);
  }
}
