// What the passes that make compensated sums cheaper have in common.
#ifndef GPUCOMPILE_OFFSET_SUM_H
#define GPUCOMPILE_OFFSET_SUM_H

#include "passes/pass.h"

// If `loop` is one compensated sum from zero, of terms that are never negative and as many in every
// lane, the loop around it that has the lanes. Otherwise NULL.
Node *lanes_around_positive_sum(const Context *context, const Node *loop);

#endif
