// Makes, joins and compares types.
#include "ir/type.h"

#include <math.h>
#include <string.h>

const char *const kind_names[] = {"void",    "unset",  "null", "logical", "integer", "double",
                                  "complex", "string", "text", "factor",  "list",    "series",
                                  "opaque",  "odd",    "time", "empty",   "any",     NULL};
const char *const shape_names[] = {"scalar", "vector", "matrix", "array3", "array4", NULL};
const char *const variety_names[] = {"none", "tbl_df",  "data.table", "wide",   "dist",
                                     "Date", "POSIXct", "secs",       "mins",   "hours",
                                     "days", "weeks",   "auto",       "sealed", NULL};

Variety variety_named(const char *name) {
  for (int i = 0; variety_names[i]; i++)
    if (!strcmp(variety_names[i], name)) return (Variety)i;
  return VARIETY_NONE;
}

Kind kind_named(const char *name) {
  int bit = 0;
  while (kind_names[bit + 1] && strcmp(kind_names[bit], name) != 0) bit++;
  return 1U << bit;
}

Type type_of(Kinds kinds, Shapes shapes) { return (Type){.kinds = kinds, .shapes = shapes}; }

Type type_constant(Kind kind, double value) {
  Type type = type_of(kind, SHAPE_SCALAR);
  type.constant = true;
  type.value = value;
  type.may_be_na = isnan(value);
  type.negated = value < 0;
  return type;
}

Type type_string(const char *text) {
  return (Type){.kinds = KIND_STRING, .constant = true, .text = text};
}

Type type_opaque(void) { return (Type){.kinds = KIND_OPAQUE, .labelled = true}; }

const char *fixed_text(Type string) {
  if (string.input) string.input->is_fixed = true;
  return string.text;
}

bool is_text(Arena *arena, Type string, const char *text) {
  bool is_same = !strcmp(string.text, text);
  if (!string.input) return is_same;
  string.input->is_fixed |= is_same;
  for (int i = 0; i < string.input->unlike.count; i++)
    if (!strcmp(string.input->unlike.at[i], text)) return is_same;
  PUSH(arena, string.input->unlike, arena_format(arena, "%s", text));
  return is_same;
}

static bool same_text(Type a, Type b) {
  return a.text && b.text && a.input == b.input && !strcmp(a.text, b.text);
}

static bool same_constant(Type a, Type b) {
  if (!a.constant || !b.constant || a.kinds != b.kinds) return false;
  if (a.text) return same_text(a, b);
  return (a.value == b.value && signbit(a.value) == signbit(b.value)) ||
         (isnan(a.value) && isnan(b.value) && R_IsNA(a.value) == R_IsNA(b.value));
}

static bool starts_with_names_of(Type a, Type b) {
  for (int i = 0; i < b.field_count; i++)
    if (i == a.field_count || strcmp(a.fields[i].name, b.fields[i].name) != 0) return false;
  return true;
}

static bool same_names(Type a, Type b) {
  return a.field_count == b.field_count && starts_with_names_of(a, b);
}

bool has_more_fields(Type a, Type b) {
  return a.kinds & b.kinds & KIND_LIST && a.field_count > b.field_count &&
         starts_with_names_of(a, b);
}

bool may_lack_columns(Type type) {
  for (int i = 0; is_table(type) && i < type.field_count; i++)
    if (type.fields[i].type.kinds & KIND_NULL) return true;
  return false;
}

static bool is_absent(Type type) { return is_only(type.kinds, KINDS_ABSENT) && !type.shapes; }

Type type_completed(Type type) {
  static const Field one_number = {"", {.kinds = KIND_DOUBLE, .shapes = SHAPE_SCALAR}},
                     numbers = {"", {.kinds = KIND_DOUBLE, .shapes = SHAPE_VECTOR}},
                     levels = {"", {.kinds = KIND_TEXT, .shapes = SHAPE_VECTOR, .may_be_na = true}};
  if (!(type.kinds & (KIND_COMPLEX | KIND_FACTOR))) return type;
  type.field_count = 1;
  type.fields = type.kinds & KIND_FACTOR ? &levels : is_scalar(type) ? &one_number : &numbers;
  return type;
}

