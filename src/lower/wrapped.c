// Lowers putting numbers in a wrapping and taking them out. Little but the tag changes.
#include "lower/lower.h"

static Parts *rewrapped(Builder *b, const Parts *x, Type type, Node *tag) {
  Parts *result = copy_parts(b, x, type);
  result->of[PART_TAG] = tag;
  return result;
}

static Type held_as(Kind kind, Type type) { return type_of(kind, type.shapes); }

// NULL is the one kind that a wrapping leaves as it is.
static Node *unless_null(Builder *b, const Parts *x, Kind kind) {
  Node *tag = const_int(b->fn, kind);
  if (!(x->type.kinds & KIND_NULL)) return tag;
  return BUILD(b, OP_SELECT, build_equals(b, x->of[PART_TAG], KIND_NULL), x->of[PART_TAG], tag);
}

Parts *lower_complex(Builder *b, const Node *node) {
  Type type = *node->type;
  Parts *real = parts_of(b, arg(node, 0)), *imaginary = parts_of(b, arg(node, 1));
  Parts *z = rewrapped(b, coerce(b, real, held_as(KIND_DOUBLE, type)), type,
                       const_int(b->fn, KIND_COMPLEX));
  Type field = type.fields[0].type;
  z->fields = NEW(b->fn->arena, Parts *, 1);
  z->fields[0] = new_parts(b, field, coerce(b, imaginary, field)->of[PART_DATA], length_of(z));
  return z;
}

Parts *lower_imaginary(Builder *b, const Node *node) {
  Parts *x = parts_of(b, arg(node, 0));
  if (!(node->type->kinds & KIND_DOUBLE)) return fit(b, x, *node->type);
  Parts *z = coerce(b, x, type_completed(held_as(KIND_COMPLEX, *node->type)));
  z->of[PART_DATA] = z->fields[0]->of[PART_DATA];
  return rewrapped(b, z, *node->type, unless_null(b, x, KIND_DOUBLE));
}

Node *string_object(Func *fn, Type string) {
  return string.input ? string.input->node : const_r(fn, type_string(string.text));
}

Parts *as_text(Builder *b, const Parts *string) {
  Node *object = string_object(b->fn, string->type);
  Builder top = outermost(b, object, object);
  Node *codes = BUILD(&top, OP_CODES, object);
  Parts *text =
      new_parts(b, type_as_text(string->type), build_part(&top, codes, PART_DATA, REP_INT), NULL);
  text->of[PART_TAG] = retagged(b, string, KIND_STRING, KIND_TEXT);
  return text;
}

Parts *lower_unwrap(Builder *b, const Node *node) {
  Parts *x = parts_of(b, arg(node, 0));
  if (node->op == OP_R_UNWRAP && x->type.text) x = as_text(b, x);
  if (node->op == OP_R_UNWRAP && x->type.kinds == KIND_ODD)
    return fit(b, x->fields[ODD_NUMBERS], *node->type);
  Kinds wrappings =
      node->op == OP_R_REAL ? KIND_COMPLEX : KIND_TEXT | KIND_FACTOR | KIND_LIST | KIND_TIME;
  Kind wrapping = x->type.kinds & wrappings;
  if (!wrapping) return fit(b, x, *node->type);
  Kind kind = wrapping & (KIND_COMPLEX | KIND_TIME) ? KIND_DOUBLE
              : wrapping == KIND_LIST               ? KIND_LIST
                                                    : KIND_INTEGER;
  Type bare = x->type;
  bare.kinds = (bare.kinds & ~wrapping) | kind;
  if (kind != KIND_LIST) bare.field_count = 0;
  Parts *contents = rewrapped(b, x, bare, retagged(b, x, wrapping, kind));
  if (wrapping & (KIND_FACTOR | KIND_LIST | KIND_TIME))
    for (Part part = PART_EXTENT; part < PART_COUNT; part++)
      contents->of[part] = const_int(b->fn, 0);
  return fit(b, contents, *node->type);
}

static Parts *odd_with(Builder *b, Parts *numbers, Parts *model, Type type) {
  Parts *x = coerce(b, model, type);
  x->fields[ODD_NUMBERS] = fit(b, numbers, type.fields[ODD_NUMBERS].type);
  return x;
}

// Their order is part of the type, so a column may not be made before one that precedes it there.
static void check_column_order(Builder *b, const Parts *table) {
  for (int i = 1; i < table->type.field_count; i++)
    if (table->type.fields[i - 1].type.kinds & KIND_NULL)
      build_check(b,
                  BUILD(b, OP_OR, build_differs(b, table->fields[i - 1]->of[PART_TAG], KIND_NULL),
                        build_equals(b, table->fields[i]->of[PART_TAG], KIND_NULL)),
                  "the order of new columns depends on the path taken");
}

// R would make new row names for other rows, so such a table cannot be handed back.
Parts *lower_rewrap(Builder *b, const Node *node) {
  Parts *x = parts_of(b, arg(node, 0)), *model = parts_of(b, arg(node, 1));
  check_not_null(b, model);
  Type type = *node->type;
  if (type.kinds == KIND_ODD) return odd_with(b, x, model, type);
  x = coerce(b, x, is_table(type) ? type : held_as(KIND_INTEGER, type));
  x = rewrapped(b, x, type, const_int(b->fn, type.kinds));
  if (!is_table(type)) x->fields = model->fields;
  if (is_table(type)) check_column_order(b, x);
  bool has_new_rows = node->args.count > 2;
  x->of[PART_EXTENT] =
      has_new_rows ? count_from(b, parts_of(b, arg(node, 2))) : model->of[PART_EXTENT];
  x->of[PART_LABELS] = has_new_rows ? const_int(b->fn, -1) : model->of[PART_LABELS];
  x->of[PART_EXTRAS] = model->of[PART_EXTRAS];
  if (has_new_rows) x->of[PART_EXTRAS] = BUILD(b, OP_MIN, x->of[PART_EXTRAS], const_int(b->fn, -1));
  return x;
}

