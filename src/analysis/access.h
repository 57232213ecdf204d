// Where a subscript falls as the loops of a nest go round: a start, and a stride for each loop, in
// each dimension. This is Futhark's LMAD, and all that the loop passes know of subscripts.
#ifndef GPUCOMPILE_ACCESS_H
#define GPUCOMPILE_ACCESS_H

#include "ir/affine.h"

enum { MAX_STRIDES = 3 };

// The subscript gains `factor * scale` in each iteration of the loop.
typedef struct {
  const Node *loop;
  int64_t factor;
  Node *scale; // NULL for 1
} Stride;

typedef struct {
  Node *subscript;
  Node *extent; // NULL in the last dimension
  Affine form;
  bool is_regular; // nothing changes it within the nest but its strides
  int count;
  Stride strides[MAX_STRIDES];
} Dimension;

typedef struct {
  const Node *nest;
  int rank;
  Dimension dims[MAX_RANK]; // the row first
} Access;

// `nest` is a loop around the subscript's use. What is computed outside it counts as constant.
Access describe_access(Node *subscript, const Node *nest);
// NULL if the dimension does not move with the loop.
const Stride *stride_along(const Dimension *dim, const Node *loop);

typedef enum { STEP_NONE, STEP_NEXT, STEP_PREVIOUS, STEP_EVEN, STEP_IRREGULAR } Step;
// How the element moves from one iteration of a loop to the next, with the others held still.
Step step_along(const Access *access, const Node *loop);
// How many reads and writes in the nest go to the next element as the loop goes round.
int count_unit_strides(const Node *nest, const Node *loop);
// Within one iteration of every loop.
bool is_same_element(const Access *x, const Access *y);
// Whether `y` comes to an element a fixed number of the loop's iterations after `x` does.
bool find_distance(const Access *x, const Access *y, const Node *loop, int64_t *distance);
// Whether one dimension shows that they share an element at no other distance, whatever the nest's
// other loops do.
bool meet_only_at_distance(const Access *x, const Access *y, const Node *loop, int64_t *distance);
// The subscript in another iteration of the nest's own loop. It must be regular and have constant
// strides along that loop alone. It may be built outside the loop.
Node *build_subscript_at(Builder *b, const Access *access, int64_t iteration);
// Whether a subscript's row and column are the indices of the two loops, either way round.
bool is_cell_of(const Node *subscript, const Node *one, const Node *other);

// disjoint.c

// True if `x` in one iteration of the nest's own loop is never `y` in another. Unless `conditions`
// is NULL, that may rest on some which are built before the loop and added there, to be checked.
bool are_disjoint(Func *fn, const Access *x, const Access *y, Nodes *conditions);

// rising.c
// The read of `index[i]` that a subscript follows, if that vector is likely to increase. Or NULL.
// Needs `users`.
Node *rising_index_behind(const Node *subscript, const Node *loop);

#endif
