// Turns a sliding scatter into a gather, by cutting what it writes into tiles.
//
//   for i: for j: y[i + j] = ...   =>   for each tile of y, in parallel:
//                                         for the i that reach it:
//                                           for the j that do: y[i + j] = ...
//
// Each element is still changed in the order of i, so the result is R's to the bit. On a GPU a tile
// is one element. Over the i that reach all of a tile, the two loops change places, so that an
// element can stay in a register.
#include "analysis/access.h"
#include "schedule/plan.h"

static bool is_plain(const Node *loop) { return is_counted(loop) && !has_carries(loop); }

// The one loop within `outer`, if it is always run and for as long.
static Node *sole_inner_loop(const Node *outer) {
  Node *inner = NULL;
  EACH_NODE_WITHIN (node, outer) {
    if (node->op == OP_LOOP && inner) return NULL;
    if (node->op == OP_LOOP) inner = node;
    if (has(node, EFFECT) && node->op != OP_CHECK && node->op != OP_WRITE) return NULL;
  }
  return inner && owner_of(inner) == outer && !is_within(arg(inner, 0), outer) ? inner : NULL;
}

static bool steps_by_one(const Access *access, const Node *loop) {
  return access->rank == 1 && access->dims[0].is_regular && step_along(access, loop) == STEP_NEXT;
}

static bool only_slides(const Node *outer, const Node *inner) {
  EACH_NODE_WITHIN (write, outer) {
    if (write->op != OP_WRITE) continue;
    const Access written = describe_access(arg(write, 1), outer);
    if (!steps_by_one(&written, outer) || !steps_by_one(&written, inner)) return false;
    EACH_NODE_WITHIN (other, outer) {
      if (!has(other, ACCESSES) || arg(other, 0) != arg(write, 0)) continue;
      const Access touched = describe_access(arg(other, 1), outer);
      if (!is_same_element(&written, &touched)) return false;
    }
  }
  return true;
}

// An element stays in a register, which saves a read and a write.
static double estimate(const Graph *graph) {
  const Node *outer = graph->loop, *inner = sole_inner_loop(outer);
  if (!inner || !is_plain(outer) || !is_plain(inner) || !only_slides(outer, inner)) return NO_PLAN;
  return cost_in_parallel(cost_of_iteration(outer) - 2 * assumed_trips(inner));
}

// To the iterations from `low` to before `high` that the loop has.
static void clip(Func *fn, Node *loop, Node *low, Node *high) {
  Builder b = build_before(fn, loop);
  Node *first = BUILD(&b, OP_MAX, low, const_int(fn, 0));
  restrict_loop(fn, loop, first, BUILD(&b, OP_SUB, BUILD(&b, OP_MIN, high, arg(loop, 0)), first));
}

typedef struct {
  Node *low, *high;
} Interval;

static void scatter_within(Func *fn, Node *outer, Interval rounds, Interval tile) {
  Node *inner = sole_inner_loop(outer), *i = index_of(outer);
  clip(fn, outer, rounds.low, rounds.high);
  Builder b = build_before(fn, inner);
  Node *from = BUILD(&b, OP_SUB, tile.low, i);
  clip(fn, inner, from, BUILD(&b, OP_SUB, tile.high, i));
}

// The outer loop goes over the tile, and the inner one over the rounds.
static void gather_within(Func *fn, Node *outer, Interval rounds, Interval tile) {
  Node *inner = sole_inner_loop(outer);
  Builder b = build_before(fn, outer);
  Node *first = BUILD(&b, OP_MAX, rounds.low, const_int(fn, 0));
  Node *count = BUILD(&b, OP_SUB, BUILD(&b, OP_MIN, rounds.high, arg(outer, 0)), first);
  Node *has_rounds = BUILD(&b, OP_LT, const_int(fn, 0), count);
  Node *i = recount(fn, outer, BUILD(&b, OP_SUB, tile.high, tile.low)),
       *j = recount(fn, inner, count);
  sink_prelude(fn, outer, inner);
  b = build_at_start(fn, inner);
  replace(i, BUILD(&b, OP_ADD, index_of(inner), first));
  replace(j, BUILD(&b, OP_SUB, BUILD(&b, OP_ADD, index_of(outer), tile.low), i));
  outer->schedule.is_independent = true;
  inner->schedule.is_independent = false;
  run_only_if(fn, outer, has_rounds);
}

static bool can_change_places(const Node *outer, const Node *inner) {
  for (const Node *node = index_of(outer); node != inner; node = node->next)
    if (node->blocks[0] || node->op == OP_BUFFER) return false;
  return !inner->next;
}

static Node *copy_before(Func *fn, Node *loop) {
  Builder b = build_before(fn, loop);
  return clone_node(&b, loop, new_mark(fn));
}

static Node *scatter_to_gather(const Graph *graph) {
  enum { CPU_TILE = 256 };
  Func *fn = graph->fn;
  Node *outer = graph->loop, *inner = sole_inner_loop(outer),
       *size = build_by_device(fn, block_size(fn, CPU_TILE, 9), 1);
  Builder b = build_before(fn, outer);
  // Even if the inner loop is empty, each outer iteration has its checks to make.
  Node *reach = build_plus(&b, BUILD(&b, OP_MAX, arg(inner, 0), const_int(fn, 1)), -1);
  Node *span = BUILD(&b, OP_ADD, arg(outer, 0), reach);
  Node *tiles = nest_loop(fn, outer, build_ceiling_quotient(&b, span, size));
  tiles->schedule.is_independent = true;
  b = build_before(fn, outer);
  Node *low = BUILD(&b, OP_MUL, index_of(tiles), size);
  Interval tile = {low, BUILD(&b, OP_ADD, low, size)};
  Interval rounds = {BUILD(&b, OP_SUB, low, reach), tile.high};
  if (can_change_places(outer, inner)) {
    Node *end = build_plus(&b, low, 1);
    Interval whole = {BUILD(&b, OP_MIN, BUILD(&b, OP_SUB, tile.high, arg(inner, 0)), end), end};
    scatter_within(fn, copy_before(fn, outer), (Interval){rounds.low, whole.low}, tile);
    gather_within(fn, copy_before(fn, outer), whole, tile);
    rounds.low = end;
  }
  scatter_within(fn, outer, rounds, tile);
  return NULL;
}

const Plan plan_scatter_to_gather = {"scatter-to-gather", estimate, scatter_to_gather};
