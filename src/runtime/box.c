// Puts the results of a run together as R objects.
#include <math.h>
#include <string.h>

#include "bytecode/describe.h"
#include "runtime/objects.h"
#include "runtime/storage.h"

static SEXPTYPE type_for(int64_t tag) {
  switch (tag) {
  case KIND_LOGICAL: return LGLSXP;
  case KIND_TIME:
  case KIND_DOUBLE: return REALSXP;
  case KIND_COMPLEX: return CPLXSXP;
  case KIND_TEXT: return STRSXP;
  default: return INTSXP;
  }
}

// A value that was held as a double may turn out to be integer or logical.
static void set_element(const Run *run, SEXP vector, int64_t at, Scalar value, Rep rep) {
  if (TYPEOF(vector) == REALSXP)
    REAL(vector)[at] = value.real;
  else if (TYPEOF(vector) == CPLXSXP)
    COMPLEX(vector)[at].r = value.real;
  else if (TYPEOF(vector) == STRSXP)
    SET_STRING_ELT(vector, at, string_with(run, (int)value.integer));
  else if (rep == REP_INT)
    INTEGER(vector)[at] = (int)value.integer;
  else
    INTEGER(vector)[at] = isnan(value.real) ? NA_INTEGER : (int)value.real;
}

// The run goes on to use what a call is given.
static bool can_give_away(const Run *run, const Buffer *buffer) {
  return !buffer->is_spoken_for && !run->boxing;
}

// The buffer's own vector, if it is just right and nothing else has it.
static SEXP vector_from_buffer(Run *run, Buffer *buffer, SEXPTYPE type, int64_t length) {
  Rep rep = buffer->data->rep;
  buffer_make_plain(run, buffer);
  bool is_same_type = buffer->vector && (SEXPTYPE)TYPEOF(buffer->vector) == type;
  if (is_same_type && buffer->data->size == length && can_give_away(run, buffer))
    return buffer_as_result(run, buffer);
  buffer_to_host(run, buffer);
  SEXP vector = new_vector_for(run, type, length);
  if (is_same_type && length > 0 && length <= buffer->data->size)
    memcpy(writable_bytes(vector), buffer->data->host, (size_t)length * element_bytes(rep));
  else
    for (int64_t i = 0; i < length; i++)
      set_element(run, vector, i, buffer_read(run, buffer, i), element_rep(rep));
  return vector;
}

static SEXP vector_from(Run *run, const Node *data, SEXPTYPE type, int64_t length) {
  if (is_array(data->rep)) return vector_from_buffer(run, buffer_of(run, data), type, length);
  SEXP vector = new_vector_for(run, type, length);
  if (length > 0) set_element(run, vector, 0, scalar_of(run, data), data->rep);
  return vector;
}

static void set_dimensions(Run *run, SEXP vector, const int64_t *parts) {
  int rank = (int)parts[PART_RANK];
  SEXP dim = keep_object(run, Rf_allocVector(INTSXP, rank)),
       dimnames = keep_object(run, Rf_allocVector(VECSXP, rank));
  bool has_labels = false;
  for (int d = 0; d < rank; d++) {
    INTEGER(dim)[d] = (int)parts[PART_EXTENT + d];
    SET_VECTOR_ELT(dimnames, d, labels_from(run, parts[PART_LABELS + d], parts[PART_EXTENT + d]));
    has_labels |= parts[PART_LABELS + d] != 0;
  }
  Rf_setAttrib(vector, R_DimSymbol, dim);
  // An empty selection keeps dimnames of NULLs, as in R.
  if (has_labels) Rf_setAttrib(vector, R_DimNamesSymbol, dimnames);
}

static SEXP with_attributes(Run *run, SEXP vector, const int64_t *parts) {
  if (parts[PART_EXTRAS]) Rf_copyMostAttrib(object_at(run, parts[PART_EXTRAS]), vector);
  if (parts[PART_RANK] > 1)
    set_dimensions(run, vector, parts);
  else if (parts[PART_LABELS])
    Rf_setAttrib(vector, R_NamesSymbol, labels_from(run, parts[PART_LABELS], parts[PART_LENGTH]));
  return vector;
}

static bool is_made_of(Run *run, SEXP vector, const int64_t *parts) {
  int rank = (int)parts[PART_RANK];
  if ((SEXPTYPE)TYPEOF(vector) != type_for(parts[PART_TAG]) ||
      XLENGTH(vector) != parts[PART_LENGTH] || attribute_part(run, vector, PART_RANK) != rank)
    return false;
  for (int d = 0; d < rank; d++) {
    int64_t extent = rank > 1 ? parts[PART_EXTENT + d] : parts[PART_LENGTH];
    if ((rank > 1 && attribute_part(run, vector, PART_EXTENT + d) != extent) ||
        labels_from(run, parts[PART_LABELS + d], extent) != labels_of(vector, d))
      return false;
  }
  return parts[PART_EXTRAS] ? object_at(run, parts[PART_EXTRAS]) == vector : !has_extras(vector);
}

