// Typing rules for lengths, dimensions and labels. What a type already says is answered with a
// constant, so that the vocabulary's branches on it cost nothing.
#include "infer/typing.h"

RULE(is_instance) { return gives_logical(is_instance(operand(node, 0))); }

RULE(is_same) {
  return operand(node, 0).kinds == KIND_OPAQUE
             ? gives(type_of(KIND_LOGICAL, SHAPE_SCALAR))
             : refuses_finally("a variable does not always hold an environment");
}

RULE(is_table) {
  Type x = operand(node, 0);
  if (is_instance(x) || x.kinds & KIND_OPAQUE)
    return refuses_finally("the class of a list is asked for");
  return is_table(x) && x.kinds & KIND_NULL ? gives(type_of(KIND_LOGICAL, SHAPE_SCALAR))
                                            : gives_logical(is_table(x));
}

RULE(measure) {
  Type x = operand(node, 0);
  if (x.kinds & KINDS_LISTS) return measure_list(node);
  if (node->op == OP_R_EXTRAS && x.variety == VARIETY_DISTANCES)
    return gives(type_of(KIND_INTEGER, SHAPE_SCALAR));
  if (!is_only(x.kinds, KINDS_ATOMIC | KIND_STRING | KIND_FACTOR | KIND_TIME)) return not_numbers;
  if (node->op == OP_R_LABELS && x.kinds == KIND_FACTOR) return gives_integer(0);
  if (node->op == OP_R_LENGTH && is_scalar(x)) return gives_integer(1);
  if ((node->op == OP_R_LABELS || node->op == OP_R_EXTRAS) && !x.labelled) return gives_integer(0);
  if (node->op == OP_R_RANK && !may_have_dim(x)) return gives_integer(1);
  if (node->op == OP_R_RANK && !has_several(x.shapes))
    return gives_integer(__builtin_ctz(x.shapes));
  return gives(type_of(KIND_INTEGER, SHAPE_SCALAR));
}

RULE(place) {
  Type x = operand(node, 0);
  if (is_instance(x) || may_lack_columns(x) || !is_only(x.kinds, KINDS_ATOMIC | KINDS_LISTS))
    return refuses_finally("`with()` is given something other than numbers or a plain list");
  if (x.kinds & KIND_LIST) return gives_integer(type_field(x, operand(node, 1).text) + 1);
  return x.labelled ? gives(type_of(KIND_INTEGER, SHAPE_SCALAR)) : gives_integer(0);
}

static Typing with_attributes(const Node *node, Shapes shapes, bool labelled) {
  Type type = operand(node, 0);
  type.shapes = shapes;
  type.labelled = labelled;
  type.constant &= is_scalar(type) && !labelled;
  return takes_numbers(node, 0) ? gives(type) : not_numbers;
}

static Shapes flat_shapes(Type x) {
  return (x.shapes & SHAPE_SCALAR) | (is_scalar(x) ? 0 : SHAPE_VECTOR);
}

RULE(scalar) {
  Typing result = with_attributes(node, SHAPE_SCALAR, false);
  result.type.kinds = numeric_kinds(result.type.kinds);
  return result;
}

RULE(reshape) {
  int rank = node->args.count - 1;
  return with_attributes(node, rank ? 1U << rank : flat_shapes(operand(node, 0)), false);
}

RULE(relabel) {
  Type x = operand(node, 0), handle = operand(node, 2);
  if (x.kinds == KIND_SERIES && !is_table(x)) {
    x.labelled |= !handle.constant || handle.value != 0;
    return gives(x);
  }
  return with_attributes(node, x.shapes, x.labelled || !handle.constant || handle.value != 0);
}

RULE(obscure) { return with_attributes(node, operand(node, 0).shapes, true); }

RULE(listed) {
  const Type x = operand(node, 0), is_plain = operand(node, 1);
  return with_attributes(node, x.shapes, x.labelled || !is_plain.constant || is_plain.value != 1);
}

RULE(made_labels) { return gives(type_of(KIND_INTEGER, SHAPE_SCALAR)); }

// Only numbers are held by rows. The methods for the rest call t().
RULE(flip) {
  Typing result = with_attributes(node, operand(node, 0).shapes, operand(node, 0).labelled);
  result.type.by_rows = node->op == OP_R_TO_ROWS;
  return result;
}

RULE(like) {
  Type x = operand(node, 0), model = operand(node, 1);
  return with_attributes(node, flat_shapes(x) | (model.shapes & ~(Shapes)SHAPES_FLAT),
                         model.labelled);
}
