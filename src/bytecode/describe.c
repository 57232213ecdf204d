// The types of R objects. A type never depends on a length other than 1, or on a number's value.
#include "bytecode/describe.h"

#include <string.h>

#include "bytecode/compat.h"
#include "bytecode/dispatch.h"

enum { MAX_FIELDS = 128, MAX_UNNAMED_FIELDS = 16, MAX_NESTING = 3 };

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
  bool is_whole = kind == KIND_LOGICAL || kind == KIND_INTEGER;
  type.may_be_na =
      kind == KIND_TEXT || (is_whole && (!is_scalar(type) || Rf_asInteger(vector) == NA_INTEGER));
  return type_completed(type);
}

static Type describe_factor(SEXP factor) {
  SEXP levels = Rf_getAttrib(factor, R_LevelsSymbol);
  if (Rf_length(Rf_getAttrib(factor, R_ClassSymbol)) != (Rf_inherits(factor, "ordered") ? 2 : 1) ||
      count_attributes(factor) != 2 || !Rf_isString(levels) || ANY_ATTRIB(levels))
    return type_of(KIND_ANY, 0);
  Type type = type_of(KIND_FACTOR, XLENGTH(factor) == 1 ? SHAPE_SCALAR : SHAPE_VECTOR);
  type.may_be_na = type.labelled = true;
  return type_completed(type);
}

static bool is_plain_list(SEXP object) {
  return TYPEOF(object) == VECSXP &&
         count_attributes(object) == has_attribute(object, R_NamesSymbol) &&
         has_plain_labels(object, 0) && XLENGTH(object) <= MAX_LENGTH;
}

// A type spells out the names of a record, so it has no way to say NA, or that all are blank.
static bool can_name_fields(SEXP list) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  bool has_one = names == R_NilValue;
  for (int i = 0; i < Rf_length(names); i++) {
    SEXP name = STRING_ELT(names, i);
    if (name == NA_STRING || Rf_getCharCE(name) == CE_BYTES) return false;
    has_one |= name != R_BlankString;
  }
  return has_one;
}

static Type describe_list(SEXP list, int nesting) {
  SEXP class = Rf_getAttrib(list, R_ClassSymbol);
  bool is_table = Rf_length(class) == 1 && Rf_inherits(list, "data.frame");
  if (!(is_plain_list(list) || is_table) || XLENGTH(list) > MAX_FIELDS || nesting >= MAX_NESTING ||
      !can_name_fields(list))
    return type_of(KIND_ANY, 0);
  return (Type){.kinds = KIND_LIST, .labelled = is_table, .field_count = LENGTH(list)};
}

// A string in a list is data rather than a choice of method.
static Type describe_strings(SEXP strings, int nesting) {
  if (nesting || XLENGTH(strings) != 1 || ANY_ATTRIB(strings) ||
      STRING_ELT(strings, 0) == NA_STRING || Rf_getCharCE(STRING_ELT(strings, 0)) == CE_BYTES)
    return describe_numbers(strings, KIND_TEXT);
  return type_string(Rf_translateCharUTF8(STRING_ELT(strings, 0)));
}

static Type describe_if_known(SEXP object, int nesting) {
  if (Rf_isVector(object) && XLENGTH(object) > MAX_LENGTH &&
      (nesting || ANY_ATTRIB(object) || !Rf_isNumeric(object)))
    return type_of(KIND_ANY, 0);
  switch (TYPEOF(object)) {
  case NILSXP: return type_of(KIND_NULL, SHAPE_VECTOR);
  case LGLSXP: return describe_numbers(object, KIND_LOGICAL);
  case INTSXP:
    return Rf_isFactor(object) ? describe_factor(object) : describe_numbers(object, KIND_INTEGER);
  case REALSXP: return describe_numbers(object, KIND_DOUBLE);
  case CPLXSXP: return describe_numbers(object, KIND_COMPLEX);
  case STRSXP: return describe_strings(object, nesting);
  case VECSXP: return describe_list(object, nesting);
  default: return type_of(KIND_ANY, 0);
  }
}

// Without the fields of a list.
static Type describe_outline(SEXP object, int nesting) {
  Type type = describe_if_known(object, nesting);
  return nesting && type.kinds == KIND_ANY ? type_opaque() : type;
}

static const char *field_name(SEXP list, int i) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  return names == R_NilValue ? "" : Rf_translateCharUTF8(STRING_ELT(names, i));
}