static SEXP box_vector(Run *run, const Node *box) {
  int64_t parts[PART_COUNT] = {0};
  for (Part part = PART_LENGTH; part < PART_COUNT; part++)
    parts[part] = integer_of(run, arg(box, part));
  const Node *data = arg(box, PART_DATA);
  Buffer *buffer = is_array(data->rep) ? buffer_of(run, data) : NULL;
  // Only the elements of a borrowed vector can be put back, so it must keep its attributes.
  if (buffer && buffer->loan && can_give_away(run, buffer) &&
      is_made_of(run, buffer->vector, parts))
    return buffer_as_result(run, buffer);
  SEXP vector = vector_from(run, data, type_for(parts[PART_TAG]), parts[PART_LENGTH]);
  return with_attributes(run, vector, parts);
}

static SEXP box_list(Run *run, const Node *box) {
  int count = box->args.count / 2;
  SEXP list = keep_object(run, Rf_allocVector(VECSXP, count)),
       names = keep_object(run, Rf_allocVector(STRSXP, count));
  bool has_names = false;
  for (int i = 0; i < count; i++) {
    SEXP field = object_of(run, arg(box, 2 * i + 2));
    const char *name = arg(box, 2 * i + 1)->type->text;
    SET_VECTOR_ELT(list, i, field ? field : R_NilValue);
    SET_STRING_ELT(names, i, Rf_mkCharCE(name, CE_UTF8));
    has_names |= *name != '\0';
  }
  if (has_names) Rf_setAttrib(list, R_NamesSymbol, names);
  return list;
}

// Of one vector, or of each in a list. What turns out not to be complex is left as it is.
static SEXP with_imaginary(SEXP real, SEXP imaginary) {
  if (!real || (TYPEOF(real) != CPLXSXP && TYPEOF(real) != VECSXP)) return real;
  SEXP z = PROTECT(Rf_shallow_duplicate(real));
  for (int64_t i = 0; i < XLENGTH(z); i++) {
    if (TYPEOF(z) == VECSXP)
      SET_VECTOR_ELT(z, i, with_imaginary(VECTOR_ELT(real, i), VECTOR_ELT(imaginary, i)));
    else
      COMPLEX(z)[i].i = REAL(imaginary)[i];
  }
  UNPROTECT(1);
  return z;
}

// A column of length 1 holds for every element.
static int entry(SEXP column, int64_t i) { return INTEGER(column)[XLENGTH(column) == 1 ? 0 : i]; }

static void fill_from(const Run *run, SEXP vector, SEXP data, int64_t start) {
  const int64_t length = XLENGTH(vector);
  if (length == 0) return;
  const Rep rep = TYPEOF(data) == REALSXP ? REP_REALS : REP_INTS;
  const char *from = writable_bytes(data) + (size_t)start * element_bytes(rep);
  if (TYPEOF(vector) == TYPEOF(data))
    memcpy(writable_bytes(vector), from, (size_t)length * element_bytes(rep));
  else
    for (int64_t k = 0; k < length; k++)
      set_element(run, vector, k, get_element(from, rep, k), element_rep(rep));
}

// A series of vectors, from a column for each Part.
static SEXP box_each(Run *run, const Node *box) {
  SEXP list = new_vector_for(run, VECSXP, integer_of(run, arg(box, 0)));
  SEXP data = object_of(run, arg(box, 1 + PART_DATA)),
       starts = object_of(run, arg(box, 1 + PART_COUNT));
  for (int64_t i = 0; i < XLENGTH(list); i++) {
    int64_t parts[PART_COUNT] = {0};
    for (Part part = PART_LENGTH; part < PART_COUNT; part++)
      parts[part] = entry(object_of(run, arg(box, 1 + (int)part)), i);
    if (parts[PART_TAG] <= KIND_NULL) continue;
    if (parts[PART_EXTRAS] < 0) {
      trap_at(run, box, "a value is kept whose attributes are not known");
      break;
    }
    SEXP vector =
        SET_VECTOR_ELT(list, i, Rf_allocVector(type_for(parts[PART_TAG]), parts[PART_LENGTH]));
    fill_from(run, vector, data, starts == R_NilValue ? i : INTEGER(starts)[i]);
    with_attributes(run, vector, parts);
  }
  return list;
}

// A series of records, from a record of series.
static SEXP box_rows(Run *run, const Node *box) {
  SEXP list = new_vector_for(run, VECSXP, integer_of(run, arg(box, 0)));
  SEXP tags = object_of(run, arg(box, 1)), columns = object_of(run, arg(box, 2));
  for (int64_t i = 0; i < XLENGTH(list); i++) {
    if (entry(tags, i) != KIND_LIST) continue;
    SEXP record = SET_VECTOR_ELT(list, i, Rf_shallow_duplicate(columns));
    for (int k = 0; k < LENGTH(columns); k++)
      SET_VECTOR_ELT(record, k, VECTOR_ELT(VECTOR_ELT(columns, k), i));
  }
  return list;
}

