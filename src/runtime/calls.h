// Calls into R: a pure function of R's (R/calls.R) is evaluated in the middle of a run.
#ifndef GPUCOMPILE_CALLS_H
#define GPUCOMPILE_CALLS_H

#include "runtime/run.h"

// Executes the code of a region that has such calls.
void execute_with_calls(Run *run);
void evaluate_call(Run *run, const Node *call);
// Keeps an object alive until the same node is run again.
SEXP keep_for_node(Run *run, const Node *node, SEXP object);
void forget_for_node(Run *run, const Node *node);

// For execute_with_calls() of R/calls.R. `run` is an external pointer.
SEXP ffi_execute(SEXP run);
SEXP ffi_trap_if_calling(SEXP run);

#endif
