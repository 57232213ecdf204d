#ifndef GPUCOMPILE_CUT_H
#define GPUCOMPILE_CUT_H

#include "passes/pass.h"

// Whether a launch might pay for a loop.
bool can_be_long(const Node *loop);

#endif
