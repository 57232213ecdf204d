// A type never depends on a length other than 1, or on a number's value, so that one region serves
// for data of every size. The exception is the width of a tall, thin matrix. `nesting` counts the
// lists around an object.
#include "bytecode/describe.h"

#include <string.h>

#include "bytecode/compat.h"
#include "bytecode/varieties.h"

enum { MAX_FIELDS = 128, MAX_UNNAMED_FIELDS = 16, MAX_NESTING = 3 };

bool has_extras(SEXP vector) {
  return count_attributes(vector) > has_attribute(vector, R_NamesSymbol) +
                                        has_attribute(vector, R_DimSymbol) +
                                        has_attribute(vector, R_DimNamesSymbol);
}

bool has_null_dimnames(SEXP vector) {
  SEXP dimnames = Rf_getAttrib(vector, R_DimNamesSymbol);
  for (int i = 0; i < Rf_length(dimnames); i++)
    if (VECTOR_ELT(dimnames, i) != R_NilValue) return false;
  return dimnames != R_NilValue;
}

static bool are_plain_labels(SEXP labels) {
  return labels == R_NilValue || (XLENGTH(labels) > 0 && !ANY_ATTRIB(labels));
}

// Compiled code keeps one vector of bare strings for each dimension, and nothing more.
static bool has_plain_labels(SEXP vector, int rank) {
  SEXP names = Rf_getAttrib(vector, R_NamesSymbol),
       dimnames = Rf_getAttrib(vector, R_DimNamesSymbol);
  if (rank == 0) return !ANY_ATTRIB(names);
  if (names != R_NilValue || ANY_ATTRIB(dimnames) || ANY_ATTRIB(Rf_getAttrib(vector, R_DimSymbol)))
    return false;
  for (int i = 0; i < Rf_length(dimnames); i++)
    if (!are_plain_labels(VECTOR_ELT(dimnames, i))) return false;
  return true;
}

static Type describe_vector(SEXP vector, Kind kind) {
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

static Type describe_time(SEXP time) {
  return (Type){KIND_TIME, XLENGTH(time) == 1 ? SHAPE_SCALAR : SHAPE_VECTOR, time_variety(time),
                .labelled = true};
}

static bool is_wide_table(SEXP object) {
  return is_data_frame(object) && XLENGTH(object) > MAX_FIELDS && XLENGTH(object) <= MAX_LENGTH &&
         has_attribute(object, R_NamesSymbol) && has_plain_labels(object, 0);
}

static bool is_plain_list(SEXP object) {
  return TYPEOF(object) == VECSXP &&
         count_attributes(object) == has_attribute(object, R_NamesSymbol) &&
         has_plain_labels(object, 0) && XLENGTH(object) <= MAX_LENGTH;
}

// A type spells out the names of a record, so it has no way to say NA, or that all are blank.
bool can_be_record(SEXP list) {
  if (XLENGTH(list) > MAX_FIELDS) return false;
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  bool has_one = names == R_NilValue || (XLENGTH(list) == 0 && is_data_frame(list));
  for (int i = 0; i < Rf_length(names); i++) {
    SEXP name = STRING_ELT(names, i);
    if (name == NA_STRING || Rf_getCharCE(name) == CE_BYTES) return false;
    has_one |= name != R_BlankString;
  }
  return has_one;
}

static Type describe_list(SEXP list, int nesting) {
  const Variety variety = table_variety(list);
  const bool is_table = variety || is_data_frame(list);
  if (!(is_plain_list(list) || is_table) || nesting >= MAX_NESTING || !can_be_record(list))
    return type_of(KIND_ANY, 0);
  return (Type){
      .kinds = KIND_LIST, .variety = variety, .labelled = is_table, .field_count = LENGTH(list)};
}

// A string in a list is data rather than a choice of method. See StringInput for the others.
static Type describe_strings(SEXP strings, int nesting) {
  if (nesting || XLENGTH(strings) != 1 || ANY_ATTRIB(strings) ||
      STRING_ELT(strings, 0) == NA_STRING || Rf_getCharCE(STRING_ELT(strings, 0)) == CE_BYTES)
    return describe_vector(strings, KIND_TEXT);
  return type_string(Rf_translateCharUTF8(STRING_ELT(strings, 0)));
}

static Type describe_if_known(SEXP object, int nesting) {
  if (Rf_isVector(object) && XLENGTH(object) > MAX_LENGTH &&
      (nesting || ANY_ATTRIB(object) || !Rf_isNumeric(object)))
    return type_of(KIND_ANY, 0);
  if (Rf_isS4(object)) return type_of(KIND_ANY, 0);
  switch (TYPEOF(object)) {
  case NILSXP: return type_of(KIND_NULL, SHAPE_VECTOR);
  case LGLSXP: return describe_vector(object, KIND_LOGICAL);
  case INTSXP:
    return Rf_isFactor(object) ? describe_factor(object) : describe_vector(object, KIND_INTEGER);
  case REALSXP:
    return time_variety(object) ? describe_time(object) : describe_vector(object, KIND_DOUBLE);
  case CPLXSXP: return describe_vector(object, KIND_COMPLEX);
  case STRSXP: return describe_strings(object, nesting);
  case VECSXP: return describe_list(object, nesting);
  default: return type_of(KIND_ANY, 0);
  }
}

// Without the fields of a list.
static Type describe_outline(SEXP object, int nesting) {
  Type type = describe_if_known(object, nesting);
  // Only an input of its own is tested for them (lower/boxes.c).
  const bool is_known =
      type.kinds != KIND_ANY && !(type.labelled && may_have_dim(type) && has_null_dimnames(object));
  return nesting && !is_known ? type_opaque() : type;
}

const char *field_name(SEXP list, int i) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  return names == R_NilValue ? "" : Rf_translateCharUTF8(STRING_ELT(names, i));
}

