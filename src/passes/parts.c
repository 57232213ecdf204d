// R values as machine values: how they are held, converted and read.
#include "passes/series.h"

#include <math.h>

Rep storage_of(Type type) {
  if (type.kinds & (KIND_DOUBLE | KIND_COMPLEX)) return REP_REALS;
  return type.kinds & (KIND_INTEGER | KIND_TEXT | KIND_FACTOR) ? REP_INTS : REP_LOGICALS;
}

bool can_vary(Type type, unsigned need, Part part) {
  bool has_dimension = may_have_dim(type) && type.shapes >> (1 + (part - PART_EXTENT) % MAX_RANK);
  switch (part) {
  case PART_DATA: return type.shapes;
  case PART_LENGTH: return !is_scalar(type) || type.kinds & KIND_SERIES;
  case PART_TAG:
    return has_several(type.kinds) && (need & NEED_TYPE || !is_only(type.kinds, KINDS_NUMERIC));
  case PART_RANK: return may_have_dim(type) && has_several(type.shapes);
  default: break;
  }
  if (part < PART_LABELS) return has_dimension || (part == PART_EXTENT && is_table(type));
  if (part == PART_EXTRAS) return type.labelled && need & NEED_EXTRAS;
  return type.labelled && need & NEED_LABELS && (has_dimension || part == PART_LABELS);
}

Node *na_constant(Func *fn, Rep rep) {
  return rep == REP_REAL ? const_real(fn, NA_REAL) : const_int(fn, INT_NA);
}

static Kind highest_kind(Kinds kinds) {
  while (has_several(kinds)) kinds -= lowest_of(kinds);
  return kinds ? kinds : KIND_LOGICAL;
}

Parts *new_parts(Builder *b, Type type, Node *data, Node *length) {
  Parts *x = NEW(b->fn->arena, Parts, 1);
  x->type = type;
  x->fields = NEW(b->fn->arena, Parts *, type.field_count);
  for (Part part = 0; part < PART_COUNT; part++) x->of[part] = const_int(b->fn, 0);
  x->of[PART_DATA] = data;
  x->of[PART_LENGTH] = length ? length : const_int(b->fn, 1);
  x->of[PART_TAG] = const_int(b->fn, highest_kind(type.kinds));
  bool has_one_rank = may_have_dim(type) && !has_several(type.shapes);
  x->of[PART_RANK] = const_int(b->fn, has_one_rank ? __builtin_ctz(type.shapes) : 1);
  return x;
}

Parts *copy_parts(Builder *b, const Parts *x, Type type) {
  Parts *copy = NEW(b->fn->arena, Parts, 1);
  *copy = *x;
  copy->type = type;
  copy->object = copy->counts_from = copy->as_labels = NULL;
  return copy;
}

Parts *placeholder(Builder *b, Type type) {
  Node *zero = const_int(b->fn, 0);
  if (type.kinds & KIND_SERIES) return new_series(b, type, zero);
  Parts *x = is_scalar(type)
                 ? new_parts(b, type, const_scalar(b->fn, rep_of_element(type), (Scalar){0}), NULL)
                 : new_parts(b, type, build_allocate(b, storage_of(type), zero), zero);
  if (type.kinds & KIND_OPAQUE) x->of[PART_EXTRAS] = const_int(b->fn, -1);
  for (int i = 0; i < type.field_count; i++) x->fields[i] = placeholder(b, type.fields[i].type);
  return x;
}

