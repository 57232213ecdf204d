// The types that gpuExplain() shows.
#ifndef GPUCOMPILE_RUNTIME_TYPES_H
#define GPUCOMPILE_RUNTIME_TYPES_H

#include "runtime/region.h"

// Tells the report what was inferred for the user's variables. The region is not yet lowered.
void record_types(const Region *region);

#endif
