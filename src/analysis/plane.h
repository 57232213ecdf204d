// A plane is a grid whose body divides its index into a row and a column, as a collapsed nest does.
// A GPU can launch it as a two-dimensional range, which needs no division, and whose work-groups
// are rectangles.
#ifndef GPUCOMPILE_PLANE_H
#define GPUCOMPILE_PLANE_H

#include "ir/ir.h"

// The divisor, which the host knows. NULL if the grid is no plane.
Node *rows_of_plane(const Node *grid);
// Whether a value is the row or the column. `rows` may be NULL.
bool is_coordinate(const Node *value, const Node *grid, const Node *rows);

enum { WIDEST_HALO = 4 }; // on both sides together

typedef struct {
  const Node *read;
  int down, right; // from the first of them
} Neighbour;

// Reads of one matrix at fixed distances from each other, which move with the row and the column.
typedef struct {
  LIST_OF(Neighbour) reads;
  int top, left, bottom, right; // the least and the greatest distances
} Stencil;

// The plane's largest, which has no reads unless a tile would save some.
Stencil find_stencil(Arena *arena, const Node *grid, const Node *rows);

#endif
