// Tells R where the code stands that cannot be compiled, for gpuExplain() and `strict = TRUE`.
#ifndef GPUCOMPILE_BLOCKERS_H
#define GPUCOMPILE_BLOCKERS_H

#include "runtime/region.h"

// The marker of the statement that a refusal is about, which may lie in a helper. R_NilValue if the
// code is not to blame, but data that R has to warn or fail on.
SEXP blamed_marker(const Region *region, const char *reason);

// Sets the region's `strict_gaps`. Call once it has types, and before it is lowered.
void find_strict_gaps(Region *region);
// Raises the error for the first of those that the flags in `frame` do not rule out.
void refuse_strict_gaps(const Region *region, SEXP frame);

SEXP ffi_is_compiled_name(SEXP name);

#endif
