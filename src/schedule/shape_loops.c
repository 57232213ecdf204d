// Makes the last choices about how each loop is written out, once its body is final.
//
// On a CPU, a small body would feel the mask of the last round, so the full rounds get a copy
// without one. And a grid in a serial kernel is shared among threads, if it has no sum whose order
// would then change. On a GPU, a plane gets a two-dimensional range, and a kernel's costliest sweep
// goes through tiles. It has only one, because PoCL's time to build doubles with each loop that
// holds a barrier.
#include "analysis/plane.h"
#include "analysis/sweep.h"
#include "analysis/variance.h"
#include "schedule/pipeline.h"

bool combines_in_groups(const Target *target, const Node *loop) {
  enum { MOST_CARRIES = 16 };
  int carries = 0;
  EACH_CARRY (carry, loop) carries++;
  return target->lanes == 1 && is_grid(loop) && carries > 0 && carries <= MOST_CARRIES;
}

static bool is_worth_a_second_copy(const Node *loop) {
  enum { LEAST_COST = 2, MOST_COST = 150, DEAR = 10 }; // a plain copy waits on memory anyway
  int cost = 0;
  bool reads = false;
  EACH_NODE_WITHIN (node, loop) {
    if ((node->op == OP_MATH || node->op == OP_INVOKE) && node_cost(node) > DEAR) return false;
    cost += node_cost(node);
    reads |= node->op == OP_READ && node->variance == VARYING;
  }
  return reads && cost > LEAST_COST && cost <= MOST_COST;
}

// Whether its iterations may just as well run twice, and its first write is to neighbours.
static bool may_overlap(const Node *loop) {
  const Node *first = NULL;
  EACH_NODE_WITHIN (node, loop) {
    if (node->op == OP_LOOP || node->op == OP_CARRY || node->op == OP_ACCUMULATE) return false;
    if (node->op == OP_READ && writes_to(loop, arg(node, 0))) return false;
    if (!first && node->op == OP_WRITE) first = node;
  }
  return first && owner_of(first) == loop && pattern_in_lanes(first) == PATTERN_NEIGHBOURS;
}

static bool shape_rounds(Node *loop) {
  find_variance(loop);
  if (is_worth_a_second_copy(loop))
    loop->schedule.rounds = may_overlap(loop) ? ROUNDS_OVERLAPPING : ROUNDS_UNMASKED;
  clear_variance(loop);
  return loop->schedule.rounds >= ROUNDS_UNMASKED;
}

static bool tile_sweep(const Context *context, const Node *grid, const Node *rows) {
  if (has_carries(grid) && !combines_in_groups(context->target, grid)) return false;
  Node *sweep = costliest_sweep(context->fn->arena, grid, rows, grid).loop;
  if (sweep) sweep->schedule.rounds = ROUNDS_TILED;
  return sweep;
}

// A card's compiler would unroll them all, and run out of registers.
static bool keep_rolled(const Node *kernel) {
  enum { MOST_LOOPS = 12 };
  int loops = 0;
  EACH_NODE_WITHIN (node, kernel) loops += node->op == OP_LOOP;
  if (loops <= MOST_LOOPS) return false;
  EACH_NODE_WITHIN (node, kernel)
    if (node->op == OP_LOOP && !node->schedule.rounds) node->schedule.rounds = ROUNDS_ROLLED;
  return true;
}

static void lay_out_plane(Func *fn, Node *grid, Node *rows) {
  Builder b = build_before(fn, grid);
  Node *zero = const_int(fn, 0), *is_empty = BUILD(&b, OP_LE, arg(grid, 0), zero);
  build_check(&b, BUILD(&b, OP_OR, BUILD(&b, OP_LT, zero, rows), is_empty),
              "an index is divided by 0");
  grid->schedule.rounds = ROUNDS_PLANAR;
}

static bool shape_for_gpu(const Context *context, Node *grid) {
  Node *rows = rows_of_plane(grid);
  if (rows) lay_out_plane(context->fn, grid, rows);
  const bool is_tiled = tile_sweep(context, grid, rows);
  return keep_rolled(grid) || is_tiled || rows;
}

static bool can_be_shared(const Node *loop) {
  return is_grid(loop) && enclosing_loop(loop) && can_be_long(loop) && !has_carries(loop) &&
         !contains_op(loop, OP_ACCUMULATE);
}

Nodes shared_grids(Arena *arena, const Node *kernel) {
  Nodes grids = {0};
  EACH_NODE_WITHIN (node, kernel)
    if (node->schedule.is_shared && grids.count < MOST_SHARED_GRIDS) PUSH(arena, grids, node);
  return grids;
}

static bool shape_loop(const Context *context, Node *loop) {
  if (is_for_gpu(context)) return is_grid(loop) && shape_for_gpu(context, loop);
  loop->schedule.is_shared = can_be_shared(loop);
  return (has_lanes(loop) && shape_rounds(loop)) || loop->schedule.is_shared;
}

const Pass pass_shape_loops = {.name = "shape-loops",
                               .forms = FORM_BUFFERS,
                               .prepare = find_users,
                               .check = is_loop,
                               .rewrite = shape_loop};
