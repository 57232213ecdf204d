// What a compiled function's body calls. R/guard.R shows the code that they appear in.
#ifndef GPUCOMPILE_GUARD_H
#define GPUCOMPILE_GUARD_H

#include <Rinternals.h>

// .External2(C_enter, state): runs the guarded body in the caller's frame. `state` is an
// environment, which saved functions hold, so this entry point must never change.
SEXP ffi_enter(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// .External2(C_guard, guards, position): an Answer for the statement at that integer, from 1.
SEXP ffi_guard(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// The value that a region has returned. `guards` is an external pointer from ffi_new_guards().
SEXP ffi_take_result(SEXP guards);
// Gives the note about slow work in R if it is due, and returns `value`.
SEXP ffi_note_if_slow(SEXP guards, SEXP value);
// `stretch` is an environment, `returns` a logical for each statement, `always_offloads` a flag.
SEXP ffi_new_guards(SEXP stretch, SEXP returns, SEXP always_offloads);

// The environment in which a state keeps what is not saved with it; empty at first.
SEXP ffi_cache(SEXP state);
// What a symbol means in an environment, as data or, if the flag says so, as a function. NULL if
// finding out would run code.
SEXP ffi_peek(SEXP symbol, SEXP environment, SEXP as_function);

#endif
