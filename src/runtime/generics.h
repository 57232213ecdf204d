// Generics whose methods R calls as their twins (R/generics.R).
#ifndef GPUCOMPILE_GENERICS_H
#define GPUCOMPILE_GENERICS_H

#include <Rinternals.h>

// Both are for .External2(), in the generic's frame. They take the twins of a report, and the list
// that leading_call() makes.

// To come just before UseMethod().
SEXP ffi_offer_method(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// Gives the second argument for standardGeneric().
SEXP ffi_generic_with_twin(SEXP call, SEXP op, SEXP arguments, SEXP frame);

#endif
