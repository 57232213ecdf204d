// What S3 dispatch depends on, found without running any of the user's code.
#ifndef GPUCOMPILE_S3_H
#define GPUCOMPILE_S3_H

#include "bytecode/lookup.h"

// A symbol that stands for the object's attribute "class".
SEXP classes_key(SEXP object);

// Among the methods that are registered for a generic whose environment is `home`. The value is no
// function if versions of R might look among others.
Found find_registered(SEXP method, SEXP generic, SEXP home);

// Of a method that the caller can see and one that is registered, either of which may be absent,
// the one that R would call. NULL if that would depend on the order of R's search.
const Found *sure_method(const Found *visible, const Found *registered);

typedef struct {
  SEXP name, function;
} ForeseenMethod;

// For an object with these classes, given the environments of the generic's caller and of the
// generic. Its function is NULL unless R is sure to call it.
ForeseenMethod foresee_method(SEXP generic, SEXP classes, SEXP caller, SEXP home);

#endif
