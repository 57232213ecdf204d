// Which doubles are likely to hold whole numbers.
#ifndef GPUCOMPILE_WHOLE_H
#define GPUCOMPILE_WHOLE_H

#include "ir/ir.h"

// The operands, from `first` to before `end`, that make a double whole if they all are.
typedef struct {
  const Node *node;
  int first, end;
} Sources;

// None, if the node is not exact on integers. Those of `floor(x / 2)` are its division's.
Sources sources_of(const Node *real);
bool is_whole_constant(const Node *real);
// Whether a value that comes by several paths, or round a loop, is likely to be whole on them all.
bool stays_whole(const Node *join);
// Whether it is worth guessing that arithmetic which ends in a subscript is on whole numbers.
bool is_likely_whole(const Node *real);
// A carry is taken not to be, so that asking of its next value is a proof by induction.
bool may_be_negative_zero(const Node *real, const Node *carry);

#endif
