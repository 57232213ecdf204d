// A sweep is an inner loop whose reads a GPU's work-group had better make together, into tiles of
// local memory. Either several work-items read the same elements, as in an n-body sum or a product
// of matrices, or each goes down a stretch of its own, which would not be coalesced.
#ifndef GPUCOMPILE_SWEEP_H
#define GPUCOMPILE_SWEEP_H

#include "ir/ir.h"

// Which work-items have the same elements of a tile.
typedef enum { SHARED_BY_ALL, SHARED_BY_ROW, SHARED_BY_COLUMN, SHARED_BY_NONE } Sharers;

// A read that goes through local memory, and what its subscript follows.
typedef struct {
  const Node *read;
  Sharers sharers;
  bool follows_sweep;
  bool is_contiguous; // along the sweep
  const Node *across; // a loop inside the sweep, as over a row of a matrix, or NULL
} Tile;

typedef struct {
  Node *loop; // NULL if there is no sweep
  LIST_OF(Tile) tiles;
  int cost; // of its body
} Sweep;

// `rows` is NULL unless the kernel is launched as a plane (plane.h).
Sweep describe_sweep(Arena *arena, const Node *kernel, const Node *rows, Node *loop);
// Within `owner`, which is the kernel's loop or stands in it.
Sweep costliest_sweep(Arena *arena, const Node *kernel, const Node *rows, const Node *owner);

#endif
