// What can be known of each R value before it exists: its type, and what is wanted of it.
#ifndef GPUCOMPILE_INFER_H
#define GPUCOMPILE_INFER_H

#include "ir/ir.h"

// Gives every R value a type, and removes the code that is never reached. What cannot be typed
// becomes an r.unsupported node, which traps if it is reached.
//
// Returns such a node if it lies on the normal course of the code, so that the region would be
// replayed every time, or else the node at which the code is too large. Otherwise NULL.
const Node *infer_types(Func *fn);

// For the reader: see Settler.
Node *settle_by_rule(Func *fn, const Node *node);

// The functions that must be inlined instead, once there are types (see instances.c).
Nodes find_misfits(Func *fn);

// Once there are types: a call that must be left to R with all that leads to it, or NULL.
const Node *find_fragile_call(Func *fn);

// Whether any operand of a typed R operation may be longer than 1.
bool takes_vector(const Node *node);

// About how many nodes a typed one will be lowered to, without those in its blocks.
int lowered_size(const Node *node);

// Sets every R value's `need`, from the outputs backward.
void find_needs(Func *fn);

#endif