static bool has_fields_of(SEXP list, Type outline, Type type) {
  if (type.kinds != KIND_LIST || type.labelled != outline.labelled ||
      type.field_count != outline.field_count)
    return false;
  for (int i = 0; i < type.field_count; i++)
    if (strcmp(field_name(list, i), type.fields[i].name) != 0) return false;
  return true;
}

// The type may be wider than the object's own.
static bool is_element_of(SEXP object, Type type) {
  Type own = describe_outline(object, 1);
  if (own.kinds != KIND_LIST)
    return is_only(own.kinds, type.kinds) && is_only(own.shapes, type.shapes) &&
           own.labelled <= type.labelled && own.may_be_na <= type.may_be_na;
  if (!has_fields_of(object, own, type)) return false;
  for (int i = 0; i < type.field_count; i++)
    if (!is_element_of(VECTOR_ELT(object, i), type.fields[i].type)) return false;
  return true;
}

bool can_be_packed(Type element) {
  for (int i = 0; element.kinds == KIND_LIST && i < element.field_count; i++)
    if (!can_be_packed(element.fields[i].type)) return false;
  return element.kinds == KIND_LIST || is_only(element.kinds, KINDS_VECTOR | KIND_TEXT);
}

static Type describe_nested(Arena *arena, SEXP object, int nesting);

// With room for one more.
static Field *describe_fields(Arena *arena, SEXP list, int nesting) {
  Field *fields = NEW(arena, Field, LENGTH(list) + 1);
  for (int i = 0; i < LENGTH(list); i++) {
    fields[i].name = arena_format(arena, "%s", field_name(list, i));
    fields[i].type = describe_nested(arena, VECTOR_ELT(list, i), nesting + 1);
  }
  return fields;
}

// A long list is a series if its elements are alike, so that its length is not part of the code.
static Type describe_series(Arena *arena, SEXP list, int nesting) {
  bool has_names = has_attribute(list, R_NamesSymbol);
  if (!is_plain_list(list) || XLENGTH(list) <= (has_names ? MAX_FIELDS : MAX_UNNAMED_FIELDS) ||
      nesting >= MAX_NESTING)
    return type_of(KIND_ANY, 0);
  Type element = type_of(0, 0);
  for (int i = 0; i < LENGTH(list) && can_be_packed(element); i++)
    if (!is_element_of(VECTOR_ELT(list, i), element))
      element = type_join(arena, element, describe_nested(arena, VECTOR_ELT(list, i), nesting + 1));
  return can_be_packed(element) ? type_series(arena, element, has_names) : type_of(KIND_ANY, 0);
}

static Type describe_nested(Arena *arena, SEXP object, int nesting) {
  Type type = describe_series(arena, object, nesting);
  if (type.kinds == KIND_SERIES) return type;
  type = describe_outline(object, nesting);
  if (type.text) type.text = arena_format(arena, "%s", type.text);
  if (type.kinds == KIND_LIST) type.fields = describe_fields(arena, object, nesting);
  return type;
}

Type describe(Arena *arena, SEXP object) { return describe_nested(arena, object, 0); }

// Of the user's, for what is compiled of an odd vector.
static bool has_own_methods(SEXP object, SEXP frame) {
  static const char *const generics[] = {"[",         "[[",         "[<-",  "length", "dim",
                                         "as.double", "as.integer", "mean", "Summary"};
  const char *class = CHAR(STRING_ELT(Rf_getAttrib(object, R_ClassSymbol), 0));
  for (int i = 0; i < COUNT_OF(generics); i++)
    if (has_own_method(generics[i], class, frame)) return true;
  return false;
}

// A list with a class, whose fields are got as any list's are.
static bool is_readable_instance(SEXP object, SEXP frame) {
  if (TYPEOF(object) != VECSXP || !Rf_isObject(object) || Rf_isS4(object) ||
      XLENGTH(object) > MAX_FIELDS || !can_name_fields(object))
    return false;
  SEXP classes = Rf_getAttrib(object, R_ClassSymbol);
  for (int i = 0; i < Rf_length(classes); i++) {
    const char *class = Rf_translateChar(STRING_ELT(classes, i));
    if (has_method("$", class, frame) || has_method("[[", class, frame)) return false;
  }
  return !has_method("$", "default", frame) && !has_method("[[", "default", frame);
}

static bool is_of_class(SEXP object, const char *class) {
  return Rf_length(Rf_getAttrib(object, R_ClassSymbol)) == 1 && Rf_inherits(object, class);
}

