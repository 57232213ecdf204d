// Lowers making a list, and getting and setting its elements. The fields of a record are values of
// their own, so only a series has anything to do at run time.
#include "bytecode/describe.h"
#include "lower/series.h"
#include "lower/subscripts.h"

// A field's type may have widened since the list's was last seen, or the other way round.
static Parts *new_record(Builder *b, Type type, Parts *const *fields) {
  Parts *record = placeholder(b, type);
  for (int i = 0; i < type.field_count; i++)
    record->fields[i] = fit(b, fields[i], type.fields[i].type);
  return record;
}

Parts *lower_list(Builder *b, const Node *node) {
  Parts **fields = NEW(b->fn->arena, Parts *, node->type->field_count);
  for (int i = 0; i < node->type->field_count; i++) fields[i] = parts_of(b, arg(node, 2 * i + 1));
  return new_record(b, *node->type, fields);
}

Parts *lower_new_series(Builder *b, const Node *node) {
  return new_series(b, *node->type, count_from(b, parts_of(b, arg(node, 0))));
}

static Node *names_of(Builder *b, const Parts *list) {
  Type type = list->type;
  if (type.kinds & KIND_SERIES) return list->of[PART_LABELS];
  if (!has_names(type)) return const_int(b->fn, 0);
  Node *first = const_int(b->fn, b->fn->labels.count + 1);
  for (int i = 0; i < type.field_count; i++) constant_label(b->fn, type.fields[i].name);
  return first;
}

Node *measure_of_list(Builder *b, const Node *node, const Parts *list) {
  if (node->op == OP_R_RANK) return const_int(b->fn, 1);
  if (node->op == OP_R_LENGTH) {
    Node *length =
        list->type.kinds & KIND_SERIES ? length_of(list) : const_int(b->fn, list->type.field_count);
    return BUILD(b, OP_SELECT, build_equals(b, list->of[PART_TAG], KIND_NULL), const_int(b->fn, 0),
                 length);
  }
  check_not_null(b, list);
  if (node->op == OP_R_EXTENT) return list->of[PART_EXTENT];
  return asks_row_names(node) ? list->of[PART_LABELS] : names_of(b, list);
}

// Of the places that a value's parts are computed in, a node in the innermost.
static Node *innermost_part(const Parts *x, Node *innermost) {
  if (x->type.kinds == KIND_NULL) return innermost;
  for (Part part = 0; part < PART_COUNT; part++) {
    Node *node = resolve(x->of[part]);
    if (node->parent && (!innermost->parent || block_encloses(innermost->parent, node->parent)))
      innermost = node;
  }
  for (int i = 0; i < x->type.field_count; i++) innermost = innermost_part(x->fields[i], innermost);
  return innermost;
}

// An R list of a record's fields, if they are all inputs as they came. Or NULL.
static Node *list_of_inputs(Builder *b, const Parts *record) {
  if (record->object) return record->object;
  Node **fields = NEW(b->fn->arena, Node *, record->type.field_count);
  for (int i = 0; i < record->type.field_count; i++) {
    const Parts *field = record->fields[i];
    bool is_long_input = field->object && !is_scalar(field->type) && !field->object->parent->owner;
    if (!is_long_input && field->type.kinds != KIND_NULL) return NULL;
  }
  Builder top = outermost(b, const_int(b->fn, 0), const_int(b->fn, 0));
  for (int i = 0; i < record->type.field_count; i++) {
    const Parts *field = record->fields[i];
    fields[i] = field->object ? field->object : box(&top, placeholder(&top, field->type));
  }
  return box_record(&top, record->type, const_int(b->fn, KIND_LIST), fields);
}

// Inputs are read where they are. Other fields are copied, ahead of any loop that leaves them
// alone.
Parts *as_series(Builder *b, Parts *list) {
  if (list->type.kinds & KIND_SERIES) return list;
  Type type = type_as_series(b->fn->arena, list->type);
  bool may_be_viewed =
      (list->object || list->type.field_count) && can_be_packed(element_type(type));
  Node *object = may_be_viewed ? list_of_inputs(b, list) : NULL;
  Node *latest = object ? object : innermost_part(list, list->of[PART_TAG]);
  Builder ahead = outermost(b, latest, list->of[PART_TAG]);
  Parts *series = object ? take_apart(&ahead, object, type)
                         : pack_series(&ahead, type, list->fields, list->type.field_count);
  series->object = NULL;
  series->of[PART_TAG] = retagged(&ahead, list, KIND_LIST, KIND_SERIES);
  series->of[PART_LABELS] = names_of(&ahead, list);
  return series;
}

