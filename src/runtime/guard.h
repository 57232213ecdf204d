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
// `stretch` is an environment. The others are logicals that say which arms each statement has.
SEXP ffi_new_guards(SEXP stretch, SEXP has_result, SEXP has_inside);

// An external pointer to code that is still to be compiled from `recipe`, a list (R/defer.R).
SEXP ffi_new_deferred(SEXP recipe);
// .External2(C_run_deferred, deferred, code): evaluates it in the caller's frame. The list `code`
// holds its plain form.
SEXP ffi_run_deferred(SEXP call, SEXP op, SEXP arguments, SEXP frame);

// An external pointer to the twins of one report, which is an environment (R/twins.R).
SEXP ffi_new_twins(SEXP report);
// The twin of any object, or the object. If it is of no use to match.fun(), and the list `name`
// holds a symbol, that symbol.
SEXP ffi_twin(SEXP twins, SEXP object, SEXP name);
// .External2(C_callee, twins, name): the twin of the function that the symbol in a list names.
SEXP ffi_callee(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// Turns each call within `code` into its attribute "gpucompile_shown", in place (R/disguise.R).
SEXP ffi_undisguise(SEXP code);
// The body of a closure as eval() can run it, which is bytecode if it has been compiled.
SEXP ffi_body_of(SEXP closure);

// An external pointer to `data`, which keeps `owner` alive and saves nothing of it.
SEXP owning_pointer(void *data, SEXP owner);

// The environment in which a state keeps what is not saved with it; empty at first.
SEXP ffi_cache(SEXP state);
// What a symbol means in an environment, as data or, if the flag says so, as a function. NULL if
// finding out would run code.
SEXP ffi_peek(SEXP symbol, SEXP environment, SEXP as_function);

#endif
