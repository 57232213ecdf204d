// Vectors that keep a copy on a device from one call to the next (gpuArray()).
#ifndef GPUCOMPILE_RESIDENT_H
#define GPUCOMPILE_RESIDENT_H

#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#include "runtime/copies.h"

void register_resident_classes(DllInfo *dll);

// The copies of a gpuArray, whatever attributes it has been given since, or NULL for another value.
Copies *find_copies(SEXP vector);
// Takes over a plain vector, and the device's copy of it.
SEXP new_resident(SEXP plain, const Copies *copies);
Copies *copies_of(SEXP resident);
// Gives up a gpuArray that nothing else refers to and whose host's copy is fresh.
SEXP take_plain(SEXP resident);

// A gpuArray like `x`, a logical, integer or double vector. One that already is is copied only if
// the logical `must_be_new`.
SEXP ffi_resident(SEXP x, SEXP must_be_new);

#endif
