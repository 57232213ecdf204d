// The types of plain R objects. classed.h adds those that have a class.
#ifndef GPUCOMPILE_DESCRIBE_H
#define GPUCOMPILE_DESCRIBE_H

#include "ir/type.h"

// KIND_ANY for whatever compiled code cannot hold.
Type describe(Arena *arena, SEXP object);
// Whether code for a type from describe() can take this object. Allocates nothing that lasts.
// Of a series it sees only a few elements, since the code may turn out not to be worth running.
bool has_type(SEXP object, Type type);
// For an object that has passed that test: the rest of it, and how many objects that looks at.
bool has_type_throughout(SEXP object, Type type);
double count_unseen(SEXP object, Type type);

// The same for the elements of a list, whatever its class. The fields have room for one more.
bool can_be_record(SEXP list);
Field *describe_record(Arena *arena, SEXP list);
bool has_fields(SEXP list, const Field *fields, int count);

// As for an element of a list: a string is text, and what cannot be held is opaque.
Type describe_element(Arena *arena, SEXP object);
// The type may be wider than the object's own.
bool is_element_of(SEXP object, Type type);
// "" if it has none.
const char *field_name(SEXP list, int i);

// Whether the host can lay out a list of such elements as a series.
bool can_be_packed(Type element);
// "a character vector", for an object that compiled code cannot hold.
const char *describe_in_words(Arena *arena, SEXP object);
// True if it has attributes other than names, dim and dimnames.
bool has_extras(SEXP vector);
bool has_null_dimnames(SEXP vector);

static inline bool has_attribute(SEXP object, SEXP name) {
  return Rf_getAttrib(object, name) != R_NilValue;
}

#endif
