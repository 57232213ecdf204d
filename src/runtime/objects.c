// Runs the operations on R objects, most of which take an input apart into machine values.
#include "runtime/objects.h"
#include "bytecode/callback.h"
#include "bytecode/describe.h"
#include "runtime/storage.h"

SEXP object_of(Run *run, const Node *node) {
  return is_const(node) ? arena_keep(run->arena, utf8_string(node->type->text))
                        : slot_of(run, node)->object;
}

static SEXP labels_of(SEXP vector, int dimension) {
  SEXP dimnames = Rf_getAttrib(vector, R_DimNamesSymbol);
  if (dimnames == R_NilValue) return dimension ? R_NilValue : Rf_getAttrib(vector, R_NamesSymbol);
  return dimension < LENGTH(dimnames) ? VECTOR_ELT(dimnames, dimension) : R_NilValue;
}

static Kind kind_of(SEXP vector) {
  switch (TYPEOF(vector)) {
  case NILSXP: return KIND_NULL;
  case LGLSXP: return KIND_LOGICAL;
  case INTSXP: return KIND_INTEGER;
  case STRSXP: return KIND_TEXT;
  default: return KIND_DOUBLE;
  }
}

static int64_t attribute_part(Run *run, SEXP object, Part part) {
  if (part == PART_LENGTH) return Rf_xlength(object);
  if (part == PART_TAG) return kind_of(object);
  if (part == PART_EXTRAS) return has_extras(object) ? new_handle(run, object) : 0;
  if (part == PART_LABELS && Rf_inherits(object, "data.frame"))
    return new_handle(run, arena_keep(run->arena, CALL_PACKAGE("given_row_names", object)));
  if (part >= PART_LABELS) return new_handle(run, labels_of(object, (int)part - PART_LABELS));
  if (TYPEOF(object) == VECSXP) // a data frame, whose one extent is its number of rows
    return Rf_xlength(Rf_getAttrib(object, R_RowNamesSymbol));
  SEXP dim = Rf_getAttrib(object, R_DimSymbol);
  if (part == PART_RANK) return most(Rf_length(dim), 1);
  return (int)part - PART_EXTENT < Rf_length(dim) ? INTEGER_ELT(dim, part - PART_EXTENT) : 0;
}

static Slot take_part(Run *run, const Node *part) {
  SEXP vector = object_of(run, arg(part, 0));
  if (part->which != PART_DATA) return (Slot){.scalar = {attribute_part(run, vector, part->which)}};
  if (is_array(part->rep)) return (Slot){.buffer = buffer_for_input(run, vector, part->rep)};
  return part->rep == REP_REAL ? (Slot){.scalar.real = REAL_ELT(vector, 0)}
                               : (Slot){.scalar = {Rf_asInteger(vector)}};
}

static SEXP complex_part(Run *run, SEXP z, bool is_imaginary) {
  SEXP part = new_vector_for(run, REALSXP, XLENGTH(z));
  const Rcomplex *numbers = COMPLEX_RO(z);
  for (int64_t i = 0; i < XLENGTH(z); i++)
    REAL(part)[i] = is_imaginary ? numbers[i].i : numbers[i].r;
  return part;
}

// See Kind for the fields of what is not a list.
static SEXP field_of(Run *run, SEXP object, int64_t i) {
  if (TYPEOF(object) == VECSXP) return VECTOR_ELT(object, i);
  return TYPEOF(object) == CPLXSXP ? complex_part(run, object, true)
                                   : Rf_getAttrib(object, R_LevelsSymbol);
}

static SEXP numbers_of(Run *run, SEXP vector) {
  return TYPEOF(vector) == CPLXSXP ? complex_part(run, vector, false) : codes_of(run, vector);
}

static SEXP pluck(Run *run, SEXP records, int64_t field) {
  SEXP list = new_vector_for(run, VECSXP, XLENGTH(records));
  for (int64_t i = 0; i < XLENGTH(list); i++)
    SET_VECTOR_ELT(list, i, VECTOR_ELT(VECTOR_ELT(records, i), field));
  return list;
}

static SEXP starts_of(Run *run, SEXP list) {
  SEXP starts = new_vector_for(run, INTSXP, XLENGTH(list));
  for (int64_t i = 0, start = 0; i < XLENGTH(list); start += Rf_xlength(VECTOR_ELT(list, i++)))
    INTEGER(starts)[i] = (int)least(start, MAX_LENGTH);
  return starts;
}

static SEXP data_column(Run *run, SEXP list, Rep storage) {
  SEXP data = arena_keep(run->arena, CALL_PACKAGE("concatenate", list));
  if (Rf_xlength(data) > MAX_LENGTH) fail(run, "A list holds too many numbers.");
  if (Rf_isString(data)) return codes_of(run, data);
  return arena_keep(run->arena, Rf_coerceVector(data, storage_of(storage)));
}

static SEXP column_of(Run *run, SEXP list, Part part, Rep storage) {
  if (part == PART_DATA) return data_column(run, list, storage);
  SEXP column = new_vector_for(run, INTSXP, XLENGTH(list));
  for (int64_t i = 0; i < XLENGTH(list); i++)
    INTEGER(column)[i] = (int)attribute_part(run, VECTOR_ELT(list, i), part);
  return column;
}

// The operations that give one object for another.
static SEXP derived_object(Run *run, const Node *node) {
  SEXP object = object_of(run, arg(node, 0));
  switch (node->op) {
  case OP_ELEMENT: return field_of(run, object, integer_of(run, arg(node, 1)));
  case OP_NUMBERS: return numbers_of(run, object);
  case OP_PLUCK: return pluck(run, object, integer_of(run, arg(node, 1)));
  case OP_MAKE_NAMES: return arena_keep(run->arena, CALL_PACKAGE(arg(node, 1)->type->text, object));
  case OP_STARTS: return starts_of(run, object);
  case OP_COLUMN:
  default:
    return column_of(run, object, integer_of(run, arg(node, 1)), integer_of(run, arg(node, 2)));
  }
}

Slot run_object_op(Run *run, const Node *node) {
  switch (node->op) {
  case OP_INPUT: return (Slot){.object = run->found[node->which].value};
  case OP_LABELS:
    return (Slot){.object = labels_from(run, integer_of(run, arg(node, 0)),
                                        most(integer_of(run, arg(node, 1)), 0))};
  case OP_HANDLE: return (Slot){.scalar = {new_handle(run, object_of(run, arg(node, 0)))}};
  case OP_PART: return take_part(run, node);
  case OP_NEW_LABELS:
    return (Slot){.scalar = {gather_labels(run, buffer_of(run, arg(node, 0)),
                                           integer_of(run, arg(node, 1)))}};
  case OP_FIND_LABEL:
    return (Slot){
        .scalar = {find_label(run, integer_of(run, arg(node, 0)), integer_of(run, arg(node, 1)),
                              object_of(run, arg(node, 2)))}};
  case OP_BY_DEVICE:
    return (Slot){.scalar = scalar_of(run, arg(node, run->region->target.lanes == 1))};
  case OP_RANDOM_KEY: return (Slot){.scalar = {draw_key()}};
  case OP_OUTPUT: return *slot_of(run, arg(node, 0));
  default:
    return (Slot){.object = has(node, BOXES) ? box_object(run, node) : derived_object(run, node)};
  }
}
