// Takes R objects apart into machine values, and puts results together again.
#include <math.h>
#include <string.h>

#include <R_ext/Random.h>

#include "bytecode/callback.h"
#include "bytecode/describe.h"
#include "runtime/run.h"

static SEXP object_of(Run *run, const Node *node) {
  return is_const(node) ? arena_keep(run->arena, utf8_string(node->type->text))
                        : slot_of(run, node)->object;
}

// Labels

static int64_t block_end(LabelBlock block) {
  return block.first + 1 + (Rf_isString(block.object) ? XLENGTH(block.object) : 0);
}

static void add_written_labels(Run *run) {
  const Func *fn = run->region->reading.fn;
  SEXP written = arena_keep(run->arena, Rf_allocVector(STRSXP, fn->labels.count));
  for (int i = 0; i < fn->labels.count; i++)
    SET_STRING_ELT(written, i, Rf_mkCharCE(fn->labels.at[i], CE_UTF8));
  PUSH(run->arena, run->labels, (LabelBlock){1, written});
}

static int64_t new_handle(Run *run, SEXP object) {
  if (object == R_NilValue) return 0;
  if (!run->labels.count) add_written_labels(run);
  int64_t first = block_end(run->labels.at[run->labels.count - 1]);
  PUSH(run->arena, run->labels, (LabelBlock){first, object});
  return first;
}

static LabelBlock block_with(Run *run, int64_t handle) {
  if (!run->labels.count) add_written_labels(run);
  int at = run->labels.count - 1;
  while (at > 0 && run->labels.at[at].first > handle) at--;
  return run->labels.at[at];
}

static SEXP label_text(Run *run, int64_t handle) {
  LabelBlock block = block_with(run, handle);
  bool is_there =
      Rf_isString(block.object) && handle >= block.first && handle < block_end(block) - 1;
  return is_there ? STRING_ELT(block.object, handle - block.first) : R_BlankString;
}

static SEXP labels_from(Run *run, int64_t handle, int64_t count) {
  if (!handle) return R_NilValue;
  LabelBlock block = block_with(run, handle);
  if (block.first == handle && XLENGTH(block.object) == count) return block.object;
  SEXP labels = arena_keep(run->arena, Rf_allocVector(STRSXP, count));
  for (int64_t i = 0; i < count; i++) SET_STRING_ELT(labels, i, label_text(run, handle + i));
  return labels;
}

static int64_t gather_labels(Run *run, Buffer *handles, int64_t count) {
  SEXP labels = arena_keep(run->arena, Rf_allocVector(STRSXP, count));
  buffer_to_host(run, handles);
  for (int64_t i = 0; i < count && run->state == RUN_GOING; i++)
    SET_STRING_ELT(labels, i, label_text(run, buffer_read(run, handles, i).integer));
  return new_handle(run, labels);
}

static int64_t find_label(Run *run, int64_t handle, int64_t count, const char *name) {
  for (int64_t i = 0; handle && *name && i < count; i++) {
    SEXP label = label_text(run, handle + i);
    if (label != NA_STRING && !strcmp(Rf_translateCharUTF8(label), name)) return i + 1;
  }
  return 0;
}

// Inputs

static SEXP labels_of(SEXP vector, int dimension) {
  SEXP dimnames = Rf_getAttrib(vector, R_DimNamesSymbol);
  return dimnames == R_NilValue ? Rf_getAttrib(vector, R_NamesSymbol)
                                : VECTOR_ELT(dimnames, dimension);
}

static int64_t attribute_part(Run *run, SEXP vector, Part part) {
  if (part == PART_LENGTH) return XLENGTH(vector);
  if (part == PART_EXTRAS) return has_extras(vector) ? new_handle(run, vector) : 0;
  if (part >= PART_LABELS) return new_handle(run, labels_of(vector, (int)part - PART_LABELS));
  if (TYPEOF(vector) == VECSXP) return Rf_xlength(Rf_getAttrib(vector, R_RowNamesSymbol));
  return INTEGER_ELT(Rf_getAttrib(vector, R_DimSymbol), part - PART_EXTENT);
}

static Slot take_part(Run *run, const Node *part) {
  SEXP vector = object_of(run, arg(part, 0));
  if (part->which != PART_DATA) return (Slot){.scalar = {attribute_part(run, vector, part->which)}};
  if (is_array(part->rep)) return (Slot){.buffer = buffer_for_input(run, vector, part->rep)};
  return part->rep == REP_REAL ? (Slot){.scalar.real = REAL_ELT(vector, 0)}
                               : (Slot){.scalar = {Rf_asInteger(vector)}};
}

// Outputs

