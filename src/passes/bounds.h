// For the passes that run a read ahead of a check that stood before it.
//
// A read may rest on checks of values that it does not use. Once `y <- x[1:n]` is fused into
// `y[k]`, only `k <= n` and `n <= length(x)` keep `x[k]` in bounds.
#ifndef GPUCOMPILE_BOUNDS_H
#define GPUCOMPILE_BOUNDS_H

#include "ir/ir.h"

// True for a check that could be of a subscript or a length.
bool may_check_bounds(const Node *node);
// Makes the node safe at any subscript if it is a load or a read, and likewise those within it.
void clamp_reads(Node *node);

#endif