static SEXP with_all_attributes(Run *run, SEXP numbers, SEXP model) {
  SEXP copy = keep_object(run, Rf_duplicate(numbers));
  SHALLOW_DUPLICATE_ATTRIB(copy, model);
  return copy;
}

// The columns that a table lacks are NULL, and come last.
static SEXP box_table(Run *run, SEXP columns, int64_t rows, int64_t extras) {
  int count = LENGTH(columns);
  while (count > 0 && VECTOR_ELT(columns, count - 1) == R_NilValue) count--;
  SEXP table = keep_object(run, Rf_lengthgets(columns, count));
  if (count == 0) Rf_setAttrib(table, R_NamesSymbol, new_vector_for(run, STRSXP, 0));
  if (extras) {
    Rf_copyMostAttrib(object_at(run, extras), table);
    return table;
  }
  SEXP row_names = new_vector_for(run, INTSXP, rows ? 2 : 0);
  if (rows) INTEGER(row_names)[0] = NA_INTEGER, INTEGER(row_names)[1] = (int)-rows;
  Rf_setAttrib(table, R_ClassSymbol, keep_object(run, Rf_mkString("data.frame")));
  Rf_setAttrib(table, R_RowNamesSymbol, row_names);
  return table;
}

static SEXP box_tables(Run *run, const Node *box) {
  SEXP list = object_of(run, arg(box, 0)), rows = object_of(run, arg(box, 1)),
       extras = object_of(run, arg(box, 2));
  for (int64_t i = 0; i < XLENGTH(list) && run->state == RUN_GOING; i++) {
    if (VECTOR_ELT(list, i) == R_NilValue) continue;
    if (entry(extras, i) < 0)
      trap_at(run, box, "some rows of a data frame are kept");
    else
      SET_VECTOR_ELT(list, i,
                     box_table(run, VECTOR_ELT(list, i), entry(rows, i), entry(extras, i)));
  }
  return list;
}

// Gives their attributes to contents that are already boxed.
static SEXP box_whole(Run *run, const Node *box) {
  int64_t tag = integer_of(run, arg(box, 0)), extras = integer_of(run, arg(box, 3));
  if (tag == KIND_OPAQUE) return object_at(run, extras);
  SEXP list = object_of(run, arg(box, 1));
  if (tag == KIND_ODD) return with_all_attributes(run, list, object_at(run, extras));
  if (tag == KIND_LIST) return box_table(run, list, integer_of(run, arg(box, 2)), extras);
  const int64_t parts[PART_COUNT] = {[PART_LENGTH] = XLENGTH(list),
                                     [PART_LABELS] = integer_of(run, arg(box, 2)),
                                     [PART_EXTRAS] = extras};
  return with_attributes(run, list, parts);
}

static SEXP box_range(Run *run, const Node *box) {
  int64_t first = integer_of(run, arg(box, 0)), count = integer_of(run, arg(box, 1));
  if (count <= 0) return new_vector_for(run, INTSXP, 0);
  SEXP from = PROTECT(Rf_ScalarInteger((int)first)),
       to = PROTECT(Rf_ScalarInteger((int)(first + count - 1)));
  SEXP range = Rf_eval(PROTECT(Rf_lang3(Rf_install(":"), from, to)), R_BaseEnv);
  UNPROTECT(3);
  return keep_object(run, range);
}

// NULL, rather than R's NULL, for a variable that was not assigned.
SEXP box_object(Run *run, const Node *node) {
  if (node->op == OP_BOX_RANGE) return box_range(run, node);
  if (node->op == OP_BOX_EACH) return box_each(run, node);
  if (node->op == OP_BOX_ROWS) return box_rows(run, node);
  if (node->op == OP_BOX_TABLES) return box_tables(run, node);
  if (node->op == OP_BOX_PAIR) {
    SEXP z = with_imaginary(object_of(run, arg(node, 0)), object_of(run, arg(node, 1)));
    return z ? keep_object(run, z) : NULL;
  }
  bool is_vector = node->op == OP_BOX && node->args.count == PART_COUNT;
  int64_t tag = integer_of(run, arg(node, is_vector ? PART_TAG : 0));
  if (tag == KIND_UNSET) return NULL;
  if (tag <= KIND_NULL) return R_NilValue;
  if (is_vector) return box_vector(run, node);
  if (node->op == OP_BOX_WHOLE) return box_whole(run, node);
  return node->op == OP_BOX ? object_of(run, arg(node, 1)) : box_list(run, node);
}
