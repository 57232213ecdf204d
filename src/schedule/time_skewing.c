// Runs several sweeps over an array together, where each changes it in place and in order.
//
//   for s: for j: u[j] = f(u[j - 1], u[j + 1])   =>   for each front of tiles, in parallel:
//                                                       for the tile's s: for its j, less s: ...
//
// A tile is a few sweeps of a stretch that moves back with each, so that it touches nothing that an
// earlier sweep has yet to finish with. Every element is computed from the same values, so the
// result is R's to the bit.
#include <stdlib.h>

#include "analysis/access.h"
#include "schedule/wavefront.h"

typedef struct {
  Node *sweeps, *inner;
  int64_t reach; // the most that two iterations of `inner` are apart if they share an element
} Nest;

static bool extend_reach(Nest *nest, const Node *write) {
  const Access x = describe_access(arg(write, 1), nest->sweeps);
  EACH_NODE_WITHIN (other, nest->inner) {
    if (!has(other, ACCESSES) || arg(other, 0) != arg(write, 0)) continue;
    const Access y = describe_access(arg(other, 1), nest->sweeps);
    int64_t distance = 0;
    if (!meet_only_at_distance(&x, &y, nest->inner, &distance)) return false;
    nest->reach = most(nest->reach, llabs(distance));
  }
  return true;
}

static bool find_nest(const Graph *graph, Nest *nest) {
  enum { MOST_NODES = 500, MOST_REACH = 4 };
  *nest = (Nest){graph->loop, sole_loop_in(graph->loop, graph->loop), .reach = 1};
  if (!nest->inner || !is_counted(nest->inner) || is_independent(nest->inner) ||
      !can_be_long(nest->inner) || size_within(nest->inner) > MOST_NODES ||
      !has_only_links(graph, LINK_ELEMENT) || !carries_allow_any_order(graph->fn, nest->sweeps))
    return false;
  EACH_NODE_WITHIN (node, nest->sweeps) {
    if (node->op == OP_ACCUMULATE || (node->op == OP_BUFFER && !is_within(node, nest->inner)))
      return false;
    if (node->op == OP_WRITE && !is_within(arg(node, 0), nest->inner) && !extend_reach(nest, node))
      return false;
  }
  return nest->reach <= MOST_REACH;
}

// A plain wavefront does more for a nest that allows one.
static double estimate(const Graph *graph) {
  Nest nest;
  return find_nest(graph, &nest) ? cost_of_iteration(nest.sweeps) / 2 : NO_PLAN;
}

// The sweeps of a tile, the length of its stretch, and how far that moves back.
typedef struct {
  Node *sweeps, *length, *skew;
} Tile;

// A stretch moves back by at most its length. A short array is one tile.
static Tile choose_tile(Builder *b, const Nest *nest, Node *sweeps, Node *length) {
  enum { TILES = 16, LEAST_ELEMENTS = 4096 };
  Func *fn = b->fn;
  const int64_t unit = block_size(fn, contains_op(nest->inner, OP_LOOP) ? BAND : LEAST_ELEMENTS, 4);
  Node *units = build_ceiling_quotient(b, length, const_int(fn, TILES * unit));
  Node *stretch = BUILD(b, OP_MUL, units, const_int(fn, unit)), *reach = const_int(fn, nest->reach);
  Node *few = BUILD(b, OP_MIN, BUILD(b, OP_QUOTIENT, stretch, reach),
                    build_ceiling_quotient(b, sweeps, const_int(fn, block_size(fn, TILES, 2))));
  Node *is_long = BUILD(b, OP_LT, const_int(fn, 2 * unit), length);
  return (Tile){BUILD(b, OP_SELECT, is_long, few, sweeps),
                BUILD(b, OP_SELECT, is_long, stretch, length),
                BUILD(b, OP_SELECT, is_long, reach, const_int(fn, 0))};
}

static void restrict_to_stretch(Func *fn, const Nest *nest, Tile tile, Node *number) {
  Builder b = build_before(fn, nest->inner);
  Node *start = BUILD(&b, OP_SUB, BUILD(&b, OP_MUL, number, tile.length),
                      BUILD(&b, OP_MUL, index_of(nest->sweeps), tile.skew));
  Node *first = BUILD(&b, OP_MAX, start, const_int(fn, 0));
  Node *end = BUILD(&b, OP_MIN, BUILD(&b, OP_ADD, start, tile.length), arg(nest->inner, 0));
  restrict_loop(fn, nest->inner, first, BUILD(&b, OP_SUB, end, first));
}

static Node *skew_in_time(const Graph *graph) {
  Func *fn = graph->fn;
  Nest nest;
  find_nest(graph, &nest);
  Builder b = build_before(fn, nest.sweeps);
  Node *one = const_int(fn, 1), *count = arg(nest.sweeps, 0), *place[2];
  Node *sweeps = BUILD(&b, OP_MAX, count, one),
       *length = BUILD(&b, OP_MAX, arg(nest.inner, 0), one);
  const Tile tile = choose_tile(&b, &nest, sweeps, length);
  Node *overhang = BUILD(&b, OP_MUL, build_plus(&b, tile.sweeps, -1), tile.skew);
  Node *const tiles[] = {
      build_ceiling_quotient(&b, sweeps, tile.sweeps),
      build_ceiling_quotient(&b, BUILD(&b, OP_ADD, length, overhang), tile.length)};
  nest_in_fronts(fn, nest.sweeps, tiles, 2, place);
  b = build_before(fn, nest.sweeps);
  const Strip own = build_strip(&b, place[0], tile.sweeps, count);
  restrict_loop(fn, nest.sweeps, own.first, own.count);
  restrict_to_stretch(fn, &nest, tile, place[1]);
  skew_within_tile(fn, nest.inner);
  return NULL;
}

const Plan plan_time_skewing = {"time-skewing", estimate, skew_in_time};