// The same value, held by rows if it was by columns, and the other way round.
static Parts *relaid(Builder *b, const Parts *x) {
  Parts *result = copy_parts(b, x, x->type);
  result->type.by_rows = !x->type.by_rows;
  if (!(x->type.shapes & SHAPE_MATRIX)) return result;
  Node *is_matrix = build_equals(b, x->of[PART_RANK], 2), *one = const_int(b->fn, 1);
  Node *run = BUILD(b, OP_SELECT, is_matrix, x->of[PART_EXTENT + result->type.by_rows], one),
       *stride = BUILD(b, OP_SELECT, is_matrix, x->of[PART_EXTENT + x->type.by_rows], one);
  Fill fill = begin_fill(b, storage_of(x->type), length_of(x));
  Builder *body = &fill.body;
  Node *across = BUILD(body, OP_MUL, BUILD(body, OP_MOD, fill.index, run), stride);
  Node *at = BUILD(body, OP_ADD, BUILD(body, OP_QUOTIENT, fill.index, run), across);
  result->of[PART_DATA] = end_fill(&fill, BUILD(body, OP_LOAD, x->of[PART_DATA], at));
  return result;
}

Parts *parts_of(Builder *b, const Node *value) {
  Parts *x = parts_as_held(b, value);
  return x->type.by_rows ? relaid(b, x) : x;
}

Parts *parts_as_held(Builder *b, const Node *value) {
  Type type = *value->type;
  if (!type.constant || type.text) return value->parts ? value->parts : placeholder(b, type);
  Node *data = type.kinds == KIND_DOUBLE
                   ? const_real(b->fn, type.value)
                   : const_int(b->fn, isnan(type.value) ? INT_NA : (int64_t)type.value);
  return new_parts(b, type, data, NULL);
}

Fill begin_update(Builder *b, Node *first, Node *count) {
  Node *loop = build_loop(b, count);
  return (Fill){build_in(b, loop->blocks[0]), index_of(loop),
                build_carry(b->fn, loop, resolve(first))};
}

Fill begin_fill(Builder *b, Rep storage, Node *length) {
  return begin_update(b, build_allocate(b, storage, length), length);
}

Node *end_fill(Fill *fill, Node *value) {
  return close_carry(fill->body.fn, fill->carry,
                     BUILD(&fill->body, OP_STORE, fill->carry, fill->index, value));
}

Node *filled(Builder *b, Rep storage, Node *length, Node *value) {
  Fill fill = begin_fill(b, storage, length);
  return end_fill(&fill, value);
}

Node *padded(Builder *b, Node *array, Node *old, Node *length, Node *value) {
  Fill pad = begin_update(b, BUILD(b, OP_RESIZE, array, length), BUILD(b, OP_SUB, length, old));
  Node *position = BUILD(&pad.body, OP_ADD, pad.index, old);
  return close_carry(b->fn, pad.carry, BUILD(&pad.body, OP_STORE, pad.carry, position, value));
}

Node *element(Builder *b, const Parts *x, Node *k, Rep rep) {
  Node *value =
      is_scalar(x->type) ? resolve(x->of[PART_DATA]) : BUILD(b, OP_LOAD, x->of[PART_DATA], k);
  if (value->rep == rep) return value;
  if (rep == REP_INT) return BUILD(b, OP_TO_INDEX, value);
  Node *real = BUILD(b, OP_TO_REAL, value);
  if (!x->type.may_be_na) return real;
  return BUILD(b, OP_SELECT, build_equals(b, value, INT_NA), na_constant(b->fn, REP_REAL), real);
}

Node *only_element(Builder *b, const Parts *x, Rep rep) {
  build_check(b, build_equals(b, length_of(x), 1), "a value that must have length 1 does not");
  return element(b, x, const_int(b->fn, 0), rep);
}

Node *index_at(Builder *b, const Parts *x, Node *k) { return element(b, x, k, REP_INT); }

void check_length(Builder *b, Node *length) {
  build_check(b, BUILD(b, OP_LE, length, const_int(b->fn, MAX_LENGTH)), "a vector is too long");
}

Node *count_from(Builder *b, const Parts *x) {
  const char *cause = "a length is NA or negative";
  Node *count = only_element(b, x, REP_INT), *zero = const_int(b->fn, 0);
  if (rep_of_element(x->type) == REP_REAL) // -0.5 would truncate to 0
    build_check(b, BUILD(b, OP_LE, const_real(b->fn, 0), element(b, x, zero, REP_REAL)), cause);
  build_check(b, BUILD(b, OP_LE, zero, count), cause);
  check_length(b, count);
  return count;
}

