// R objects in a run, shared by the files that take them apart and put them together.
#ifndef GPUCOMPILE_OBJECTS_H
#define GPUCOMPILE_OBJECTS_H

#include "runtime/calls.h"

// For the rest of the run, unless it is part of an argument that a loop makes again and again.
static inline SEXP keep_object(Run *run, SEXP object) {
  return run->boxing ? keep_for_node(run, run->boxing, object) : arena_keep(run->arena, object);
}

static inline SEXP new_vector_for(Run *run, SEXPTYPE type, int64_t length) {
  return keep_object(run, Rf_allocVector(type, length));
}

// objects.c
SEXP object_of(Run *run, const Node *node);
// Names, or those of one dimension, counted from 0.
SEXP labels_of(SEXP vector, int dimension);
// Any but PART_DATA.
int64_t attribute_part(Run *run, SEXP object, Part part);

// labels.c. See Part for handles.
int64_t new_handle(Run *run, SEXP object);
// The same, but times that have the same attributes have the same handle.
int64_t shared_handle(Run *run, SEXP object);
SEXP object_at(Run *run, int64_t handle);
SEXP labels_from(Run *run, int64_t handle, int64_t count);
int64_t gather_labels(Run *run, Buffer *handles, int64_t count);
int64_t find_label(Run *run, int64_t handle, int64_t count, SEXP string);

// codes.c. See KIND_TEXT.
int code_at(Run *run, SEXP strings, int64_t at);
// Of a string of one byte.
int code_of_letter(Run *run, char letter);
SEXP string_with(const Run *run, int code);

// box.c: every op that BOXES.
SEXP box_object(Run *run, const Node *node);

#endif
