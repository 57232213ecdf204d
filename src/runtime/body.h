// The bodies of functions and of loops that R runs, each with a plain copy (R/bodies.R).
#ifndef GPUCOMPILE_BODY_H
#define GPUCOMPILE_BODY_H

#include "runtime/block.h"

// Runs the body of a compiled function.
SEXP run_compiled(GuardedBlock *block, SEXP frame);

// .External2(C_run_body, block, code): as C_run_block, for a helper or a function literal.
SEXP ffi_run_body(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// .External2(C_run_pass, block): runs an iteration of a loop. TRUE if the loop is to end.
SEXP ffi_run_pass(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// .External2(C_run_plain_pass, block, code): the same without guards. R makes the jumps.
SEXP ffi_run_plain_pass(SEXP call, SEXP op, SEXP arguments, SEXP frame);
// FALSE if this pass of a body is to be plain. `asks` is NULL, or an integer flag that is cleared
// in place once the body need not ask any more.
SEXP ffi_is_awake(SEXP block, SEXP asks);
// Sets that flag, at the start of a loop or when a function literal is evaluated.
SEXP ffi_wake(SEXP block, SEXP asks);

#endif