static bool has_fields_of(SEXP list, Type outline, Type type) {
  if (type.kinds != KIND_LIST || type.labelled != outline.labelled ||
      type.variety != outline.variety || type.field_count != outline.field_count)
    return false;
  for (int i = 0; i < type.field_count; i++)
    if (strcmp(field_name(list, i), type.fields[i].name) != 0) return false;
  return true;
}

bool is_element_of(SEXP object, Type type) {
  Type own = describe_outline(object, 1);
  if (own.kinds != KIND_LIST)
    return is_only(own.kinds, type.kinds) && is_only(own.shapes, type.shapes) &&
           own.labelled <= type.labelled && own.may_be_na <= type.may_be_na;
  if (!has_fields_of(object, own, type)) return false;
  for (int i = 0; i < type.field_count; i++)
    if (!is_element_of(VECTOR_ELT(object, i), type.fields[i].type)) return false;
  return true;
}

static bool has_names_of(SEXP list, SEXP model) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol), others = Rf_getAttrib(model, R_NamesSymbol);
  if (names == R_NilValue || others == R_NilValue || count_attributes(list) != 1 ||
      count_attributes(model) != 1 || ANY_ATTRIB(names))
    return false;
  return !memcmp(STRING_PTR_RO(names), STRING_PTR_RO(others), sizeof(SEXP) * (size_t)LENGTH(list));
}

// A quick way to see that most elements of a long list have the type of the one before.
static bool is_plainly_like(SEXP object, SEXP model) {
  if (object == model) return true;
  SEXPTYPE type = TYPEOF(object);
  if (type != (SEXPTYPE)TYPEOF(model) || !Rf_isVector(object)) return false;
  R_xlen_t length = XLENGTH(object), other = XLENGTH(model);
  bool is_bare = !ANY_ATTRIB(object) && !ANY_ATTRIB(model);
  if (type != VECSXP) {
    bool is_na =
        length == 1 && (type == INTSXP || type == LGLSXP) && Rf_asInteger(object) == NA_INTEGER;
    return is_bare && (length == 1) == (other == 1) && length <= MAX_LENGTH && !is_na;
  }
  if (length != other || !(is_bare || has_names_of(object, model))) return false;
  for (R_xlen_t i = 0; i < length; i++)
    if (!is_plainly_like(VECTOR_ELT(object, i), VECTOR_ELT(model, i))) return false;
  return true;
}

// Given that the elements before it are of the type.
static bool is_next_of(SEXP list, int i, Type element) {
  SEXP object = VECTOR_ELT(list, i);
  return (i > 0 && is_plainly_like(object, VECTOR_ELT(list, i - 1))) ||
         is_element_of(object, element);
}

bool can_be_packed(Type element) {
  for (int i = 0; element.kinds == KIND_LIST && i < element.field_count; i++)
    if (!can_be_packed(element.fields[i].type)) return false;
  return (element.kinds == KIND_LIST && !is_table(element)) ||
         is_only(element.kinds, KINDS_VECTOR | KIND_TEXT);
}

static Type describe_nested(Arena *arena, SEXP object, int nesting);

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
  const bool is_wide = !nesting && is_wide_table(list);
  if (!(is_plain_list(list) || is_wide) ||
      XLENGTH(list) <= (has_names ? MAX_FIELDS : MAX_UNNAMED_FIELDS) || nesting >= MAX_NESTING)
    return type_of(KIND_ANY, 0);
  Type element = type_of(0, 0);
  for (int i = 0; i < LENGTH(list) && can_be_packed(element); i++)
    if (!is_next_of(list, i, element))
      element = type_join(arena, element, describe_nested(arena, VECTOR_ELT(list, i), nesting + 1));
  Type series =
      can_be_packed(element) ? type_series(arena, element, has_names) : type_of(KIND_ANY, 0);
  if (is_wide) series.variety = VARIETY_WIDE;
  return series;
}

