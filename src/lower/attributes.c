// Lowers asking for a vector's length and attributes, and giving it others.
#include "lower/lower.h"

Node *constant_label(Func *fn, const char *name) {
  PUSH(fn->arena, fn->labels, name);
  return const_int(fn, fn->labels.count);
}

Node *label_at(Builder *b, Node *handle, Node *k) {
  return BUILD(b, OP_SELECT, build_equals(b, handle, 0), const_int(b->fn, 0),
               BUILD(b, OP_ADD, handle, k));
}

// The vocabulary names a dimension by a constant, from 1.
static int dimension_of(const Node *node, int operand) {
  return (int)arg(node, operand)->type->value - 1;
}

static Node *measure(Builder *b, const Node *node, Parts *x) {
  if (x->type.kinds & KINDS_LISTS) return measure_of_list(b, node, x);
  switch (node->op) {
  case OP_R_LENGTH: return length_of(x);
  case OP_R_RANK: return x->of[PART_RANK];
  case OP_R_EXTRAS: return x->of[PART_EXTRAS];
  case OP_R_EXTENT: return x->of[PART_EXTENT + dimension_of(node, 1)];
  case OP_R_LABELS: return x->of[PART_LABELS + dimension_of(node, 1)];
  default:
    return BUILD(b, OP_NEW_LABELS, coerce(b, x, type_of(KIND_INTEGER, SHAPE_VECTOR))->of[PART_DATA],
                 length_of(x));
  }
}

Parts *lower_measure(Builder *b, const Node *node) {
  return new_parts(b, *node->type, measure(b, node, parts_of(b, arg(node, 0))), NULL);
}

Parts *lower_place(Builder *b, const Node *node) {
  const Parts *x = parts_of(b, arg(node, 0));
  Node *name = string_object(b->fn, *arg(node, 1)->type);
  return new_parts(b, *node->type, BUILD(b, OP_FIND_LABEL, x->of[PART_LABELS], length_of(x), name),
                   NULL);
}

static void set_extents(Builder *b, Parts *result, const Node *node) {
  Node *length = const_int(b->fn, 1);
  for (int d = 0; d < node->args.count - 1; d++) {
    result->of[PART_EXTENT + d] = count_from(b, parts_of(b, arg(node, d + 1)));
    length = BUILD(b, OP_MUL, length, result->of[PART_EXTENT + d]);
    check_length(b, length);
  }
  build_check(b, BUILD(b, OP_EQ, length, length_of(result)), "dimensions do not match a length");
}

// As mostattributes() does: nothing is taken from a model of another length.
static void copy_attributes(Builder *b, Parts *result, const Parts *model) {
  Node *fits = BUILD(b, OP_EQ, length_of(result), length_of(model));
  for (Part part = PART_RANK; part < PART_EXTRAS; part++)
    result->of[part] =
        BUILD(b, OP_SELECT, fits, model->of[part], const_int(b->fn, part == PART_RANK));
  result->of[PART_EXTRAS] = model->of[PART_EXTRAS];
}

static void check_is_known(Builder *b, const Node *node, const char *cause) {
  Node *condition = only_element(b, parts_of(b, arg(node, 1)), REP_INT);
  Node *check = build_check(b, build_equals(b, condition, 1), cause);
  if (check) check->flags = FLAG_UNSUPPORTED;
}

Parts *lower_attributes(Builder *b, const Node *node) {
  Parts *x = parts_of(b, arg(node, 0));
  if (node->op == OP_R_SCALAR) only_element(b, x, rep_of_element(x->type));
  x = coerce(b, x, *node->type);
  if (node->op == OP_R_NAMED_IF && node->need & (NEED_LABELS | NEED_EXTRAS))
    check_is_known(b, node, "names are used that R would make up");
  if (node->op == OP_R_LISTED && node->need & NEED_DIMNAMES)
    check_is_known(b, node, "a matrix is kept whose dimnames are all NULL");
  if (node->op == OP_R_NAMED_IF || node->op == OP_R_LISTED) return x;
  if (node->op == OP_R_OBSCURE) {
    x->of[PART_EXTRAS] = const_int(b->fn, -1);
    return x;
  }
  if (node->op == OP_R_RELABEL) {
    x->of[PART_LABELS + dimension_of(node, 1)] =
        only_element(b, parts_of(b, arg(node, 2)), REP_INT);
    return x;
  }
  Parts *result =
      new_parts(b, *node->type, x->of[PART_DATA], is_scalar(*node->type) ? NULL : length_of(x));
  result->of[PART_TAG] = x->of[PART_TAG];
  if (node->op == OP_R_LIKE) copy_attributes(b, result, parts_of(b, arg(node, 1)));
  if (node->op == OP_R_RESHAPE && node->args.count > 1) set_extents(b, result, node);
  return result;
}

// A matrix by rows has the same data as its transpose by columns. Anything else is left as it is.
Parts *lower_flip(Builder *b, const Node *node) {
  Type held = *node->type;
  held.by_rows = !held.by_rows;
  const Parts *x = coerce(b, parts_as_held(b, arg(node, 0)), held);
  Parts *result = copy_parts(b, x, *node->type);
  Node *is_matrix = build_equals(b, x->of[PART_RANK], 2);
  for (Part first = PART_EXTENT; first < PART_EXTRAS; first += MAX_RANK)
    for (int d = 0; d < 2; d++)
      result->of[first + d] = BUILD(b, OP_SELECT, is_matrix, x->of[first + !d], x->of[first + d]);
  return result;
}
