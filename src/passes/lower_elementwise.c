// Lowers arithmetic, comparison and logic: recycling, attributes, NA and overflow.
#include "passes/lower.h"

#include <math.h>

#include "infer/rules.h"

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
  Truth truth = truth_of(b, only_element(b, x, rep_of_element(x->type)), x->type);
  build_check(b, BUILD(b, OP_NOT, truth.is_na), "a condition is NA");
  return BUILD(b, OP_NOT, truth.is_zero);
}

// One element of each operand. An operation of one operand sees it twice.
typedef struct {
  Builder *b;
  const Node *node;
  Node *x, *y, *tag;
  Truth truth[2];
  Node *any_na;
  Node **warned; // in a loop that goes on after a warning: whether there has been one
} Elements;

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

static bool can_warn_later(const Node *node) {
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

static Node *operate(const Elements *e) {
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

// Lengths

bool check_recycling(Builder *b, const Parts *x, Node *length, bool expects_same) {
  if (is_scalar(x->type)) return false;
  if (expects_same && !(x->type.shapes & SHAPE_SCALAR) &&
      trusts(b->fn, b->site, GUESS_SAME_LENGTH)) {
    build_guess(b, BUILD(b, OP_EQ, length, length_of(x)), GUESS_SAME_LENGTH);
    return false;
  }
  Node *divides_evenly = BUILD(b, OP_AND, build_differs(b, length_of(x), 0),
                               build_equals(b, BUILD(b, OP_MOD, length, length_of(x)), 0));
  build_check(b, BUILD(b, OP_OR, build_equals(b, length, 0), divides_evenly),
              "a length is not a multiple of another");
  return true;
}

Node *recycled_index(Builder *b, const Parts *x, Node *k, bool is_recycled) {
  return is_recycled ? BUILD(b, OP_MOD, k, length_of(x)) : k;
}

// A matrix with a vector usually means recycling, and so does a value that began as a scalar.
static bool expects_same_length(const Builder *b, Type x, Type y) {
  return x.shapes & y.shapes && !((x.shapes | y.shapes) & SHAPE_SCALAR) &&
         trusts(b->fn, b->site, GUESS_SAME_LENGTH);
}

// The length of a result, and for each operand the period at which it is recycled, or NULL.
typedef struct {
  Node *length, *periods[2];
} Extent;

// A vector is guessed to have a value for each row of the matrix, or for each cell if it comes from
// a product, as with rep().
static Extent down_columns(Builder *b, const Parts *const operands[2], int vector) {
  const Parts *matrix = operands[!vector];
  Extent extent = {.length = length_of(matrix)};
  Node *given = length_of(operands[vector]);
  Node *expected = given->op == OP_MUL ? extent.length : matrix->of[PART_EXTENT];
  build_guess(b, BUILD(b, OP_EQ, expected, given), GUESS_SAME_LENGTH);
  if (expected != extent.length) extent.periods[vector] = expected;
  return extent;
}

static Extent extent_of_result(Builder *b, const Parts *const operands[2]) {
  const Parts *x = operands[0], *y = operands[1];
  if (is_scalar(x->type)) return (Extent){.length = length_of(y)};
  if (is_scalar(y->type) || x == y) return (Extent){.length = length_of(x)};
  if (expects_same_length(b, x->type, y->type)) {
    check_recycling(b, y, length_of(x), true);
    return (Extent){.length = length_of(x)};
  }
  for (int i = 0; i < 2 && trusts(b->fn, b->site, GUESS_SAME_LENGTH); i++)
    if (operands[i]->type.shapes == SHAPE_VECTOR && operands[!i]->type.shapes == SHAPE_MATRIX)
      return down_columns(b, operands, i);
  Node *is_empty = build_equals(b, BUILD(b, OP_MIN, length_of(x), length_of(y)), 0);
  Node *length = BUILD(b, OP_SELECT, is_empty, const_int(b->fn, 0),
                       BUILD(b, OP_MAX, length_of(x), length_of(y)));
  for (int i = 0; i < 2; i++) check_recycling(b, operands[i], length, false);
  return (Extent){length, {length_of(x), length_of(y)}};
}

// Attributes

static Node *has_dim(Builder *b, const Parts *x) { return build_differs(b, x->of[PART_RANK], 1); }

// Each part has a check of its own, which later passes can take as a fact.
static void check_conforms(Builder *b, const Parts *x, const Parts *result, Part part) {
  Node *agrees = BUILD(b, OP_EQ, x->of[part], result->of[part]);
  build_check(b, BUILD(b, OP_OR, BUILD(b, OP_NOT, has_dim(b, x)), agrees),
              "arrays are not conformable");
}

static void merge_dims(Builder *b, Parts *result, const Parts *const operands[2]) {
  const Parts *x = operands[0], *y = operands[1];
  for (Part part = PART_RANK; part < PART_LABELS; part++)
    result->of[part] = BUILD(b, OP_SELECT, has_dim(b, x), x->of[part], y->of[part]);
  for (int i = 0; i < 2; i++) {
    check_conforms(b, operands[i], result, PART_LENGTH);
    for (Part part = PART_RANK; part < PART_LABELS; part++)
      check_conforms(b, operands[i], result, part);
  }
}

// The labels come from the first operand that has the result's shape and any labels at all.
static void take_labels(Builder *b, Parts *result, const Parts *x, bool is_guessed) {
  Node *has_labels = const_bool(b->fn, false);
  for (Part part = PART_LABELS; part < PART_EXTRAS; part++)
    has_labels = BUILD(b, OP_OR, has_labels, build_differs(b, x->of[part], 0));
  Node *fits = BUILD(b, OP_AND, BUILD(b, OP_EQ, x->of[PART_RANK], result->of[PART_RANK]),
                     BUILD(b, OP_EQ, length_of(x), length_of(result)));
  Node *applies = BUILD(b, OP_AND, fits, has_labels);
  if (is_guessed) build_guess(b, applies, GUESS_USUAL);
  for (Part part = PART_LABELS; part < PART_EXTRAS; part++)
    result->of[part] =
        is_guessed ? x->of[part] : BUILD(b, OP_SELECT, applies, x->of[part], result->of[part]);
}

// Arithmetic keeps the other attributes. We follow them while they come from one operand.
static Node *merged_extras(Builder *b, const Parts *result, const Parts *x, const Parts *y) {
  Node *merged = const_int(b->fn, 0), *lost = const_int(b->fn, -1);
  for (int i = 0; i < 2; i++) {
    const Parts *each = i ? y : x;
    Node *extras = each->of[PART_EXTRAS];
    Node *is_sole = BUILD(b, OP_OR, build_equals(b, merged, 0), BUILD(b, OP_EQ, merged, extras));
    Node *is_kept = BUILD(b, OP_AND, is_sole, BUILD(b, OP_EQ, length_of(each), length_of(result)));
    merged = BUILD(b, OP_SELECT, build_equals(b, extras, 0), merged,
                   BUILD(b, OP_SELECT, is_kept, extras, lost));
  }
  return merged;
}

static void set_attributes(Builder *b, const Node *node, Parts *result,
                           const Parts *const operands[2]) {
  if (may_have_dim(result->type)) merge_dims(b, result, operands);
  if (wants_labels(node)) {
    // R's operators disagree on whether an empty result has the second operand's names.
    Node *has_only_second = BUILD(b, OP_AND, build_equals(b, operands[0]->of[PART_LABELS], 0),
                                  build_differs(b, operands[1]->of[PART_LABELS], 0));
    if (operands[0] != operands[1])
      build_check(b,
                  BUILD(b, OP_OR, build_differs(b, length_of(result), 0),
                        BUILD(b, OP_NOT, has_only_second)),
                  "an empty vector has names");
    take_labels(b, result, operands[1], false);
    take_labels(b, result, operands[0], takes_first_labels(b->fn, node));
  }
  if (!result->type.labelled || !(node->need & NEED_EXTRAS)) return;
  bool keeps_extras = result->type.kinds != KIND_LOGICAL || node->op == OP_R_AS_LOGICAL ||
                      (node->op == OP_R_NOT && operands[0]->type.kinds == KIND_LOGICAL);
  bool is_sign = node->op == OP_R_NEGATE || node->op == OP_R_PLUS;
  if (is_sign && operands[0]->type.kinds & KIND_LOGICAL)
    build_check(b, build_equals(b, operands[0]->of[PART_EXTRAS], 0),
                "a logical with attributes is given a sign");
  if (keeps_extras) result->of[PART_EXTRAS] = merged_extras(b, result, operands[0], operands[1]);
}

static bool accepts_null(const Node *node) {
  if (node->op == OP_R_MATH || node->op == OP_R_PMIN || node->op == OP_R_PMAX) return false;
  return node->op != OP_R_NEGATE && node->op != OP_R_PLUS && node->op != OP_R_ABS &&
         node->op != OP_R_NOT;
}

// `e` comes with all but the elements.
static Node *result_element(Elements e, const Parts *const operands[2], Node *k, Extent extent) {
  Builder *b = e.b;
  bool is_real = rep_of_element(*e.node->type) == REP_REAL ||
                 rep_of_element(operands[0]->type) == REP_REAL ||
                 rep_of_element(operands[1]->type) == REP_REAL;
  Node *values[2];
  for (int i = 0; i < 2; i++) {
    Node *at = extent.periods[i] ? BUILD(b, OP_MOD, k, extent.periods[i]) : k;
    values[i] = i && operands[0] == operands[1]
                    ? values[0]
                    : element(b, operands[i], at, is_real ? REP_REAL : REP_INT);
    e.truth[i] = truth_of(b, values[i], operands[i]->type);
  }
  e.x = values[0];
  e.y = values[1];
  e.any_na = is_real ? BUILD(b, OP_UNORDERED, e.x, e.y)
                     : BUILD(b, OP_OR, e.truth[0].is_na, e.truth[1].is_na);
  return operate(&e);
}

static Node *result_vector(Elements e, const Parts *const operands[2], Extent extent) {
  Builder *b = e.b;
  Fill fill = begin_fill(b, storage_of(*e.node->type), extent.length);
  e.b = &fill.body;
  if (!can_warn_later(e.node) || trusts(b->fn, b->site, GUESS_NO_WARNING))
    return end_fill(&fill, result_element(e, operands, fill.index, extent));
  Node *carry = build_carry(b->fn, owner_of(fill.index), const_int(b->fn, 0)), *warned = carry;
  e.warned = &warned;
  Node *vector = end_fill(&fill, result_element(e, operands, fill.index, extent));
  Node *warning = BUILD(b, OP_WARN, build_differs(b, close_carry(b->fn, carry, warned), 0));
  warning->text = e.node->op == OP_R_MATH ? "NaNs produced" : "NAs produced by integer overflow";
  return vector;
}

Parts *lower_elementwise(Builder *b, const Node *node) {
  Type type = *node->type;
  const Parts *x = parts_of(b, arg(node, 0)),
              *y = node->args.count == 2 ? parts_of(b, arg(node, 1)) : x;
  const Parts *const operands[2] = {x, y};
  for (int i = 0; i < 2 && !accepts_null(node); i++) check_not_null(b, operands[i]);
  Extent extent = extent_of_result(b, operands);
  Parts *result = new_parts(b, type, NULL, extent.length);
  if (has_several(type.kinds))
    result->of[PART_TAG] = promoted_tag(b, promoted_tag(b, const_int(b->fn, KIND_INTEGER), x), y);
  set_attributes(b, node, result, operands);
  Elements e = {.b = b, .node = node, .tag = result->of[PART_TAG]};
  result->of[PART_DATA] = is_scalar(type) ? result_element(e, operands, const_int(b->fn, 0), extent)
                                          : result_vector(e, operands, extent);
  return result;
}
