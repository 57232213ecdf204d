#include "analysis/plane.h"

#include <stdlib.h>

#include "ir/affine.h"

bool is_coordinate(const Node *value, const Node *grid, const Node *rows) {
  return (value->op == OP_MOD || value->op == OP_QUOTIENT) && arg(value, 0) == index_of(grid) &&
         arg(value, 1) == rows;
}

// Sums, scratch memory and tallies go by a work-item's place in a line.
Node *rows_of_plane(const Node *grid) {
  if (has_carries(grid) || contains_op(grid, OP_BUFFER) || contains_op(grid, OP_ACCUMULATE))
    return NULL;
  EACH_NODE (node, grid->blocks[0]) {
    Node *rows = node->op == OP_QUOTIENT ? arg(node, 1) : NULL;
    if (rows && is_coordinate(node, grid, rows) && !is_within(rows, grid) && rows->range.low >= 0)
      return rows;
  }
  return NULL;
}

// Whether it is one coordinate, OP_MOD or OP_QUOTIENT, plus what the host knows.
static bool follows(Node *subscript, Op coordinate, const Node *grid, const Node *rows) {
  const Affine form = affine_of(subscript);
  int found = 0;
  for (int i = 0; i < form.count; i++) {
    const Term term = form.terms[i];
    if (!is_within(term.atom, grid)) continue;
    if (term.atom->op != coordinate || term.factor != 1 || !is_coordinate(term.atom, grid, rows))
      return false;
    found++;
  }
  return found == 1 && !form.overflowed;
}

static bool reads_cell(const Node *node, const Node *grid, const Node *rows) {
  const Node *at = node->op == OP_READ ? arg(node, 1) : NULL;
  return at && at->op == OP_OFFSET && !is_within(arg(at, 1), grid) &&
         follows(arg(at, 0), OP_MOD, grid, rows) && follows(arg(at, 2), OP_QUOTIENT, grid, rows) &&
         !writes_to(grid, arg(node, 0));
}

static bool is_near(Node *x, Node *from, int *distance) {
  const Affine difference = affine_difference(x, from);
  *distance = (int)difference.constant;
  return !difference.overflowed && !difference.count && llabs(difference.constant) <= WIDEST_HALO;
}

static void add_if_near(Arena *arena, Stencil *stencil, const Node *first, const Node *read) {
  const Node *at = arg(read, 1), *origin = arg(first, 1);
  Neighbour n = {.read = read};
  if (arg(read, 0) != arg(first, 0) || arg(at, 1) != arg(origin, 1) ||
      !is_near(arg(at, 0), arg(origin, 0), &n.down) ||
      !is_near(arg(at, 2), arg(origin, 2), &n.right))
    return;
  Stencil wider = {stencil->reads, (int)least(stencil->top, n.down),
                   (int)least(stencil->left, n.right), (int)most(stencil->bottom, n.down),
                   (int)most(stencil->right, n.right)};
  if (wider.bottom - wider.top > WIDEST_HALO || wider.right - wider.left > WIDEST_HALO) return;
  *stencil = wider;
  PUSH(arena, stencil->reads, n);
}

Stencil find_stencil(Arena *arena, const Node *grid, const Node *rows) {
  enum { LEAST_READS = 4, MOST_CANDIDATES = 64 };
  Nodes reads = {0};
  EACH_NODE_WITHIN (node, grid)
    if (reads.count < MOST_CANDIDATES && reads_cell(node, grid, rows)) PUSH(arena, reads, node);
  Stencil best = {0};
  for (int first = 0; first < reads.count; first++) {
    Stencil stencil = {0};
    for (int i = first; i < reads.count; i++)
      add_if_near(arena, &stencil, reads.at[first], reads.at[i]);
    if (stencil.reads.count >= LEAST_READS && stencil.reads.count > best.reads.count)
      best = stencil;
  }
  return best;
}
