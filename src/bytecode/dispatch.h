// The S3 methods that R would call where compiled code calls none.
#ifndef GPUCOMPILE_DISPATCH_H
#define GPUCOMPILE_DISPATCH_H

#include "bytecode/code.h"

// Whether code in the frame can see one, or one is registered.
bool has_method(const char *generic, const char *class, SEXP frame);
// The same, up to the global environment only: one of the user's rather than of R's.
bool has_own_method(const char *generic, const char *class, SEXP frame);

// Adds the methods that would change what a function of base R does, were the user to define them.
void add_absent_methods(Arena *arena, SEXP generic, SEXP frame, Symbols *absent);
// One of those that has been defined since, or NULL.
SEXP find_new_method(const Symbols *absent, SEXP frame);

#endif
