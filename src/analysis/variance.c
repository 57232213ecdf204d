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

// Whether each lane has one less than the lane before, as in `x[n - i]`.
static bool descends(const Node *integer) {
  if (integer->op != OP_ADD && integer->op != OP_SUB && integer->op != OP_OFFSET) return false;
  int moving = integer->op != OP_OFFSET && of(integer, 0) == UNIFORM;
  for (int i = 0; i < integer->args.count; i++)
    if (i != moving && of(integer, i) != UNIFORM) return false;
  return integer->op == OP_SUB && moving ? of(integer, 1) == CONSECUTIVE
                                         : descends(arg(integer, moving));
}

// Whether the lanes take a subscript, or its row, from neighbours in an index vector.
static bool is_listed(const Node *index) {
  if (index->op == OP_READ) return of(index, 1) == CONSECUTIVE;
  return (index->op == OP_ADD || index->op == OP_OFFSET) && is_listed(arg(index, 0));
}

Pattern pattern_in_lanes(const Node *access) {
  const Node *index = arg(access, 1);
  if (of(access, 0) == VARYING)
    return index->variance == UNIFORM ? PATTERN_INTERLEAVED : PATTERN_SCATTERED;
  if (index->variance == UNIFORM) return PATTERN_SAME;
  if (index->variance == CONSECUTIVE) return PATTERN_NEIGHBOURS;
  if (descends(index)) return PATTERN_BACKWARDS;
  return is_listed(index) ? PATTERN_LISTED : PATTERN_SCATTERED;
}

Node *loop_with_lanes(Node *loop) {
  while (loop && !has_lanes(loop)) loop = enclosing_loop(loop);
  return loop;
}
