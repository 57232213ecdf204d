// The parts of R's C API that differ between versions.
#ifndef GPUCOMPILE_COMPAT_H
#define GPUCOMPILE_COMPAT_H

#include <stdbool.h>

#include <Rinternals.h>
#include <Rversion.h>

#if R_VERSION < R_Version(4, 5, 0)
#define R_ClosureFormals FORMALS
#define R_ClosureBody BODY
#define R_ClosureEnv CLOENV
#define R_ParentEnv ENCLOS
#define ANY_ATTRIB(x) (ATTRIB(x) != R_NilValue)
// For a native string. It is also true of a single-byte encoding.
#define Rf_charIsASCII(x) (R_nchar(x, Chars, TRUE, FALSE, "") == LENGTH(x))
#endif

typedef enum { BINDING_NONE, BINDING_VALUE, BINDING_PROMISE, BINDING_UNREADABLE } BindingState;

typedef struct {
  BindingState state;
  SEXP value;       // or the expression of a promise that is not yet forced
  SEXP environment; // of that promise
  bool was_promised;
} Binding;

// Looks in one environment, and runs no R code.
Binding peek_binding(SEXP environment, SEXP symbol);
// The same for `..k`, in an environment that has `...`.
Binding peek_dot(SEXP environment, int k);
// The environment must have `...`.
int count_dots(SEXP environment);
int count_attributes(SEXP object);

#endif
