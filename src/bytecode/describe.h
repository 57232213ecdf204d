// The types of R objects.
#ifndef GPUCOMPILE_DESCRIBE_H
#define GPUCOMPILE_DESCRIBE_H

#include "ir/type.h"

// KIND_ANY for whatever compiled code cannot hold.
Type describe(Arena *arena, SEXP object);
// The same, but it also admits the objects with a class that code in the frame can read without
// meeting a method: lists (see is_instance()) and odd vectors.
Type describe_variable(Arena *arena, SEXP object, SEXP frame);
// Whether code for a type from describe_variable() can take this object. Guards call it, so it
// allocates nothing that lasts.
bool is_described_by(SEXP object, Type type, SEXP frame);
// Whether the host can lay out a list of such elements as a series.
bool can_be_packed(Type element);
// "a character vector", for an object that compiled code cannot hold.
const char *describe_in_words(Arena *arena, SEXP object);
// True if it has attributes other than names, dim and dimnames.
bool has_extras(SEXP vector);

#endif
