// Decides whether a processor's kernels get twice the lanes that one register holds.
//
// A long chain of operations waits on itself, unless a second runs beside it. But the second takes
// as many registers again.
#include "schedule/pipeline.h"

static bool is_dear(const Node *node) {
  return node->op == OP_DIV || (node->op == OP_MATH && node_cost(node) > 1);
}

// Whether a loop within the lanes would have to keep its carries in memory with twice as many.
static bool is_short_of_registers(const Node *loop) {
  enum { MOST_CARRIES = 2 };
  int carries = 0;
  bool is_cheap = true, finds_errors = false;
  EACH_CARRY (carry, loop) carries += carry->rep == REP_REAL;
  EACH_NODE (node, loop->blocks[0]) {
    is_cheap &= !is_dear(node);
    finds_errors |= node->op == OP_ADD_ERROR;
  }
  return carries > MOST_CARRIES || (is_cheap && finds_errors);
}

bool wants_more_lanes(const Func *fn) {
  enum { LONG_CHAIN = 6 };
  int longest = 0;
  EACH_NODE_OF (loop, fn) {
    if (!has_lanes(loop)) continue;
    int chain = 0;
    EACH_NODE_WITHIN (node, loop) {
      if (node->op == OP_LOOP && !(owner_of(node)->flags & FLAG_RARE) &&
          is_short_of_registers(node))
        return false;
      if (node->op == OP_INVOKE) return false;        // which spills them all
      if (node->op == OP_ASSUME) chain += LONG_CHAIN; // a register holds twice as many of those
      if (node->op == OP_CARRY && owner_of(node) != loop) chain += LONG_CHAIN;
      if (is_scalar_op(node->op) && node->rep == REP_REAL && node->op != OP_ADD_ERROR)
        chain += node_cost(node);
    }
    longest = (int)most(longest, chain);
  }
  return longest >= LONG_CHAIN;
}