Type type_as_text(Type type) {
  return type.text ? type_of((type.kinds & ~(Kinds)KIND_STRING) | KIND_TEXT, SHAPE_SCALAR) : type;
}

static Type as_element(Arena *arena, Type type) {
  type = type_as_text(type);
  type.constant = type.negated = false;
  if (is_table(type) || !is_only(type.kinds, KINDS_ABSENT | KINDS_ATOMIC | KIND_LIST))
    return type_of(KIND_ANY, 0);
  Field *fields = NEW(arena, Field, type.field_count);
  for (int i = 0; i < type.field_count; i++) {
    fields[i] = (Field){type.fields[i].name, as_element(arena, type.fields[i].type)};
    if (fields[i].type.kinds & KIND_ANY) return fields[i].type;
  }
  type.fields = fields;
  return type;
}

Type type_series(Arena *arena, Type element, bool labelled) {
  Field *field = NEW(arena, Field, 1);
  const bool has_rows = is_table(element) && !element.variety && !may_lack_columns(element);
  if (has_rows) element.labelled = false;
  *field = (Field){"", as_element(arena, element)};
  field->type.labelled |= has_rows;
  if (field->type.kinds & KIND_ANY) return type_of(KIND_ANY, 0);
  return (Type){.kinds = KIND_SERIES, .labelled = labelled, .field_count = 1, .fields = field};
}

bool has_names(Type list) {
  for (int i = 0; i < list.field_count; i++)
    if (*list.fields[i].name) return true;
  return list.labelled;
}

Type type_as_series(Arena *arena, Type list) {
  if (!(list.kinds & KIND_LIST)) return list;
  Type element = type_of(0, 0);
  for (int i = 0; i < list.field_count; i++)
    element = type_join(arena, element, list.fields[i].type);
  if (is_table(element)) return type_of(KIND_ANY, 0); // they would all have to be copied
  Type series = type_series(arena, element, has_names(list));
  if (series.kinds == KIND_SERIES) series.kinds |= list.kinds & ~(Kinds)KIND_LIST;
  return series;
}

int type_depth(Type type) {
  int depth = 0;
  for (int i = 0; i < type.field_count; i++)
    if (type_depth(type.fields[i].type) > depth) depth = type_depth(type.fields[i].type);
  return depth + ((type.kinds & KINDS_LISTS) != 0);
}

static const Field *join_fields(Arena *arena, Type a, Type b) {
  if (a.fields == b.fields) return a.fields;
  Field *fields = NEW(arena, Field, a.field_count);
  for (int i = 0; i < a.field_count; i++) {
    Type other = i < b.field_count ? b.fields[i].type : type_of(KIND_NULL, SHAPE_VECTOR);
    fields[i] = (Field){a.fields[i].name, type_join(arena, a.fields[i].type, other)};
  }
  return fields;
}

// A plain data frame may gain columns at its end.
static Type join_tables(Arena *arena, Type a, Type b) {
  if (a.field_count < b.field_count) return join_tables(arena, b, a);
  if (!is_table(a) || !is_table(b) || a.variety != b.variety || !starts_with_names_of(a, b) ||
      (a.variety && a.field_count > b.field_count))
    return type_of(KIND_ANY, 0);
  a.kinds |= b.kinds;
  a.fields = join_fields(arena, a, b);
  return a;
}