// From 0. Only an assignment may go past the end.
static Node *position_in(Builder *b, const Parts *series, const Parts *key, Guess bound) {
  if (key->type.text) return named_subscript(b, series, 0, 1, key->type).position;
  Node *number = only_element(b, key, REP_INT);
  const char *cause = "a subscript is out of bounds";
  build_check(b, BUILD(b, OP_LE, const_int(b->fn, 1), number), cause);
  if (!bound) build_check(b, BUILD(b, OP_LE, number, length_of(series)), cause);
  if (bound && trusts(b->fn, b->site, bound))
    build_guess(b, BUILD(b, OP_LE, number, length_of(series)), bound);
  return build_plus(b, number, -1);
}

static Parts *without_void(Builder *b, Parts *x, Type type) {
  Node *is_void = build_equals(b, x->of[PART_TAG], KIND_VOID);
  if (!(type.kinds & KIND_NULL)) build_guess(b, BUILD(b, OP_NOT, is_void), GUESS_USUAL);
  Node *tag =
      has_several(type.kinds) ? retagged(b, x, KIND_VOID, KIND_NULL) : const_int(b->fn, type.kinds);
  x = coerce(b, x, type);
  x->of[PART_TAG] = tag;
  if (!(type.kinds & KIND_NULL) || !type.shapes) return x;
  x->of[PART_LENGTH] = BUILD(b, OP_SELECT, is_void, const_int(b->fn, 0), length_of(x));
  x->of[PART_RANK] = BUILD(b, OP_SELECT, is_void, const_int(b->fn, 1), x->of[PART_RANK]);
  return x;
}

Parts *lower_field(Builder *b, const Node *node) {
  Parts *list = parts_of(b, arg(node, 0)), *key = parts_of(b, arg(node, node->args.count - 1));
  Parts *null = placeholder(b, type_of(KIND_NULL, SHAPE_VECTOR));
  if (list->type.kinds == KIND_NULL) return fit(b, null, *node->type);
  check_not_null(b, list);
  int at = selected_field(list->type, key->type);
  if (at >= 0) return fit(b, list->fields[at], *node->type);
  if (key->type.text && list->type.kinds & KIND_LIST) return fit(b, null, *node->type);
  const Parts *series = as_series(b, list);
  Parts *x = series_get(b, series, position_in(b, series, key, GUESS_NONE));
  return x->type.kinds & KIND_VOID ? without_void(b, x, *node->type) : fit(b, x, *node->type);
}

static Parts *set_in_record(Builder *b, const Parts *old, Type type, Type key, Parts *value) {
  Parts **fields = NEW(b->fn->arena, Parts *, type.field_count);
  for (int i = 0; i < old->type.field_count; i++) fields[i] = old->fields[i];
  fields[selected_field(type, key)] = value;
  return new_record(b, type, fields);
}

Parts *lower_set_field(Builder *b, const Node *node) {
  bool is_bracketed = node->op == OP_R_ASSIGN;
  Parts *list = parts_of(b, arg(node, 0)), *key = parts_of(b, arg(node, 1 + is_bracketed)),
        *value = parts_of(b, arg(node, 2 - is_bracketed));
  check_not_null(b, list);
  if (node->op != OP_R_PUT) check_not_null(b, value);
  if (node->type->kinds == KIND_LIST) return set_in_record(b, list, *node->type, key->type, value);
  Parts *series = coerce(b, list, *node->type);
  series->of[PART_TAG] = const_int(b->fn, KIND_SERIES);
  Node *position = position_in(b, series, key, is_bracketed ? GUESS_WITHIN : GUESS_NONE);
  if (is_bracketed && !trusts(b->fn, b->site, GUESS_WITHIN)) {
    Node *length = BUILD(b, OP_MAX, length_of(series), build_plus(b, position, 1));
    check_length(b, length);
    build_check(b,
                BUILD(b, OP_OR, build_equals(b, series->of[PART_LABELS], 0),
                      BUILD(b, OP_EQ, length, length_of(series))),
                "a list with names grows");
    series_grow(b, series, length);
  }
  series_put(b, series, position, value);
  return series;
}
