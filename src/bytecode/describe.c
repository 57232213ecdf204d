// The types of R objects. A type never depends on a length other than 1, or on a number's value.
#include "bytecode/describe.h"

#include <string.h>

#include "bytecode/compat.h"

enum { MAX_FIELDS = 128, MAX_NESTING = 3 };

static bool has_attribute(SEXP object, SEXP name) {
  return Rf_getAttrib(object, name) != R_NilValue;
}

bool has_extras(SEXP vector) {
  return count_attributes(vector) > has_attribute(vector, R_NamesSymbol) +
                                        has_attribute(vector, R_DimSymbol) +
                                        has_attribute(vector, R_DimNamesSymbol);
}

// Compiled code keeps one vector of bare strings for each dimension, and nothing more.
static bool has_plain_labels(SEXP vector, int rank) {
  SEXP names = Rf_getAttrib(vector, R_NamesSymbol),
       dimnames = Rf_getAttrib(vector, R_DimNamesSymbol);
  if (rank == 0) return !ANY_ATTRIB(names);
  if (names != R_NilValue || ANY_ATTRIB(dimnames) || ANY_ATTRIB(Rf_getAttrib(vector, R_DimSymbol)))
    return false;
  bool has_labels = false;
  for (int i = 0; i < Rf_length(dimnames); i++) {
    if (ANY_ATTRIB(VECTOR_ELT(dimnames, i))) return false;
    has_labels |= VECTOR_ELT(dimnames, i) != R_NilValue;
  }
  return has_labels || dimnames == R_NilValue;
}

static Type describe_numbers(SEXP vector, Kind kind) {
  Type type = type_of(kind, XLENGTH(vector) == 1 ? SHAPE_SCALAR : SHAPE_VECTOR);
  if (ANY_ATTRIB(vector)) {
    int rank = Rf_length(Rf_getAttrib(vector, R_DimSymbol));
    if (Rf_isObject(vector) || rank == 1 || rank > MAX_RANK || !has_plain_labels(vector, rank) ||
        has_attribute(vector, R_TspSymbol))
      return type_of(KIND_ANY, 0);
    if (rank) type.shapes = 1U << rank;
    type.labelled = count_attributes(vector) > (rank != 0);
  }
  type.may_be_na = kind != KIND_DOUBLE && (!is_scalar(type) || Rf_asInteger(vector) == NA_INTEGER);
  return type;
}

// Of a data frame only the columns can be read, which its label records.
static Type describe_list(SEXP list, int nesting) {
  SEXP class = Rf_getAttrib(list, R_ClassSymbol);
  bool is_plain = count_attributes(list) == has_attribute(list, R_NamesSymbol);
  bool is_table = Rf_length(class) == 1 && Rf_inherits(list, "data.frame");
  if (!(is_plain || is_table) || XLENGTH(list) > MAX_FIELDS || nesting == MAX_NESTING)
    return type_of(KIND_ANY, 0);
  return (Type){.kinds = KIND_LIST, .labelled = is_table, .field_count = LENGTH(list)};
}

// Without the fields of a list. A string in a list is data rather than a choice of method.
static Type describe_outline(SEXP object, int nesting) {
  if (Rf_isNumeric(object) && XLENGTH(object) > MAX_LENGTH && (nesting || ANY_ATTRIB(object)))
    return type_of(KIND_ANY, 0);
  switch (TYPEOF(object)) {
  case NILSXP: return type_of(KIND_NULL, SHAPE_VECTOR);
  case LGLSXP: return describe_numbers(object, KIND_LOGICAL);
  case INTSXP: return describe_numbers(object, KIND_INTEGER);
  case REALSXP: return describe_numbers(object, KIND_DOUBLE);
  case VECSXP: return describe_list(object, nesting);
  case STRSXP:
    if (!nesting && XLENGTH(object) == 1 && !ANY_ATTRIB(object) &&
        STRING_ELT(object, 0) != NA_STRING && Rf_getCharCE(STRING_ELT(object, 0)) != CE_BYTES)
      return type_string(Rf_translateCharUTF8(STRING_ELT(object, 0)));
    return type_of(KIND_ANY, 0);
  default: return type_of(KIND_ANY, 0);
  }
}

static const char *field_name(SEXP list, int i) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  return names == R_NilValue ? "" : Rf_translateCharUTF8(STRING_ELT(names, i));
}

static Type describe_nested(Arena *arena, SEXP object, int nesting) {
  Type type = describe_outline(object, nesting);
  if (type.text) type.text = arena_format(arena, "%s", type.text);
  if (!type.field_count) return type;
  Field *fields = NEW(arena, Field, type.field_count);
  for (int i = 0; i < type.field_count; i++) {
    fields[i].name = arena_format(arena, "%s", field_name(object, i));
    fields[i].type = describe_nested(arena, VECTOR_ELT(object, i), nesting + 1);
  }
  type.fields = fields;
  return type;
}

Type describe(Arena *arena, SEXP object) { return describe_nested(arena, object, 0); }

static bool matches_nested(SEXP object, Type type, int nesting) {
  Type outline = describe_outline(object, nesting);
  if (outline.kinds != KIND_LIST) return type_equal(outline, type);
  if (type.kinds != KIND_LIST || type.labelled != outline.labelled ||
      type.field_count != outline.field_count)
    return false;
  for (int i = 0; i < type.field_count; i++)
    if (strcmp(field_name(object, i), type.fields[i].name) != 0 ||
        !matches_nested(VECTOR_ELT(object, i), type.fields[i].type, nesting + 1))
      return false;
  return true;
}

bool is_described_by(SEXP object, Type type) { return matches_nested(object, type, 0); }

const char *describe_in_words(Arena *arena, SEXP object) {
  SEXP class = Rf_getAttrib(object, R_ClassSymbol);
  if (Rf_isFunction(object)) return "a function";
  if (Rf_isString(class) && XLENGTH(class) > 0)
    return arena_format(arena, "an object of class \"%s\"",
                        Rf_translateCharUTF8(STRING_ELT(class, 0)));
  if (!Rf_isNumeric(object))
    return arena_format(arena, "of type \"%s\"", Rf_type2char(TYPEOF(object)));
  return "a vector with unusual attributes";
}
