// How R code holds on to what C has made for it.
#ifndef GPUCOMPILE_HANDLE_H
#define GPUCOMPILE_HANDLE_H

#include <Rinternals.h>

// An external pointer to `data`, which keeps `owner` alive and saves nothing of it. So its address
// is NULL in code that has been saved and loaded.
SEXP owning_pointer(void *data, SEXP owner);

#endif
