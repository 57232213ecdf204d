// Takes inputs apart into machine values, and puts outputs together.
#include "ir/sizes.h"
#include "lower/series.h"

static Parts *take_odd_apart(Builder *b, Node *object, Type type) {
  Parts *x = placeholder(b, type), *numbers = take_apart(b, object, type.fields[ODD_NUMBERS].type);
  numbers->object = NULL;
  numbers->of[PART_EXTRAS] = const_int(b->fn, 0);
  x->fields[ODD_NUMBERS] = numbers;
  x->fields[ODD_IS_LINE]->of[PART_DATA] =
      const_int(b->fn, (int64_t)type.fields[ODD_IS_LINE].type.value);
  x->of[PART_EXTRAS] = BUILD(b, OP_HANDLE, object);
  x->object = object;
  return x;
}

static Parts *take_field(Builder *b, Node *object, Type type, int i) {
  if (type.kinds == KIND_SERIES) return take_columns(b, object, element_type(type));
  Node *field = type.kinds == KIND_COMPLEX ? BUILD(b, OP_IMAGINARY_PARTS, object)
                                           : BUILD(b, OP_ELEMENT, object, const_int(b->fn, i));
  return take_apart(b, field, type.fields[i].type);
}

Parts *take_apart(Builder *b, Node *object, Type type) {
  if (type.kinds == KIND_ODD) return take_odd_apart(b, object, type);
  Parts *x = placeholder(b, type);
  x->object = has(object, VIEWS) ? NULL : object;
  for (int i = 0; i < type.field_count - is_instance(type); i++)
    x->fields[i] = take_field(b, object, type, i);
  if (type.kinds == KIND_OPAQUE) x->of[PART_EXTRAS] = BUILD(b, OP_HANDLE, object);
  if (type.kinds == KIND_NULL || type.kinds == KIND_OPAQUE) return x;
  for (Part part = PART_LENGTH; part < PART_COUNT; part++)
    if (can_vary(type, NEED_ALL, part))
      x->of[part] = fixed_or_not(b, build_part(b, object, part, REP_INT));
  if (!type.shapes) return x;
  if (may_have_dim(type) && is_const(x->of[PART_RANK])) // once here, rather than at each subscript
    check_cells(b, x, (int)x->of[PART_RANK]->value.integer);
  if (type.kinds == KIND_TEXT) x->as_labels = BUILD(b, OP_HANDLE, object);
  if (type.kinds & (KIND_COMPLEX | KIND_TEXT))
    object = BUILD(b, type.kinds & KIND_TEXT ? OP_CODES : OP_REAL_PARTS, object);
  x->of[PART_DATA] =
      build_part(b, object, PART_DATA, is_scalar(type) ? rep_of_element(type) : storage_of(type));
  if (!type.may_be_na) x->of[PART_DATA]->range.low = -INT_MAX;
  x->of[PART_DATA] = fixed_or_not(b, x->of[PART_DATA]);
  return x;
}

static void check_dimnames(Builder *b, const Parts *x) {
  Node *check = build_check(b, BUILD(b, OP_LE, const_int(b->fn, 0), x->of[PART_EXTRAS]),
                            "a matrix is kept whose dimnames are all NULL");
  if (check) check->flags = FLAG_UNSUPPORTED;
}

Parts *lower_input(Builder *b, const Node *node) {
  if (node->type->kinds == KIND_UNSET) return NULL;
  Parts *x = take_apart(b, (Node *)node, *node->type);
  if (node->need & NEED_DIMNAMES && may_have_dim(*node->type) && node->type->kinds != KIND_ODD)
    check_dimnames(b, x);
  if (node->type->columns) // which tells `simplify` the width
    build_check(b, build_equals(b, x->of[PART_EXTENT + 1], node->type->columns),
                "a matrix has changed its width");
  return x;
}

Node *box_record(Builder *b, Type type, Node *tag, Node *const *fields) {
  Node *boxed = build_bare(b, OP_BOX_LIST, REP_R);
  add_arg(b->fn, boxed, tag);
  for (int i = 0; i < type.field_count; i++) {
    add_arg(b->fn, boxed, const_r(b->fn, type_string(type.fields[i].name)));
    add_arg(b->fn, boxed, fields[i]);
  }
  return boxed;
}

static Node *box_fields(Builder *b, const Parts *x) {
  Node **fields = NEW(b->fn->arena, Node *, x->type.field_count);
  for (int i = 0; i < x->type.field_count; i++) fields[i] = box(b, x->fields[i]);
  return box_record(b, x->type, x->of[PART_TAG], fields);
}

static Node *box_vector(Builder *b, const Parts *x) {
  Node *boxed = build_bare(b, OP_BOX, REP_R);
  for (Part part = 0; part < PART_COUNT; part++) add_arg(b->fn, boxed, x->of[part]);
  if (!(x->type.kinds & KIND_COMPLEX)) return boxed;
  Parts *imaginary = copy_parts(b, x->fields[0], x->fields[0]->type);
  imaginary->of[PART_LENGTH] = length_of(x);
  return BUILD(b, OP_BOX_PAIR, boxed, box(b, imaginary));
}

static void check_attributes_are_known(Builder *b, const Parts *x) {
  const char *cause = is_table(x->type) ? "some rows of a data frame are kept"
                      : x->type.kinds & KIND_OPAQUE
                          ? "a list with a class is kept"
                          : "a value is kept whose attributes are not known";
  Node *is_absent = BUILD(b, OP_LE, x->of[PART_TAG], const_int(b->fn, KIND_NULL));
  Node *check = build_check(
      b, BUILD(b, OP_OR, is_absent, BUILD(b, OP_LE, const_int(b->fn, 0), x->of[PART_EXTRAS])),
      cause);
  if (check) check->flags = FLAG_UNSUPPORTED;
}

Node *box(Builder *b, const Parts *x) {
  Node *tag = x->of[PART_TAG], *extras = x->of[PART_EXTRAS], *zero = const_int(b->fn, 0);
  Node *object = x->type.text ? string_object(b->fn, x->type) : x->object;
  if (object) return BUILD(b, OP_BOX, tag, object);
  check_attributes_are_known(b, x);
  if (x->type.kinds & KIND_SERIES)
    return BUILD(b, OP_BOX_WHOLE, tag, box_columns(b, x->fields[0], length_of(x)),
                 x->of[PART_LABELS], is_table(x->type) ? extras : zero);
  if (x->type.kinds & KIND_ODD)
    return BUILD(b, OP_BOX_WHOLE, tag, box(b, x->fields[ODD_NUMBERS]), zero, extras);
  if (!(x->type.kinds & (KIND_LIST | KIND_OPAQUE))) return box_vector(b, x);
  Node *record = box_fields(b, x);
  return x->type.labelled ? BUILD(b, OP_BOX_WHOLE, tag, record, x->of[PART_EXTENT], extras)
                          : record;
}

void lower_output(Builder *b, const Node *output) {
  const Parts *x = parts_of(b, arg(output, 0));
  bool is_range = x->counts_from && x->type.kinds == KIND_INTEGER && output->text;
  Node *boxed = is_range ? BUILD(b, OP_BOX_RANGE, x->counts_from, length_of(x)) : box(b, x);
  build_op(b, OP_OUTPUT, output->which, (Node *const[]){boxed, NULL})->text = output->text;
}