Node *promoted_tag(Builder *b, Node *tag, const Parts *x) {
  return x->type.kinds ? BUILD(b, OP_MAX, tag, x->of[PART_TAG]) : tag;
}

void check_not_null(Builder *b, const Parts *x) {
  if (x->type.kinds & KIND_NULL)
    build_check(b, build_differs(b, x->of[PART_TAG], KIND_NULL), "a value is NULL");
}

static Node *coerced_data(Builder *b, const Parts *x, Type type) {
  Rep storage = storage_of(type);
  if (is_scalar(type)) return element(b, x, const_int(b->fn, 0), element_rep(storage));
  if (!is_scalar(x->type) && storage_of(x->type) == storage) return x->of[PART_DATA];
  if (is_only(x->type.kinds, KINDS_ABSENT | KIND_NULL))
    return build_allocate(b, storage, length_of(x));
  Fill fill = begin_fill(b, storage, length_of(x));
  return end_fill(&fill, element(&fill.body, x, fill.index, element_rep(storage)));
}

static Parts *zeros_like(Builder *b, const Parts *x, Type type) {
  Node *zero = const_real(b->fn, 0);
  if (is_scalar(type)) return new_parts(b, type, zero, NULL);
  bool is_blank = is_only(x->type.kinds, KINDS_ABSENT | KIND_NULL);
  return new_parts(b, type,
                   is_blank ? build_allocate(b, REP_REALS, length_of(x))
                            : filled(b, REP_REALS, length_of(x), zero),
                   length_of(x));
}

static Parts *coerced_field(Builder *b, const Parts *x, Type type, int i) {
  Type field = type.fields[i].type;
  if (type.kinds & KIND_SERIES) return widen_elements(b, x, field);
  return x->type.field_count ? coerce(b, x->fields[i], field) : zeros_like(b, x, field);
}

Parts *coerce(Builder *b, Parts *x, Type type) {
  const Kinds shapeless = KINDS_LISTS | KIND_OPAQUE | KIND_ODD;
  if (type.kinds & KIND_ANY) return placeholder(b, type);
  if (type.by_rows != x->type.by_rows) x = relaid(b, x);
  if (type.kinds & KIND_TEXT && x->type.text) x = as_text(b, x);
  if (type.kinds & KIND_SERIES && x->type.kinds & KIND_LIST) x = as_series(b, x);
  bool has_value = type.kinds & shapeless ? x->type.kinds & shapeless : x->type.shapes;
  Parts *wider = has_value ? copy_parts(b, x, type) : placeholder(b, type);
  if (has_value && x->type.shapes) wider->of[PART_DATA] = coerced_data(b, x, type);
  wider->of[PART_TAG] = x->type.kinds
                            ? x->of[PART_TAG]
                            : const_int(b->fn, lowest_of(type.kinds & ~(Kinds)KINDS_ABSENT));
  if (!has_value) return wider;
  wider->fields = NEW(b->fn->arena, Parts *, type.field_count);
  for (int i = 0; i < type.field_count; i++) wider->fields[i] = coerced_field(b, x, type, i);
  return wider;
}

Parts *fit(Builder *b, Parts *x, Type type) {
  return type_equal(x->type, type) ? x : coerce(b, x, type);
}

Node *retagged(Builder *b, const Parts *x, Kind old, Kind new) {
  Node *tag = x->of[PART_TAG];
  return BUILD(b, OP_SELECT, build_equals(b, tag, old), const_int(b->fn, new), tag);
}

Builder outermost(const Builder *b, Node *value, Node *other) {
  Builder at = *b;
  for (Node *owner = b->block->owner;
       owner && !is_within(resolve(value), owner) && !is_within(resolve(other), owner);
       owner = owner_of(owner)) {
    at.block = owner->parent;
    at.before = owner;
  }
  return at;
}
