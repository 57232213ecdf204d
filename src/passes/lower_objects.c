// Lowers what concerns a value as a whole: taking inputs apart, putting outputs together, lists
// and attributes.
#include "infer/rules.h"
#include "passes/lower.h"

static Parts *take_apart(Builder *b, Node *object, Type type) {
  Parts *x = placeholder(b, type);
  x->object = object;
  for (int i = 0; i < type.field_count; i++)
    x->fields[i] =
        take_apart(b, BUILD(b, OP_ELEMENT, object, const_int(b->fn, i)), type.fields[i].type);
  if (!(type.kinds & KINDS_NUMERIC)) return x;
  x->of[PART_DATA] =
      build_part(b, object, PART_DATA, is_scalar(type) ? rep_of_element(type) : storage_of(type));
  if (!is_scalar(type)) x->of[PART_LENGTH] = build_part(b, object, PART_LENGTH, REP_INT);
  int rank = (int)x->of[PART_RANK]->value.integer;
  for (int d = 0; d < rank; d++) {
    if (rank > 1) x->of[PART_EXTENT + d] = build_part(b, object, PART_EXTENT + d, REP_INT);
    if (type.labelled) x->of[PART_LABELS + d] = build_part(b, object, PART_LABELS + d, REP_INT);
  }
  if (type.labelled) x->of[PART_EXTRAS] = build_part(b, object, PART_EXTRAS, REP_INT);
  return x;
}

Parts *lower_input(Builder *b, const Node *node) {
  if (node->type->kinds == KIND_UNSET) return NULL;
  return take_apart(b, (Node *)node, *node->type);
}

static Node *box(Builder *b, const Parts *x) {
  Func *fn = b->fn;
  Node *object = x->type.text ? const_r(fn, type_string(x->type.text)) : x->object;
  if (object) return BUILD(b, OP_BOX, x->of[PART_TAG], object);
  Nodes operands = {0};
  if (x->type.kinds & KIND_LIST) {
    PUSH(fn->arena, operands, x->of[PART_TAG]);
    for (int i = 0; i < x->type.field_count; i++) {
      PUSH(fn->arena, operands, const_r(fn, type_string(x->type.fields[i].name)));
      PUSH(fn->arena, operands, box(b, x->fields[i]));
    }
  } else {
    build_check(b, BUILD(b, OP_LE, const_int(fn, 0), x->of[PART_EXTRAS]),
                "attributes from two values are merged");
    for (Part part = 0; part < PART_COUNT; part++) PUSH(fn->arena, operands, x->of[part]);
  }
  Node *boxed = build_bare(b, x->type.kinds & KIND_LIST ? OP_BOX_LIST : OP_BOX, REP_R);
  boxed->args = operands;
  return boxed;
}

void lower_output(Builder *b, const Node *output) {
  Node *boxed = box(b, parts_of(b, arg(output, 0)));
  build_op(b, OP_OUTPUT, output->which, (Node *const[]){boxed, NULL})->text = output->text;
}

// A field's type may have widened since the list's was last seen, or the other way round.
static Parts *fit(Builder *b, Parts *x, Type type) {
  return type_equal(x->type, type) ? x : coerce(b, x, type);
}

Parts *lower_list(Builder *b, const Node *node) {
  Parts *list = placeholder(b, *node->type);
  for (int i = 0; i < node->type->field_count; i++)
    list->fields[i] = fit(b, parts_of(b, arg(node, 2 * i + 1)), node->type->fields[i].type);
  return list;
}

Parts *lower_field(Builder *b, const Node *node) {
  const Parts *list = parts_of(b, arg(node, 0));
  return fit(b, list->fields[selected_field(list->type, *arg(node, node->args.count - 1)->type)],
             *node->type);
}

Parts *lower_set_field(Builder *b, const Node *node) {
  Parts *old = parts_of(b, arg(node, 0)), *list = placeholder(b, *node->type);
  int at = type_field(*node->type, arg(node, 1)->type->text);
  for (int i = 0; i < node->type->field_count; i++)
    list->fields[i] =
        fit(b, i == at ? parts_of(b, arg(node, 2)) : old->fields[i], node->type->fields[i].type);
  return list;
}

Node *label_at(Builder *b, Node *handle, Node *k) {
  return BUILD(b, OP_SELECT, build_equals(b, handle, 0), const_int(b->fn, 0),
               BUILD(b, OP_ADD, handle, k));
}

// The vocabulary names a dimension by a constant, from 1.
static int dimension_of(const Node *node, int operand) {
  return (int)arg(node, operand)->type->value - 1;
}

static Node *count_rows(Builder *b, const Parts *table) {
  build_check(b, const_bool(b->fn, table->object), "which data frame is used depends on the path");
  return table->object ? build_part(b, table->object, PART_EXTENT, REP_INT) : const_int(b->fn, 0);
}

static Node *measure(Builder *b, const Node *node, Parts *x) {
  switch (node->op) {
  case OP_R_LENGTH:
    return x->type.kinds == KIND_LIST ? const_int(b->fn, x->type.field_count) : length_of(x);
  case OP_R_RANK: return x->of[PART_RANK];
  case OP_R_EXTENT:
    return is_table(x->type) ? count_rows(b, x) : x->of[PART_EXTENT + dimension_of(node, 1)];
  case OP_R_LABELS: return x->of[PART_LABELS + dimension_of(node, 1)];
  default:
    return BUILD(b, OP_NEW_LABELS, coerce(b, x, type_of(KIND_INTEGER, SHAPE_VECTOR))->of[PART_DATA],
                 length_of(x));
  }
}

Parts *lower_measure(Builder *b, const Node *node) {
  return new_parts(b, *node->type, measure(b, node, parts_of(b, arg(node, 0))), NULL);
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

Parts *lower_attributes(Builder *b, const Node *node) {
  Parts *x = parts_of(b, arg(node, 0));
  if (node->op == OP_R_SCALAR) only_element(b, x, rep_of_element(x->type));
  x = coerce(b, x, *node->type);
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
