// Chooses, in each nest, the independent loops whose iterations go into the lanes of a vector.
//
// An outer loop puts all that it contains into lanes, but may turn neighbouring reads into gathers.
// An inner one keeps them together, but pays to combine its lanes each time it ends. Sizes are not
// known, so a rough cost with an assumed count decides.
#include <math.h>

#include "analysis/variance.h"
#include "ir/functions.h"
#include "passes/pass.h"

enum { ASSUMED_COUNT = 64, VECTOR_COST = 2, COMBINING_COST = 40 };

static double count_of(const Node *loop) {
  return fmin((double)arg(loop, 0)->range.high, ASSUMED_COUNT);
}

static double cost_in_lanes(const Node *node, int lanes) {
  if (node->variance == UNIFORM) return node_cost(node);
  if (node->op == OP_ACCUMULATE) return arg(node, 1)->variance == CONSECUTIVE ? 3 : lanes;
  // Where lanes leave a loop at different times, each keeps a copy of what it left with.
  if (node->op == OP_CARRY && owner_of(node)->variance == VARYING) return 2 * VECTOR_COST;
  bool accesses = node->op == OP_READ || node->op == OP_WRITE;
  Variance together = accesses && arg(node, 0)->variance == VARYING ? UNIFORM : CONSECUTIVE;
  if (node->op == OP_READ && together == CONSECUTIVE && descends(arg(node, 1)))
    return 2 * VECTOR_COST;
  if (accesses && arg(node, 1)->variance != together) return 3 * lanes;
  // Under a mask that may be anything, each read has to test its bounds.
  if (accesses && enclosing_loop(node)->variance == VARYING) return 3 * VECTOR_COST;
  return node->variance == CONSECUTIVE ? 1 : VECTOR_COST * node_cost(node);
}

static double block_cost_in_lanes(const Block *block, int lanes) {
  double cost = 0;
  EACH_NODE (node, block) {
    cost += cost_in_lanes(node, lanes);
    for (int i = 0; i < 2 && node->blocks[i]; i++)
      cost +=
          (node->op == OP_LOOP ? count_of(node) : 1) * block_cost_in_lanes(node->blocks[i], lanes);
  }
  return cost;
}

static double cost_with_lanes(Node *loop, int lanes) {
  find_variance(loop);
  double cost =
      ceil(count_of(loop) / lanes) * (VECTOR_COST + block_cost_in_lanes(loop->blocks[0], lanes));
  clear_variance(loop);
  EACH_CARRY (carry, loop) cost += COMBINING_COST;
  return cost;
}

static double cost_as_chosen(const Block *block, int lanes) {
  double cost = 0;
  EACH_NODE (node, block) {
    cost += node->flags & FLAG_LANES ? cost_with_lanes(node, lanes) : node_cost(node);
    for (int i = 0; i < 2 && node->blocks[i] && !(node->flags & FLAG_LANES); i++)
      cost += (node->op == OP_LOOP ? count_of(node) : 1) * cost_as_chosen(node->blocks[i], lanes);
  }
  return cost;
}

// Lanes can accumulate only into a buffer that they share.
static bool accumulates_privately(const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_ACCUMULATE && is_within(arg(node, 0), loop)) return true;
  return false;
}

// Lanes that went round an inner loop together would add their doubles in an order that the host
// cannot follow. That does not arise if each has a copy of its own to add into.
static bool accumulates_out_of_order(const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_ACCUMULATE && arg(node, 0)->rep == REP_REALS &&
        enclosing_loop(node) != loop && !starts_own_copy(loop, arg(node, 0)))
      return true;
  return false;
}

// The lanes would visit most arms of a long switch(), and their masks are very slow to build.
static bool branches_too_deeply(const Node *loop) {
  enum { MOST_DEPTH = 32 };
  return depth_of_ifs(loop->blocks[0]) > MOST_DEPTH;
}

static bool choose_lanes(const Context *context, Node *loop) {
  int lanes = context->target->lanes;
  if (lanes == 1 || !(loop->flags & FLAG_INDEPENDENT) || loop->flags & FLAG_STEPPED ||
      contains_op(loop, OP_SORT_WITHIN) || accumulates_privately(loop) ||
      accumulates_out_of_order(loop) || branches_too_deeply(loop))
    return false;
  if (cost_with_lanes(loop, lanes) >= count_of(loop) * cost_as_chosen(loop->blocks[0], lanes))
    return false;
  EACH_NODE_WITHIN (inner, loop) inner->flags &= ~(unsigned)FLAG_LANES;
  loop->flags |= FLAG_LANES;
  return true;
}

const Pass pass_lanes = {.name = "lanes", .forms = FORM_BUFFERS, .update = choose_lanes};
