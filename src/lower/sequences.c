// Lowers a:b and seq_len().
#include "lower/lower.h"

#include <float.h>

// first, first + step, ...
static Parts *progression(Builder *b, Type type, Node *first, Node *step, Node *count) {
  check_length(b, count);
  Fill fill = begin_fill(b, storage_of(type), count);
  if (first->rep == REP_INT) mark_overhead(fill); // R keeps it compact
  Node *offset = BUILD(&fill.body, OP_MUL, fill.index, step);
  if (first->rep == REP_REAL) offset = BUILD(&fill.body, OP_TO_REAL, offset);
  Parts *result =
      new_parts(b, type, end_fill(&fill, BUILD(&fill.body, OP_ADD, first, offset)), count);
  if (first->rep == REP_INT && is_int(step, 1)) result->counts_from = first;
  return result;
}

Parts *lower_count_to(Builder *b, const Node *node) {
  Node *one = const_int(b->fn, 1);
  return progression(b, *node->type, one, one, count_from(b, parts_of(b, arg(node, 0))));
}

// An end of a:b that is guessed to be a whole number.
static Node *whole_end(Builder *b, const Parts *end, Guess guess) {
  Node *value = only_element(b, end, rep_of_element(end->type));
  if (value->rep == REP_REAL)
    build_guess(b, BUILD(b, OP_IS_WHOLE, value), guess);
  else
    build_check(b, BUILD(b, OP_NOT, truth_of(b, value, end->type).is_na), "an end of `:` is NA");
  return element(b, end, const_int(b->fn, 0), REP_INT);
}

static Node *step_between(Builder *b, Node *from, Node *to) {
  return BUILD(b, OP_SELECT, BUILD(b, OP_LE, from, to), const_int(b->fn, 1), const_int(b->fn, -1));
}

// n:1 counts down. Whatever else is not known beforehand is guessed to count up.
static Parts *whole_colon(Builder *b, Type type, Node *from, Node *to) {
  Node *step = step_between(b, from, to);
  bool is_guessed = !is_const(step) && trusts(b->fn, b->site, GUESS_DIRECTION);
  if (is_guessed) step = const_int(b->fn, is_const(to) && to->value.integer <= 2 ? -1 : 1);
  Node *span = is_int(step, -1) ? BUILD(b, OP_SUB, from, to)
                                : BUILD(b, OP_MUL, BUILD(b, OP_SUB, to, from), step);
  Node *count = build_plus(b, span, 1);
  if (is_guessed) build_guess(b, BUILD(b, OP_LT, const_int(b->fn, 0), count), GUESS_DIRECTION);
  return progression(b, type, from, step, count);
}

static Parts *fractional_colon(Builder *b, Type type, const Parts *start, const Parts *end) {
  Node *from = only_element(b, start, REP_REAL), *to = only_element(b, end, REP_REAL);
  Node *limit = const_real(b->fn, INT_MAX - 1);
  build_check(b,
              BUILD(b, OP_AND, BUILD(b, OP_LT, BUILD_MATH(b, MATH_ABS, from), limit),
                    BUILD(b, OP_LT, BUILD_MATH(b, MATH_ABS, to), limit)),
              "an end of `:` is NA or very large");
  Node *span =
      BUILD(b, OP_ADD, BUILD_MATH(b, MATH_ABS, BUILD(b, OP_SUB, to, from)), const_real(b->fn, 1));
  Node *count = BUILD(b, OP_TO_INDEX, BUILD(b, OP_ADD, span, const_real(b->fn, FLT_EPSILON)));
  Node *step = step_between(b, from, to);
  if (!is_const(step) && trusts(b->fn, b->site, GUESS_DIRECTION)) {
    build_guess(b, build_equals(b, step, 1), GUESS_DIRECTION);
    step = const_int(b->fn, 1);
  }
  if (type.kinds == KIND_INTEGER)
    return progression(b, type, whole_end(b, start, GUESS_WHOLE_START), step, count);
  Parts *result = progression(b, type, from, step, count);
  result->of[PART_TAG] = BUILD(b, OP_SELECT, BUILD(b, OP_IS_WHOLE, from),
                               const_int(b->fn, KIND_INTEGER), const_int(b->fn, KIND_DOUBLE));
  return result;
}

Parts *lower_colon(Builder *b, const Node *node) {
  const Parts *start = parts_of(b, arg(node, 0)), *end = parts_of(b, arg(node, 1));
  if (node->type->kinds != KIND_INTEGER || !trusts(b->fn, b->site, GUESS_WHOLE))
    return fractional_colon(b, *node->type, start, end);
  Node *from = whole_end(b, start, GUESS_WHOLE_START);
  return whole_colon(b, *node->type, from, whole_end(b, end, GUESS_WHOLE));
}