// A value that was held as a double may turn out to be integer or logical.
static void set_element(SEXP vector, int64_t at, Scalar value, Rep rep) {
  if (TYPEOF(vector) == REALSXP)
    REAL(vector)[at] = value.real;
  else if (rep == REP_INT)
    INTEGER(vector)[at] = (int)value.integer;
  else
    INTEGER(vector)[at] = isnan(value.real) ? NA_INTEGER : (int)value.real;
}

static SEXP vector_from(Run *run, const Node *data, SEXPTYPE type, int64_t length) {
  Buffer *buffer = is_array(data->rep) ? buffer_of(run, data) : NULL;
  if (buffer) buffer_to_host(run, buffer);
  bool is_same_type = buffer && buffer->vector && (SEXPTYPE)TYPEOF(buffer->vector) == type;
  if (is_same_type && buffer->size == length && !buffer->is_spoken_for) {
    buffer->is_spoken_for = true;
    return arena_keep(run->arena, buffer->vector);
  }
  SEXP vector = arena_keep(run->arena, Rf_allocVector(type, length));
  if (!buffer) set_element(vector, 0, scalar_of(run, data), data->rep);
  for (int64_t i = 0; buffer && i < length; i++)
    set_element(vector, i, buffer_read(run, buffer, i), element_rep(data->rep));
  return vector;
}

static void set_dimensions(Run *run, SEXP vector, const int64_t *parts) {
  int rank = (int)parts[PART_RANK];
  SEXP dim = arena_keep(run->arena, Rf_allocVector(INTSXP, rank)),
       dimnames = arena_keep(run->arena, Rf_allocVector(VECSXP, rank));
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

static SEXP box_vector(Run *run, const Node *box) {
  int64_t parts[PART_COUNT] = {0};
  for (Part part = PART_LENGTH; part < PART_COUNT; part++)
    parts[part] = integer_of(run, arg(box, part));
  SEXPTYPE type = parts[PART_TAG] == KIND_DOUBLE    ? REALSXP
                  : parts[PART_TAG] == KIND_INTEGER ? INTSXP
                                                    : LGLSXP;
  SEXP vector = vector_from(run, arg(box, PART_DATA), type, parts[PART_LENGTH]);
  if (parts[PART_EXTRAS]) Rf_copyMostAttrib(block_with(run, parts[PART_EXTRAS]).object, vector);
  if (parts[PART_RANK] > 1)
    set_dimensions(run, vector, parts);
  else if (parts[PART_LABELS])
    Rf_setAttrib(vector, R_NamesSymbol, labels_from(run, parts[PART_LABELS], parts[PART_LENGTH]));
  return vector;
}

static SEXP box_list(Run *run, const Node *box) {
  int count = box->args.count / 2;
  SEXP list = arena_keep(run->arena, Rf_allocVector(VECSXP, count)),
       names = arena_keep(run->arena, Rf_allocVector(STRSXP, count));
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

static SEXP box(Run *run, const Node *node) {
  bool is_vector = node->op == OP_BOX && node->args.count == PART_COUNT;
  int64_t tag = integer_of(run, arg(node, is_vector ? PART_TAG : 0));
  if (tag == KIND_UNSET) return NULL;
  if (tag <= KIND_NULL) return R_NilValue;
  if (is_vector) return box_vector(run, node);
  return node->op == OP_BOX ? object_of(run, arg(node, 1)) : box_list(run, node);
}

int64_t draw_key(void) {
  GetRNGstate();
  uint64_t low = (uint64_t)(unif_rand() * 0x1p32), high = (uint64_t)(unif_rand() * 0x1p32);
  return (int64_t)(high << 32 | low);
}

Slot run_object_op(Run *run, const Node *node) {
  switch (node->op) {
  case OP_INPUT: return (Slot){.object = run->found[node->which].value};
  case OP_ELEMENT:
    return (Slot){.object =
                      VECTOR_ELT(object_of(run, arg(node, 0)), integer_of(run, arg(node, 1)))};
  case OP_PART: return take_part(run, node);
  case OP_NEW_LABELS:
    return (Slot){.scalar = {gather_labels(run, buffer_of(run, arg(node, 0)),
                                           integer_of(run, arg(node, 1)))}};
  case OP_FIND_LABEL:
    return (Slot){.scalar = {find_label(run, integer_of(run, arg(node, 0)),
                                        integer_of(run, arg(node, 1)), arg(node, 2)->type->text)}};
  case OP_TAPE: return (Slot){.object = tape_vector(run, node)};
  case OP_RANDOM_KEY: return (Slot){.scalar = {draw_key()}};
  case OP_OUTPUT: return *slot_of(run, arg(node, 0));
  default: return (Slot){.object = box(run, node)};
  }
}
