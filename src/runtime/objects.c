// Runs the operations on R objects, most of which take an input apart into machine values.
#include "runtime/objects.h"
#include "bytecode/callback.h"
#include "bytecode/describe.h"
#include "bytecode/varieties.h"
#include "runtime/ownership.h"
#include "runtime/views.h"

SEXP object_of(Run *run, const Node *node) {
  return is_const(node) ? keep_object(run, utf8_string(node->type->text))
                        : slot_of(run, node)->object;
}

SEXP labels_of(SEXP vector, int dimension) {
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

// A data frame has none if it has just automatic row names. Dimnames that are all NULL cannot be
// made again, so they count as unknown.
static int64_t extras_of(Run *run, SEXP object) {
  if (Rf_isArray(object) && has_null_dimnames(object)) return -1;
  if (!has_extras(object)) return 0;
  if (time_variety(object)) return shared_handle(run, object);
  const bool is_plain = is_data_frame(object) && can_be_record(object) &&
                        count_attributes(object) == 3 && has_attribute(object, R_NamesSymbol) &&
                        CALL_PACKAGE("given_row_names", object) == R_NilValue;
  return is_plain ? 0 : new_handle(run, object);
}

int64_t attribute_part(Run *run, SEXP object, Part part) {
  if (part == PART_LENGTH) return Rf_xlength(object);
  if (part == PART_TAG) return kind_of(object);
  if (part == PART_EXTRAS) return extras_of(run, object);
  if (part == PART_LABELS && Rf_inherits(object, "data.frame") && can_be_record(object))
    return new_handle(run, arena_keep(run->arena, CALL_PACKAGE("given_row_names", object)));
  if (part >= PART_LABELS) return new_handle(run, labels_of(object, (int)part - PART_LABELS));
  if (TYPEOF(object) == VECSXP) // a data frame, whose one extent is its number of rows
    return Rf_xlength(Rf_getAttrib(object, R_RowNamesSymbol));
  SEXP dim = Rf_getAttrib(object, R_DimSymbol);
  if (part == PART_RANK) return most(Rf_length(dim), 1);
  return (int)part - PART_EXTENT < Rf_length(dim) ? INTEGER_ELT(dim, part - PART_EXTENT) : 0;
}

static Slot take_part(Run *run, const Node *part) {
  View view = view_of(run, arg(part, 0));
  if (part->which == PART_LENGTH) return (Slot){.scalar = {view.size}};
  if (part->which != PART_DATA)
    return (Slot){.scalar = {attribute_part(run, view.object, part->which)}};
  if (!is_array(part->rep)) return (Slot){.scalar = view_at(run, &view, 0, part->rep)};
  if (!comes_of_call(part)) return (Slot){.buffer = buffer_for_input(run, &view, part->rep)};
  // Each result of a call takes the place of the one before.
  Buffer *buffer = buffer_of(run, part) ? buffer_of(run, part) : buffer_new(run, part->rep);
  buffer_fill(run, buffer, &view);
  return (Slot){.buffer = buffer};
}

static SEXP box_argument(Run *run, const Node *box) {
  forget_for_node(run, run->boxing = box);
  SEXP object = box_object(run, box);
  run->boxing = NULL;
  return object;
}

// R copies a vector that it does not own, and does so faster than a loop on the host would. False
// leaves the copy to that loop or its kernel.
static bool borrow(Run *run, const Node *node) {
  Buffer *buffer = buffer_of(run, arg(node, 0));
  const Buffer *input = buffer_of(run, arg(node, 1));
  if (owns_vector(run, arg(arg(node, 1), 0))) {
    buffer_borrow(run, buffer, input);
    return true;
  }
  return run->launching != LAUNCH_ALWAYS && buffer_copy(run, buffer, input);
}

// The operations that give one object for another. What VIEWS an object just passes it on.
static SEXP derived_object(Run *run, const Node *node) {
  SEXP object = object_of(run, arg(node, 0));
  if (has(node, VIEWS)) return object;
  if (node->op == OP_MAKE_NAMES)
    return arena_keep(run->arena, CALL_PACKAGE(arg(node, 1)->type->text, object));
  return TYPEOF(object) == VECSXP ? VECTOR_ELT(object, integer_of(run, arg(node, 1)))
                                  : Rf_getAttrib(object, R_LevelsSymbol);
}

Slot run_object_op(Run *run, const Node *node) {
  switch (node->op) {
  case OP_INPUT: return (Slot){.object = run->found[node->which].value};
  case OP_LABELS:
    return (Slot){.object = labels_from(run, integer_of(run, arg(node, 0)),
                                        most(integer_of(run, arg(node, 1)), 0))};
  case OP_HANDLE: return (Slot){.scalar = {shared_handle(run, object_of(run, arg(node, 0)))}};
  case OP_PART: return take_part(run, node);
  case OP_ROUGH_CELLS: return (Slot){.scalar = {count_cells_roughly(run, arg(node, 0))}};
  case OP_BORROW: return (Slot){.scalar = {borrow(run, node)}};
  case OP_NEW_LABELS:
    return (Slot){.scalar = {gather_labels(run, buffer_of(run, arg(node, 0)),
                                           integer_of(run, arg(node, 1)))}};
  case OP_FIND_LABEL:
    return (Slot){
        .scalar = {find_label(run, integer_of(run, arg(node, 0)), integer_of(run, arg(node, 1)),
                              object_of(run, arg(node, 2)))}};
  case OP_BY_DEVICE:
    return (Slot){.scalar = scalar_of(run, arg(node, run->region->target.lanes == 1))};
  case OP_HEADROOM:
    return (Slot){.scalar = {least(Rf_asInteger(CALL_PACKAGE("headroom", NULL)), MAX_HEADROOM)}};
  case OP_RANDOM_KEY: return (Slot){.scalar = {draw_key()}};
  case OP_OUTPUT: return *slot_of(run, arg(node, 0));
  default:
    if (node->flags & FLAG_ARGUMENT) return (Slot){.object = box_argument(run, node)};
    return (Slot){.object = has(node, BOXES) ? box_object(run, node) : derived_object(run, node)};
  }
}
