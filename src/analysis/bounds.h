// The least and the greatest that an integer can be as loops go round, in terms of what they keep.
#ifndef GPUCOMPILE_BOUNDS_H
#define GPUCOMPILE_BOUNDS_H

#include "ir/affine.h"

typedef enum { LOWER = -1, UPPER = 1 } Side;

// Over `root`, which is a loop or an if, and the loops within it. The bound has `overflowed` if the
// integer depends on anything else in there.
Affine bound_over(Node *integer, const Node *root, Side side);
// Whether every value of `a` in the loop is below every value of `b`.
bool stays_below(Node *a, Node *b, const Node *loop);

#endif
