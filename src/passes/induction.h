// What the `induction` pass does in other files.
#ifndef GPUCOMPILE_INDUCTION_H
#define GPUCOMPILE_INDUCTION_H

#include "passes/pass.h"

// A variable that a loop only leaves behind no longer links its iterations.
bool drop_last_values(const Context *context, Node *loop);

#endif
