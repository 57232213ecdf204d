// The types of variables, which may also be objects whose class makes no difference to what is
// compiled of them: lists (see is_instance()) and odd vectors.
#ifndef GPUCOMPILE_CLASSED_H
#define GPUCOMPILE_CLASSED_H

#include "bytecode/lookup.h"

// As describe(), for code that runs in the frame.
Type describe_variable(Arena *arena, SEXP object, SEXP frame);
// Whether code for a type from describe_variable() can take this object. Guards call it, so it
// allocates nothing that lasts.
bool is_described_by(SEXP object, Type type, SEXP frame);
// What the object would be if it were opaque.
Seal seal_of(SEXP object);

#endif