// Sets the fields if it is.
static bool is_odd(SEXP object, SEXP frame, Field fields[ODD_FIELD_COUNT]) {
  SEXPTYPE storage = TYPEOF(object);
  if ((storage != INTSXP && storage != REALSXP && storage != LGLSXP) || !ANY_ATTRIB(object) ||
      XLENGTH(object) > MAX_LENGTH)
    return false;
  int rank = Rf_length(Rf_getAttrib(object, R_DimSymbol));
  SEXP dimnames = Rf_getAttrib(object, R_DimNamesSymbol);
  bool is_series = is_of_class(object, "ts") && rank == 0 && !has_attribute(object, R_NamesSymbol);
  bool is_array = (rank == 1 || has_attribute(dimnames, R_NamesSymbol)) && rank <= MAX_RANK &&
                  (!Rf_isObject(object) || is_of_class(object, "table")) &&
                  !has_attribute(object, R_TspSymbol);
  if (!(is_series || is_array) || (Rf_isObject(object) && has_own_methods(object, frame)))
    return false;
  for (int d = 0; d < Rf_length(dimnames); d++)
    if (ANY_ATTRIB(VECTOR_ELT(dimnames, d))) return false;
  Type numbers = type_of(storage == REALSXP  ? KIND_DOUBLE
                         : storage == INTSXP ? KIND_INTEGER
                                             : KIND_LOGICAL,
                         1U << (rank ? rank : 1));
  numbers.may_be_na = storage != REALSXP;
  numbers.labelled = dimnames != R_NilValue;
  fields[ODD_NUMBERS] = (Field){"", numbers};
  fields[ODD_IS_LINE] = (Field){"", type_constant(KIND_LOGICAL, rank == 1)};
  return true;
}

static Type odd_type(const Field *fields) {
  return (Type){
      .kinds = KIND_ODD, .labelled = true, .field_count = ODD_FIELD_COUNT, .fields = fields};
}

Type describe_variable(Arena *arena, SEXP object, SEXP frame) {
  Field *odd = NEW(arena, Field, ODD_FIELD_COUNT);
  if (is_odd(object, frame, odd)) return odd_type(odd);
  if (!is_readable_instance(object, frame)) return describe(arena, object);
  Field *fields = describe_fields(arena, object, 0);
  fields[LENGTH(object)] = (Field){REST_OF_INSTANCE, type_opaque()};
  return (Type){.kinds = KIND_LIST, .field_count = LENGTH(object) + 1, .fields = fields};
}

static bool is_series_of(SEXP list, Type type) {
  if (!is_plain_list(list) || has_attribute(list, R_NamesSymbol) != type.labelled) return false;
  for (int i = 0; i < LENGTH(list); i++)
    if (!is_element_of(VECTOR_ELT(list, i), element_type(type))) return false;
  return true;
}

static bool matches_nested(SEXP object, Type type, int nesting);

static bool matches_fields(SEXP list, Type outline, Type type, int nesting) {
  if (!has_fields_of(list, outline, type)) return false;
  for (int i = 0; i < type.field_count; i++)
    if (!matches_nested(VECTOR_ELT(list, i), type.fields[i].type, nesting + 1)) return false;
  return true;
}

static bool matches_nested(SEXP object, Type type, int nesting) {
  if (type.kinds == KIND_SERIES) return is_series_of(object, type);
  Type outline = describe_outline(object, nesting);
  return outline.kinds == KIND_LIST ? matches_fields(object, outline, type, nesting)
                                    : type_equal(outline, type);
}

bool is_described_by(SEXP object, Type type, SEXP frame) {
  Field odd[ODD_FIELD_COUNT];
  if (type.kinds == KIND_ODD) return is_odd(object, frame, odd) && type_equal(odd_type(odd), type);
  if (!is_instance(type)) return matches_nested(object, type, 0);
  type.field_count--;
  return is_readable_instance(object, frame) &&
         matches_fields(object, (Type){.field_count = LENGTH(object)}, type, 0);
}

const char *describe_in_words(Arena *arena, SEXP object) {
  SEXP class = Rf_getAttrib(object, R_ClassSymbol);
  if (Rf_isFunction(object)) return "a function";
  if (Rf_isString(class) && XLENGTH(class) > 0)
    return arena_format(arena, "an object of class \"%s\"",
                        Rf_translateCharUTF8(STRING_ELT(class, 0)));
  if (!Rf_isNumeric(object) && !Rf_isComplex(object) && !Rf_isString(object))
    return arena_format(arena, "of type \"%s\"", Rf_type2char(TYPEOF(object)));
  return "a vector with unusual attributes";
}