static Type describe_nested(Arena *arena, SEXP object, int nesting) {
  Type type = describe_series(arena, object, nesting);
  if (type.kinds == KIND_SERIES) return type;
  type = describe_outline(object, nesting);
  if (type.text) type.text = arena_format(arena, "%s", type.text);
  if (type.kinds == KIND_LIST) type.fields = describe_fields(arena, object, nesting);
  return type;
}

// Loops along such rows are unrolled, and short vectors stay in registers.
static int fixed_columns(SEXP object, Type type) {
  enum { MOST_COLUMNS = 8, LEAST_ROWS = 1000 };
  if (type.shapes != SHAPE_MATRIX || !is_only(type.kinds, KINDS_NUMERIC)) return 0;
  int columns = Rf_ncols(object);
  return columns <= MOST_COLUMNS && Rf_nrows(object) >= LEAST_ROWS ? columns : 0;
}

Type describe(Arena *arena, SEXP object) {
  Type type = describe_nested(arena, object, 0);
  type.columns = fixed_columns(object, type);
  return type;
}

static bool seems_series_of(SEXP list, Type type) {
  enum { SAMPLE_SIZE = 4 };
  if (!(is_table(type) ? is_wide_table(list) : is_plain_list(list)) ||
      has_attribute(list, R_NamesSymbol) != type.labelled)
    return false;
  for (R_xlen_t i = 0; i < XLENGTH(list); i += XLENGTH(list) / SAMPLE_SIZE + 1)
    if (!is_element_of(VECTOR_ELT(list, i), element_type(type))) return false;
  return true;
}

static int count_known_fields(Type type) {
  return type.kinds == KIND_LIST ? type.field_count - is_instance(type) : 0;
}

bool has_type_throughout(SEXP object, Type type) {
  for (int i = 0; type.kinds == KIND_SERIES && i < LENGTH(object); i++)
    if (!is_next_of(object, i, element_type(type))) return false;
  for (int i = 0; i < count_known_fields(type); i++)
    if (!has_type_throughout(VECTOR_ELT(object, i), type.fields[i].type)) return false;
  return true;
}

static int count_objects(Type element) {
  int count = 1;
  for (int i = 0; i < count_known_fields(element); i++)
    count += count_objects(element.fields[i].type);
  return count;
}

double count_unseen(SEXP object, Type type) {
  if (type.kinds == KIND_SERIES) return (double)XLENGTH(object) * count_objects(element_type(type));
  double count = 0;
  for (int i = 0; i < count_known_fields(type); i++)
    count += count_unseen(VECTOR_ELT(object, i), type.fields[i].type);
  return count;
}

static bool matches_nested(SEXP object, Type type, int nesting);

static bool matches_fields(SEXP list, Type outline, Type type, int nesting) {
  if (!has_fields_of(list, outline, type)) return false;
  for (int i = 0; i < type.field_count; i++)
    if (!matches_nested(VECTOR_ELT(list, i), type.fields[i].type, nesting + 1)) return false;
  return true;
}

static bool would_do(const char *text, Type string) {
  if (string.input->is_fixed) return !strcmp(text, string.text);
  for (int i = 0; i < string.input->unlike.count; i++)
    if (!strcmp(text, string.input->unlike.at[i])) return false;
  return true;
}

static bool matches_nested(SEXP object, Type type, int nesting) {
  if (type.kinds == KIND_SERIES) return seems_series_of(object, type);
  Type outline = describe_outline(object, nesting);
  outline.may_be_na |= type.may_be_na;
  if (type.input) return outline.text && would_do(outline.text, type);
  return outline.kinds == KIND_LIST ? matches_fields(object, outline, type, nesting)
                                    : type_equal(outline, type);
}

bool has_type(SEXP object, Type type) {
  return matches_nested(object, type, 0) && fixed_columns(object, type) == type.columns;
}

Type describe_element(Arena *arena, SEXP object) { return describe_nested(arena, object, 1); }

Field *describe_record(Arena *arena, SEXP list) { return describe_fields(arena, list, 0); }

bool has_fields(SEXP list, const Field *fields, int count) {
  Type record = {.kinds = KIND_LIST, .field_count = count, .fields = fields};
  return matches_fields(list, (Type){.field_count = LENGTH(list)}, record, 0);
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
