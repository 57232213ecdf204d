// Whether two accesses in a loop can meet.
#ifndef GPUCOMPILE_OVERLAP_H
#define GPUCOMPILE_OVERLAP_H

#include "ir/build.h"

// True if subscript `x` in one iteration is never `y` in another. Unless `conditions` is NULL, that
// may rest on some which are built before the loop and added there, for the caller to check.
bool iterations_are_apart(Func *fn, Node *loop, Node *x, Node *y, Nodes *conditions);

#endif
