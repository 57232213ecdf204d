// The types of R objects.
#ifndef GPUCOMPILE_DESCRIBE_H
#define GPUCOMPILE_DESCRIBE_H

#include "ir/type.h"

// KIND_ANY for whatever compiled code cannot hold.
Type describe(Arena *arena, SEXP object);
// Whether describe() would give this type. Allocates nothing that lasts.
// Whether the host can lay out a list of such elements as a series.
bool can_be_packed(Type element);
// As describe(), but code that runs in the frame may also read the fields of a list with a class.
Type describe_variable(Arena *arena, SEXP object, SEXP frame);
bool is_described_by(SEXP object, Type type, SEXP frame);
// "a character vector", for an object that compiled code cannot hold.
const char *describe_in_words(Arena *arena, SEXP object);
// True if it has attributes other than names, dim and dimnames.
bool has_extras(SEXP vector);

#endif
