// Which values differ between lanes. All start uniform and only ever become less so.
#include "analysis/variance.h"

static Variance of(const Node *node, int operand) { return arg(node, operand)->variance; }

static Variance from_operands(const Node *node) {
  for (int i = 0; i < node->args.count; i++)
    if (of(node, i) != UNIFORM) return VARYING;
  return UNIFORM;
}

static bool stays_consecutive(const Node *node) {
  int moving = node->op == OP_ADD && of(node, 0) == UNIFORM;
  for (int i = 0; i < node->args.count; i++)
    if (of(node, i) != (i == moving ? CONSECUTIVE : UNIFORM)) return false;
  return true;
}

static Variance variance_of(const Node *node, const Node *loop) {
  switch (node->op) {
  case OP_INDEX: return arg(node, 0) == loop ? CONSECUTIVE : UNIFORM;
  case OP_PARAMETER:
  case OP_BUFFER: return VARYING;
  case OP_CARRY:
    return owner_of(node) == loop || of(node, 0) != UNIFORM || of(node, 1) != UNIFORM ? VARYING
                                                                                      : UNIFORM;
  case OP_ADD:
  case OP_SUB:
  case OP_OFFSET: return stays_consecutive(node) ? CONSECUTIVE : from_operands(node);
  default: return from_operands(node);
  }
}

void clear_variance(Node *loop) {
  EACH_NODE_WITHIN (node, loop) node->variance = UNIFORM;
}

void find_variance(Node *loop) {
  for (bool changed = true; changed;) {
    changed = false;
    EACH_NODE_WITHIN (node, loop) {
      Variance variance = variance_of(node, loop);
      changed |= variance != node->variance;
      node->variance = variance;
    }
  }
}

bool descends(const Node *integer) {
  if (integer->op != OP_ADD && integer->op != OP_SUB && integer->op != OP_OFFSET) return false;
  int moving = integer->op != OP_OFFSET && of(integer, 0) == UNIFORM;
  for (int i = 0; i < integer->args.count; i++)
    if (i != moving && of(integer, i) != UNIFORM) return false;
  return integer->op == OP_SUB && moving ? of(integer, 1) == CONSECUTIVE
                                         : descends(arg(integer, moving));
}

int count_neighbourly_accesses(Node *loop, const Node *part) {
  int count = 0;
  find_variance(loop);
  EACH_NODE_WITHIN (node, part)
    count += (node->op == OP_READ || node->op == OP_WRITE) && arg(node, 1)->variance == CONSECUTIVE;
  clear_variance(loop);
  return count;
}

Node *loop_with_lanes(Node *loop) {
  while (loop && !(loop->flags & FLAG_LANES)) loop = enclosing_loop(loop);
  return loop;
}
