// The way into a compiled function.
#ifndef GPUCOMPILE_ENTER_H
#define GPUCOMPILE_ENTER_H

#include <Rinternals.h>

// .External2(C_enter, state): runs the guarded body in the caller's frame. `state` is an
// environment, which saved functions hold, so this entry point must never change.
SEXP ffi_enter(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// The environment in which a state keeps what is not saved with it; empty at first.
SEXP ffi_cache(SEXP state);
// What a symbol means in an environment, as data or, if the flag says so, as a function. NULL if
// finding out would run code.
SEXP ffi_peek(SEXP symbol, SEXP environment, SEXP as_function);

#endif
