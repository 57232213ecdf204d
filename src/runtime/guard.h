// The guards of statements. R/guard.R shows the code that they appear in.
#ifndef GPUCOMPILE_GUARD_H
#define GPUCOMPILE_GUARD_H

#include <Rinternals.h>

// .External2(C_guard, guards, position): an Answer for the statement at that integer, from 1.
SEXP ffi_guard(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// The value that a region has returned. `guards` is an external pointer from ffi_new_guards().
SEXP ffi_take_result(SEXP guards);
// Gives the note about slow work in R if it is due, and returns `value`.
SEXP ffi_note_if_slow(SEXP guards, SEXP value);
// `stretch` is an environment. The others are logicals that say which arms each statement has.
SEXP ffi_new_guards(SEXP stretch, SEXP has_result, SEXP has_inside);

#endif
