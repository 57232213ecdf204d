#ifndef GPUCOMPILE_EXTRACT_KERNELS_H
#define GPUCOMPILE_EXTRACT_KERNELS_H

#include "passes/pass.h"

// Whether a launch might pay for a loop.
bool can_be_long(const Node *loop);

#endif
