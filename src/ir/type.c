// The type lattice.
#include "ir/type.h"

#include <math.h>
#include <string.h>

const char *const kind_names[] = {"void",   "unset", "null",  "logical", "integer", "double",
                                  "string", "list",  "empty", "any",     NULL};
const char *const shape_names[] = {"scalar", "vector", "matrix", "array3", "array4", NULL};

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

static bool same_constant(Type a, Type b) {
  if (!a.constant || !b.constant || a.kinds != b.kinds) return false;
  if (a.text) return !strcmp(a.text, b.text);
  return (a.value == b.value && signbit(a.value) == signbit(b.value)) ||
         (isnan(a.value) && isnan(b.value) && R_IsNA(a.value) == R_IsNA(b.value));
}

static bool same_names(Type a, Type b) {
  if (a.field_count != b.field_count) return false;
  for (int i = 0; i < a.field_count; i++)
    if (strcmp(a.fields[i].name, b.fields[i].name) != 0) return false;
  return true;
}

static bool is_absent(Type type) { return is_only(type.kinds, KINDS_ABSENT) && !type.shapes; }

// Strings and lists are part of the compiled code, so each joins only with its like.
static bool can_join(Type a, Type b) {
  Kinds kinds = (a.kinds | b.kinds) & ~(Kinds)KINDS_ABSENT;
  if (kinds == KIND_STRING) return !strcmp(a.text, b.text);
  if (kinds == KIND_LIST) return same_names(a, b);
  return is_only(kinds, KINDS_VECTOR);
}

static const Field *join_fields(Arena *arena, Type a, Type b) {
  if (a.fields == b.fields) return a.fields;
  Field *fields = NEW(arena, Field, a.field_count);
  for (int i = 0; i < a.field_count; i++)
    fields[i] = (Field){a.fields[i].name, type_join(arena, a.fields[i].type, b.fields[i].type)};
  return fields;
}

Type type_join(Arena *arena, Type a, Type b) {
  if (is_absent(a) && !is_absent(b)) return type_join(arena, b, a);
  Type joined = a;
  joined.kinds |= b.kinds;
  if (is_absent(b)) {
    joined.constant = a.constant && joined.kinds == a.kinds;
    return joined;
  }
  if (type_equal(a, b)) return a;
  if (!can_join(a, b)) return type_of(KIND_ANY, 0);
  joined.shapes |= b.shapes;
  joined.may_be_na |= b.may_be_na;
  joined.labelled |= b.labelled;
  joined.negated &= b.negated;
  joined.constant = same_constant(a, b);
  joined.fields = join_fields(arena, a, b);
  return joined;
}

bool type_equal(Type a, Type b) {
  if (a.kinds != b.kinds || a.shapes != b.shapes || a.may_be_na != b.may_be_na ||
      a.labelled != b.labelled || a.negated != b.negated || a.constant != b.constant ||
      (a.constant && !same_constant(a, b)) || (a.text && strcmp(a.text, b.text) != 0) ||
      !same_names(a, b))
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