// Records that differ become a series, unless their names would be lost to the code.
static Type join_lists(Arena *arena, Type a, Type b) {
  if (!(a.kinds & KINDS_LISTS)) return join_lists(arena, b, a);
  Type any = type_of(KIND_ANY, 0);
  Kinds kinds = a.kinds | b.kinds;
  if (!(b.kinds & KINDS_LISTS)) {
    a.kinds = kinds;
    bool is_null = b.kinds & KIND_NULL && is_only(b.kinds, KINDS_ABSENT | KIND_NULL);
    return is_null && !a.variety ? a : any;
  }
  if (is_table(a) || is_table(b)) return join_tables(arena, a, b);
  bool are_records = !(kinds & KIND_SERIES);
  if (!are_records || !same_names(a, b)) {
    if (are_records && (has_names(a) || has_names(b))) return any;
    a = type_as_series(arena, a);
    b = type_as_series(arena, b);
  }
  a.kinds |= b.kinds;
  if (a.kinds & KIND_ANY) return any;
  a.labelled |= b.labelled;
  a.fields = join_fields(arena, a, b);
  if (!(a.kinds & KIND_SERIES)) return a;
  return element_type(a).kinds & KIND_ANY || may_lack_columns(element_type(a)) ? any : a;
}

static bool can_join(Kinds kinds) {
  kinds &= ~(Kinds)KINDS_ABSENT;
  return is_only(kinds, KINDS_VECTOR | KIND_COMPLEX) || is_only(kinds, KIND_NULL | KIND_TEXT) ||
         kinds == KIND_STRING || kinds == KIND_FACTOR || kinds == KIND_OPAQUE || kinds == KIND_TIME;
}

Type type_join(Arena *arena, Type a, Type b) {
  if (is_absent(a) && !is_absent(b)) return type_join(arena, b, a);
  if (is_absent(b)) {
    a.constant &= is_only(b.kinds, a.kinds);
    a.kinds |= b.kinds;
    return a;
  }
  if (type_equal(a, b)) return a;
  if ((a.kinds | b.kinds) & KINDS_LISTS) return join_lists(arena, a, b);
  if (a.kinds & b.kinds & KIND_ODD && a.variety == b.variety) {
    a.kinds |= b.kinds;
    a.fields = join_fields(arena, a, b);
    return a.fields[ODD_NUMBERS].type.kinds & KIND_ANY ? type_of(KIND_ANY, 0) : a;
  }
  if (!same_text(a, b)) {
    a = type_as_text(a);
    b = type_as_text(b);
  }
  if (!can_join(a.kinds | b.kinds) || a.variety != b.variety) return type_of(KIND_ANY, 0);
  a.constant = same_constant(a, b);
  a.kinds |= b.kinds;
  a.shapes |= b.shapes;
  a.may_be_na |= b.may_be_na;
  a.labelled |= b.labelled;
  a.negated &= b.negated;
  a.by_rows = (a.by_rows || b.by_rows) && is_only(a.kinds, KINDS_ABSENT | KINDS_VECTOR);
  return type_completed(a);
}

const Type *type_copy(Arena *arena, Type type) {
  Field *fields = NEW(arena, Field, type.field_count);
  for (int i = 0; i < type.field_count; i++)
    fields[i] = (Field){arena_format(arena, "%s", type.fields[i].name),
                        *type_copy(arena, type.fields[i].type)};
  Type *copy = NEW(arena, Type, 1);
  *copy = type;
  copy->fields = fields;
  return copy;
}

bool type_equal(Type a, Type b) {
  if (a.kinds != b.kinds || a.shapes != b.shapes || a.variety != b.variety ||
      a.may_be_na != b.may_be_na || a.labelled != b.labelled || a.negated != b.negated ||
      a.by_rows != b.by_rows || a.constant != b.constant || (a.constant && !same_constant(a, b)) ||
      (a.text && !same_text(a, b)) || !same_names(a, b))
    return false;
  for (int i = 0; i < a.field_count; i++)
    if (!type_equal(a.fields[i].type, b.fields[i].type)) return false;
  return true;
}

int type_field(Type list, const char *name) {
  for (int i = 0; *name && i < list.field_count; i++)
    if (!strcmp(list.fields[i].name, name)) return i;
  return -1;
}

Kinds kinds_promote(Kinds a, Kinds b) {
  Kinds least = lowest_of(a) > lowest_of(b) ? lowest_of(a) : lowest_of(b);
  return least ? (a | b) & ~(least - 1) : 0;
}