// The model is an R object that has the attributes, and is made only if the value is handed back.
Parts *lower_classed(Builder *b, const Node *node) {
  Type type = *node->type;
  Parts *numbers = parts_of(b, arg(node, 0)), *x;
  if (type.kinds == KIND_ODD) {
    x = placeholder(b, type);
    x->fields[ODD_NUMBERS] = numbers;
    x->fields[ODD_IS_LINE]->of[PART_DATA] =
        const_int(b->fn, (int64_t)type.fields[ODD_IS_LINE].type.value);
  } else {
    x = rewrapped(b, coerce(b, numbers, held_as(KIND_INTEGER, type)), type,
                  const_int(b->fn, KIND_FACTOR));
    const Parts *levels = parts_of(b, arg(node, 2));
    x->fields = NEW(b->fn->arena, Parts *, 1);
    x->fields[0] = rewrapped(b, levels, type.fields[0].type, const_int(b->fn, KIND_TEXT));
    x->fields[0]->as_labels = levels->as_labels;
  }
  x->of[PART_EXTRAS] = only_element(b, parts_of(b, arg(node, 1)), REP_INT);
  return x;
}

Parts *lower_as_time(Builder *b, const Node *node) {
  Parts *numbers = coerce(b, parts_of(b, arg(node, 0)), held_as(KIND_DOUBLE, *node->type));
  Parts *x = rewrapped(b, numbers, *node->type, const_int(b->fn, KIND_TIME));
  x->of[PART_EXTRAS] = only_element(b, parts_of(b, arg(node, 1)), REP_INT);
  return x;
}

Parts *lower_as_table(Builder *b, const Node *node) {
  Parts *x = coerce(b, parts_of(b, arg(node, 0)), *node->type);
  x->of[PART_TAG] = const_int(b->fn, KIND_LIST);
  x->of[PART_EXTENT] = count_from(b, parts_of(b, arg(node, 1)));
  x->of[PART_LABELS] = x->of[PART_EXTRAS] = only_element(b, parts_of(b, arg(node, 2)), REP_INT);
  return x;
}

Parts *lower_companion(Builder *b, const Node *node) {
  const Parts *x = parts_of(b, arg(node, 0));
  return x->fields[x->type.field_count - 1];
}

Parts *lower_categories(Builder *b, const Node *node) { return parts_of(b, arg(node, 0)); }

Parts *lower_text(Builder *b, const Node *node) {
  Parts *codes = parts_of(b, arg(node, 0));
  if (!(node->type->kinds & KIND_TEXT)) return fit(b, codes, *node->type);
  return rewrapped(b, coerce(b, codes, held_as(KIND_INTEGER, *node->type)), *node->type,
                   unless_null(b, codes, KIND_TEXT));
}

static Parts *text_of_labels(Builder *b, Type type, Node *handle, Node *count) {
  Builder ahead = outermost(b, handle, count);
  Node *codes = BUILD(&ahead, OP_CODES, BUILD(&ahead, OP_LABELS, handle, count));
  Parts *text = new_parts(b, type, build_part(&ahead, codes, PART_DATA, REP_INTS), count);
  text->as_labels = handle;
  return text;
}

Parts *lower_strings(Builder *b, const Node *node) {
  Node *first = const_int(b->fn, b->fn->labels.count + 1);
  for (int i = 0; i < node->args.count; i++) constant_label(b->fn, arg(node, i)->type->text);
  return text_of_labels(b, *node->type, first, const_int(b->fn, node->args.count));
}

Parts *lower_label_text(Builder *b, const Node *node) {
  if (node->type->kinds == KIND_NULL) return placeholder(b, *node->type);
  Node *handle = only_element(b, parts_of(b, arg(node, 0)), REP_INT),
       *count = only_element(b, parts_of(b, arg(node, 1)), REP_INT);
  Builder ahead = outermost(b, handle, count);
  Node *is_null = build_equals(&ahead, handle, 0);
  Parts *text = text_of_labels(b, *node->type, handle,
                               BUILD(&ahead, OP_SELECT, is_null, const_int(b->fn, 0), count));
  text->of[PART_TAG] =
      BUILD(b, OP_SELECT, is_null, const_int(b->fn, KIND_NULL), text->of[PART_TAG]);
  return text;
}

Parts *lower_as_labels(Builder *b, const Node *node) {
  const Parts *x = parts_of(b, arg(node, 0));
  Node *handle = x->type.input  ? BUILD(b, OP_HANDLE, x->type.input->node)
                 : x->type.text ? constant_label(b->fn, x->type.text)
                                : x->as_labels;
  return new_parts(b, *node->type, handle ? handle : BUILD(b, OP_HANDLE, box(b, x)), NULL);
}

Parts *lower_made_labels(Builder *b, const Node *node) {
  Node *names = BUILD(b, OP_MAKE_NAMES, box(b, parts_of(b, arg(node, 1))),
                      const_r(b->fn, *arg(node, 0)->type));
  // It is never 0. Saying so folds the tests for that, and names that go unread are never made.
  Node *handle = BUILD(b, OP_MAX, BUILD(b, OP_HANDLE, names), const_int(b->fn, 1));
  return new_parts(b, *node->type, handle, NULL);
}
