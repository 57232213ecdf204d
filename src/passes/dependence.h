// The checks with which a pass picks dependent loops.
#ifndef GPUCOMPILE_PASSES_DEPENDENCE_H
#define GPUCOMPILE_PASSES_DEPENDENCE_H

#include "analysis/dependence.h"
#include "passes/pass.h"

// A counted loop that is dependent, as are all those around it.
bool is_lone_dependent_loop(const Context *context, const Node *node);
// One of those that can be long and holds no other.
bool is_long_plain_recurrence(const Context *context, const Node *node);

#endif
