// Simplifying one node, as the builder does to each that it makes.
#ifndef GPUCOMPILE_FOLD_H
#define GPUCOMPILE_FOLD_H

#include "ir/ir.h"

// A simpler node with the same value, or NULL. Anything new is built in front of `node`.
Node *fold(Func *fn, Node *node);
// Whether a double is known not to be below zero. It may still be NaN.
bool is_never_negative(const Node *real);

#endif
