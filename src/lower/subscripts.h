// A subscript, seen as the positions that it selects along one dimension.
#ifndef GPUCOMPILE_SUBSCRIPTS_H
#define GPUCOMPILE_SUBSCRIPTS_H

#include "infer/rules.h"
#include "lower/lower.h"

typedef struct {
  Selection selection;
  Node *extent, *count;
  Node *position;       // the one that is selected, or left out
  const Parts *numbers; // those that are selected, from 1
  Guess sign, bound;    // what a failed check means
  bool may_be_na;       // a position may be negative, for NA
  bool may_overrun;     // or past the end
} Subscript;

typedef struct {
  int count;
  Subscript of[MAX_RANK];
  Node *total; // how many elements they select together
} Subscripts;

static inline bool has_one_subscript(const Node *node) {
  return node->args.count == FIRST_SUBSCRIPT + 1;
}

// Those of an r.subset or an r.assign on `x`.
Subscripts lower_subscripts(Builder *b, const Node *node, const Parts *x);
Subscript named_subscript(Builder *b, const Parts *x, int dimension, int rank, Type name);
// The position of selected element `k`, both from 0.
Node *position_at(Builder *b, const Subscript *subscript, Node *k);
// Where the element with these positions is in the data.
Node *offset_of(Builder *b, Node *const *positions, Node *const *extents, int rank);

#endif
