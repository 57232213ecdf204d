// Adds up the costs of operations over loops, as they are or in the lanes of a vector.
#include "analysis/cost.h"

#include <math.h>

#include "analysis/access.h"
#include "analysis/variance.h"

enum { ASSUMED_COUNT = 64, PARALLEL_GAIN = 8, VECTOR_COST = 2, COMBINING_COST = 40 };

double assumed_trips(const Node *loop) {
  return (double)most(least(arg(loop, 0)->range.high, ASSUMED_COUNT), 0);
}

double cost_of_iteration(const Node *loop) {
  double cost = 0;
  for (int i = 0; i < 2 && loop->blocks[i]; i++)
    EACH_NODE (node, loop->blocks[i]) cost += cost_of(node);
  return cost;
}

double cost_of(const Node *node) {
  const double trips = node->op == OP_LOOP ? assumed_trips(node) : 1;
  return node_cost(node) + trips * cost_of_iteration(node);
}

double cost_of_marked(const Node *loop, int mark) {
  double cost = 0;
  EACH_NODE (node, loop->blocks[0])
    if (node->mark == mark) cost += cost_of(node);
  return cost;
}

double cost_of_stride(const Node *node, const Node *loop) {
  enum { MISS_COST = 12 }; // each element is in a cache line of its own, and lanes must gather them
  if (node->op != OP_READ && node->op != OP_WRITE) return 0;
  const Access access = describe_access(arg(node, 1), loop);
  return step_along(&access, loop) == STEP_EVEN ? MISS_COST : 0;
}

double cost_of_strides(const Node *inner, const Node *innermost) {
  double cost = 0;
  EACH_NODE_WITHIN (node, inner) cost += cost_of_stride(node, innermost);
  return cost * assumed_trips(inner);
}

double cost_in_parallel(double cost) { return cost / PARALLEL_GAIN; }

int size_within(const Node *owner) {
  int size = 0;
  EACH_NODE_WITHIN (node, owner) size++;
  return size;
}

static Node *constant(const Model *m, double cost) { return const_real(m->b.fn, cost); }

static Node *trips(Model *m, const Node *loop) {
  Node *count = arg(loop, 0);
  if (m->root && is_counted(loop) && !is_within(count, m->root))
    return BUILD(&m->b, OP_TO_REAL, count);
  return constant(m, assumed_trips(loop));
}

static double cost_of_access(const Node *access, int lanes) {
  const Pattern pattern = pattern_in_lanes(access);
  if (access->op == OP_ACCUMULATE) return pattern == PATTERN_NEIGHBOURS ? 3 : lanes;
  if (pattern == PATTERN_BACKWARDS && access->op == OP_READ) return 2 * VECTOR_COST;
  // Under a mask that may be anything, a read has to test its bounds, and a gather each lane.
  const bool is_masked = enclosing_loop(access)->variance == VARYING;
  if (pattern != PATTERN_NEIGHBOURS && pattern != PATTERN_INTERLEAVED)
    return (is_masked ? 6 : 3) * lanes;
  return is_masked ? 3 * VECTOR_COST : VECTOR_COST;
}

static double cost_in_lanes(const Node *node, int lanes) {
  if (node->variance == UNIFORM) return node_cost(node);
  if (has(node, ACCESSES)) return cost_of_access(node, lanes);
  // Where lanes leave a loop at different times, each keeps a copy of what it left with.
  if (node->op == OP_CARRY && owner_of(node)->variance == VARYING) return 2 * VECTOR_COST;
  return node->variance == CONSECUTIVE ? 1 : VECTOR_COST * node_cost(node);
}

// A network takes n log^2 n steps and a cache for all the lanes, so it is for short vectors.
static Node *cost_of_sort(Model *m, const Node *sort, bool is_in_lanes) {
  enum { PER_NUMBER = 30, LONGEST_NETWORK = 256 };
  Node *length = arg(sort, SORT_LENGTH), *cost = constant(m, PER_NUMBER);
  if (!is_const(length) && (!m->root || is_within(length, m->root)))
    length = const_int(m->b.fn, ASSUMED_COUNT);
  Node *limit = const_int(m->b.fn, LONGEST_NETWORK);
  if (is_in_lanes)
    cost = BUILD(&m->b, OP_SELECT, BUILD(&m->b, OP_LE, length, limit),
                 constant(m, VECTOR_COST * PER_NUMBER), constant(m, INFINITY));
  return BUILD(&m->b, OP_MUL, cost, BUILD(&m->b, OP_TO_REAL, length));
}

// Unless the whole block is in lanes, its loops have them as they have been chosen.
static Node *cost_of_block(Model *m, const Block *block, bool is_in_lanes) {
  double own = 0;
  EACH_NODE (node, block) own += is_in_lanes ? cost_in_lanes(node, m->lanes) : node_cost(node);
  Node *cost = constant(m, own);
  EACH_NODE (node, block)
    if (node->op == OP_SORT_WITHIN)
      cost = BUILD(&m->b, OP_ADD, cost, cost_of_sort(m, node, is_in_lanes));
  EACH_NODE (node, block)
    for (int i = 0; i < 2 && node->blocks[i]; i++) {
      bool is_wide = !is_in_lanes && has_lanes(node);
      Node *inside =
          is_wide ? build_cost_with_lanes(m, node) : cost_of_block(m, node->blocks[i], is_in_lanes);
      if (node->op == OP_LOOP && !is_wide) inside = BUILD(&m->b, OP_MUL, inside, trips(m, node));
      cost = BUILD(&m->b, OP_ADD, cost, inside);
    }
  return cost;
}

Node *build_cost_with_lanes(Model *m, Node *loop) {
  Builder *b = &m->b;
  find_variance(loop);
  Node *round = BUILD(b, OP_ADD, cost_of_block(m, loop->blocks[0], true), constant(m, VECTOR_COST));
  clear_variance(loop);
  Node *rounds =
      BUILD_MATH(b, MATH_CEILING, BUILD(b, OP_DIV, trips(m, loop), constant(m, m->lanes)));
  double combining = 0;
  EACH_CARRY (carry, loop) combining += COMBINING_COST;
  return BUILD(b, OP_ADD, BUILD(b, OP_MUL, rounds, round), constant(m, combining));
}

Node *build_cost(Model *m, const Node *loop) {
  return BUILD(&m->b, OP_MUL, trips(m, loop), cost_of_block(m, loop->blocks[0], false));
}
