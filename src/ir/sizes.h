// The sizes that a region may be compiled for: lengths, extents and whole numbers of its inputs.
//
// A region serves for data of every size. But where much of a long job is in loops of a few trips,
// as over the states of a model, it is compiled once more with the sizes behind those as constants.
// Its short loops are then unrolled, and its short vectors held in registers.
#ifndef GPUCOMPILE_IR_SIZES_H
#define GPUCOMPILE_IR_SIZES_H

#include "ir/build.h"

enum { LARGEST_FIXED_SIZE = 8 };

// Tells a size from the region's others, in any compilation of it. 0 if the node is no such size.
uint64_t size_key(const Node *node);
// Whether it is within another loop, holds none, and might have just a few trips.
bool may_be_short(const Node *loop);
// Those that the trips of such loops follow from.
Nodes sizes_behind_short_loops(Func *fn);
// A constant in the place of a part of an input, if that is fixed. Otherwise the part.
Node *fixed_or_not(Builder *b, Node *part);

#endif
