// Lowers the operations that make a vector from scratch: a:b, seq_len() and c().
#include "passes/lower.h"

#include <float.h>

// first, first + step, ...
static Parts *progression(Builder *b, Type type, Node *first, Node *step, Node *count) {
  check_length(b, count);
  Fill fill = begin_fill(b, storage_of(type), count);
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

// c()

typedef LIST_OF(Parts *) Pieces;

// As a choice among the values, so that it fuses like any other vector.
static Node *join_scalars(Builder *b, const Pieces *pieces, Rep storage) {
  Nodes values = {0};
  for (int i = 0; i < pieces->count; i++)
    PUSH(b->fn->arena, values, only_element(b, pieces->at[i], element_rep(storage)));
  Fill fill = begin_fill(b, storage, const_int(b->fn, values.count));
  Node *value = values.at[values.count - 1];
  for (int i = values.count - 2; i >= 0; i--)
    value =
        BUILD(&fill.body, OP_SELECT, build_equals(&fill.body, fill.index, i), values.at[i], value);
  return end_fill(&fill, value);
}

static Node *put_piece(Builder *b, Node *array, Node *at, const Parts *piece) {
  Rep rep = element_rep(array->rep);
  if (is_scalar(piece->type)) return BUILD(b, OP_STORE, array, at, only_element(b, piece, rep));
  Fill loop = begin_update(b, array, length_of(piece));
  Node *value = element(&loop.body, piece, loop.index, rep),
       *position = BUILD(&loop.body, OP_ADD, loop.index, at);
  return close_carry(b->fn, loop.carry, BUILD(&loop.body, OP_STORE, loop.carry, position, value));
}

// The first piece is extended, so that `x <- c(x, v)` can happen in place.
static Node *join_pieces(Builder *b, const Pieces *pieces, Type type, Node *length) {
  enum { MAX_CHOICES = 16 };
  bool all_scalar = pieces->count <= MAX_CHOICES;
  for (int i = 0; i < pieces->count; i++) all_scalar &= is_scalar(pieces->at[i]->type);
  if (all_scalar) return join_scalars(b, pieces, storage_of(type));
  bool extends =
      !is_scalar(pieces->at[0]->type) && storage_of(pieces->at[0]->type) == storage_of(type);
  Node *array = extends ? BUILD(b, OP_RESIZE, pieces->at[0]->of[PART_DATA], length)
                        : build_allocate(b, storage_of(type), length);
  Node *at = const_int(b->fn, 0);
  for (int i = 0; i < pieces->count; i++) {
    if (i > 0 || !extends) array = put_piece(b, array, at, pieces->at[i]);
    at = BUILD(b, OP_ADD, at, length_of(pieces->at[i]));
  }
  return array;
}

// The handle of each of a piece's names. R would paste a given name to those.
static Parts *label_piece(Builder *b, const Parts *piece, const char *name, Node **has_names) {
  Type type = type_of(KIND_INTEGER, is_scalar(piece->type) ? SHAPE_SCALAR : SHAPE_VECTOR);
  Node *handle = BUILD(b, OP_SELECT, build_equals(b, piece->of[PART_RANK], 1),
                       piece->of[PART_LABELS], const_int(b->fn, 0));
  if (*name) {
    build_check(b,
                BUILD(b, OP_AND, build_equals(b, handle, 0), build_equals(b, length_of(piece), 1)),
                "`c()` makes up new names");
    handle = constant_label(b->fn, name);
  }
  *has_names = BUILD(b, OP_OR, *has_names, build_differs(b, handle, 0));
  if (is_scalar(type)) return new_parts(b, type, handle, NULL);
  Fill fill = begin_fill(b, REP_INTS, length_of(piece));
  return new_parts(b, type, end_fill(&fill, label_at(&fill.body, handle, fill.index)),
                   length_of(piece));
}

static Node *joined_labels(Builder *b, const Node *node, const Pieces *pieces, Node *length) {
  bool is_constant = true;
  for (int i = 0; i < pieces->count; i++) {
    Type type = pieces->at[i]->type;
    is_constant &= is_scalar(type) && !type.labelled;
  }
  Node *has_names = const_bool(b->fn, false), *first = const_int(b->fn, b->fn->labels.count + 1);
  Pieces labels = {0};
  for (int i = 0; i < pieces->count; i++) {
    const char *name = arg(node, 2 * i)->type->text;
    if (is_constant && !*name)
      constant_label(b->fn, name);
    else
      PUSH(b->fn->arena, labels, label_piece(b, pieces->at[i], name, &has_names));
  }
  if (is_constant) return first;
  if (is_scalar(*node->type)) return labels.at[0]->of[PART_DATA];
  Node *handle =
      BUILD(b, OP_NEW_LABELS, join_pieces(b, &labels, type_of(KIND_INTEGER, SHAPE_VECTOR), length),
            length);
  return BUILD(b, OP_SELECT, BUILD(b, OP_AND, has_names, build_differs(b, length, 0)), handle,
               const_int(b->fn, 0));
}

Parts *lower_combine(Builder *b, const Node *node) {
  Type type = *node->type;
  if (!node->args.count) return placeholder(b, type);
  Pieces pieces = {0};
  Node *length = const_int(b->fn, 0), *tag = const_int(b->fn, KIND_NULL);
  for (int i = 1; i < node->args.count; i += 2) {
    Parts *piece = parts_of(b, arg(node, i));
    PUSH(b->fn->arena, pieces, piece);
    length = BUILD(b, OP_ADD, length, length_of(piece));
    tag = promoted_tag(b, tag, piece);
  }
  check_length(b, length);
  Node *data = is_scalar(type) ? only_element(b, pieces.at[0], rep_of_element(type))
                               : join_pieces(b, &pieces, type, length);
  Parts *result = new_parts(b, type, data, length);
  if (has_several(type.kinds)) result->of[PART_TAG] = tag;
  if (wants_labels(node)) result->of[PART_LABELS] = joined_labels(b, node, &pieces, length);
  return result;
}
