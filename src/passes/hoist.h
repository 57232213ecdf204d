// The parts of `hoist` that move more than one node at a time. Call speculate() after them.
#ifndef GPUCOMPILE_HOIST_H
#define GPUCOMPILE_HOIST_H

#include "ir/ir.h"

// Inner loops that compute the same in every iteration.
bool hoist_work(Func *fn, Node *loop);
// Work on names.
bool hoist_labels(Func *fn, Node *loop);
// Copies that a time loop would make at each step. For IR that has buffers.
bool hoist_copies(Func *fn, Node *loop);

#endif
