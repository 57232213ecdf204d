// A class makes no difference only while it has no method in the way. Guards look for those of a
// list's own class, and dispatch.c for the others.
#include "bytecode/classed.h"

#include "bytecode/callback.h"
#include "bytecode/compat.h"
#include "bytecode/describe.h"
#include "bytecode/dispatch.h"
#include "bytecode/varieties.h"

static bool has_own(const char *generic, SEXP object, SEXP frame) {
  SEXP classes = Rf_getAttrib(object, R_ClassSymbol);
  for (int i = 0; i < Rf_length(classes); i++)
    if (has_method(generic, Rf_translateChar(STRING_ELT(classes, i)), frame)) return true;
  return classes != R_NilValue && has_method(generic, "default", frame);
}

// A list with a class, whose fields are got as any list's are.
static bool is_readable_instance(SEXP object, SEXP frame) {
  return TYPEOF(object) == VECSXP && Rf_isObject(object) && !Rf_isS4(object) &&
         !table_variety(object) && can_be_record(object) && !has_own("$", object, frame) &&
         !has_own("[[", object, frame);
}

static bool has_variables_for_fields(SEXP object, SEXP frame) {
  return TYPEOF(object) == ENVSXP && !Rf_isS4(object) && !has_own("$", object, frame) &&
         !has_own("$<-", object, frame);
}

static bool is_of_class(SEXP object, const char *class) {
  return Rf_length(Rf_getAttrib(object, R_ClassSymbol)) == 1 && Rf_inherits(object, class);
}

// See KIND_ODD. Sets the fields if it is.
static bool is_odd(SEXP object, Field fields[ODD_FIELD_COUNT]) {
  SEXPTYPE storage = TYPEOF(object);
  if ((storage != INTSXP && storage != REALSXP && storage != LGLSXP) || !ANY_ATTRIB(object) ||
      XLENGTH(object) > MAX_LENGTH)
    return false;
  int rank = Rf_length(Rf_getAttrib(object, R_DimSymbol));
  SEXP dimnames = Rf_getAttrib(object, R_DimNamesSymbol);
  bool is_time_series =
      is_of_class(object, "ts") && rank == 0 && !has_attribute(object, R_NamesSymbol);
  bool is_unusual = rank == 1 ? !Rf_isObject(object) || is_of_class(object, "table")
                              : Rf_isObject(object) || has_attribute(dimnames, R_NamesSymbol);
  bool is_array = is_unusual && rank > 0 && rank <= MAX_RANK && !has_attribute(object, R_TspSymbol);
  if (!(is_time_series || is_array) || Rf_isS4(object)) return false;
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

static bool has_only_users_classes(SEXP object) {
  return !Rf_asLogical(CALL_PACKAGE("is_known_to_r", Rf_getAttrib(object, R_ClassSymbol)));
}

// Of an odd vector. Guards need not ask, since they check its classes (inputs.c).
static bool has_harmless_classes(SEXP object) {
  return !Rf_isObject(object) || !Rf_isArray(object) || is_of_class(object, "table") ||
         has_only_users_classes(object);
}

Seal seal_of(SEXP object) {
  if (TYPEOF(object) == S4SXP) return SEAL_S4;
  return Rf_isVector(object) && Rf_isObject(object) && !Rf_isS4(object) ? SEAL_S3 : SEAL_NONE;
}

static bool is_to_be_sealed(Arena *arena, SEXP object, SEXP frame) {
  if (seal_of(object) != SEAL_S3) return seal_of(object) == SEAL_S4;
  if (is_readable_instance(object, frame)) return false;
  const bool is_beyond_types =
      Rf_isArray(object) ? has_own("[", object, frame) : describe(arena, object).kinds == KIND_ANY;
  return is_beyond_types && has_only_users_classes(object);
}

Type describe_variable(Arena *arena, SEXP object, SEXP frame) {
  if (has_variables_for_fields(object, frame)) return type_opaque();
  if (is_to_be_sealed(arena, object, frame))
    return (Type){.kinds = KIND_OPAQUE, .labelled = true, .variety = VARIETY_SEALED};
  Field *odd = NEW(arena, Field, ODD_FIELD_COUNT);
  if (is_odd(object, odd) && has_harmless_classes(object)) return odd_type(odd);
  if (!is_readable_instance(object, frame)) return describe(arena, object);
  Field *fields = describe_record(arena, object);
  fields[LENGTH(object)] = (Field){REST_OF_INSTANCE, type_opaque()};
  return (Type){.kinds = KIND_LIST, .field_count = LENGTH(object) + 1, .fields = fields};
}

bool is_described_by(SEXP object, Type type, SEXP frame) {
  Field odd[ODD_FIELD_COUNT];
  if (type.kinds == KIND_OPAQUE) return has_variables_for_fields(object, frame);
  if (type.kinds == KIND_ODD) return is_odd(object, odd) && type_equal(odd_type(odd), type);
  if (!is_instance(type)) return has_type(object, type);
  return is_readable_instance(object, frame) &&
         has_fields(object, type.fields, type.field_count - 1);
}
