// Calls from C into the package's R code, and the reading and making of what is passed.
#ifndef GPUCOMPILE_CALLBACK_H
#define GPUCOMPILE_CALLBACK_H

#include <stdbool.h>

#include <Rinternals.h>

// While C holds R's random stream, the generator is ahead of `.Random.seed`. Any R code may reset
// it, even by loading a package, so the stream is yielded for each call. True if it was held.
void hold_stream(void);
bool yield_stream(void);

SEXP package_namespace(void);
// The arguments, which the caller protects, are passed as they are and end with NULL.
SEXP call_package(const char *function, const SEXP *arguments);
#define CALL_PACKAGE(function, ...) call_package(function, (const SEXP[]){__VA_ARGS__, NULL})

// An element of a named list, or a variable of an environment.
SEXP member(SEXP object, const char *name);
SEXP utf8_string(const char *text);
const char *symbol_text(SEXP symbol);

#endif
