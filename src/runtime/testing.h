// Ways into the compiler for the package's own tests.
#ifndef GPUCOMPILE_TESTING_H
#define GPUCOMPILE_TESTING_H

#include <Rinternals.h>

// Parses a string of IR, runs the named stages ("infer" or passes) on it, and prints the result.
SEXP ffi_run_stages(SEXP text, SEXP stages, SEXP lanes);
// The number of operands of each opcode in the reader's table, by name.
SEXP ffi_opcodes(void);

#endif
