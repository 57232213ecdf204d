// Any check of integers may be about bounds, unless it is for overflow.
#include "passes/bounds.h"

static bool compares_integers(const Node *condition, int depth) {
  Op op = condition->op;
  if (op == OP_EQ || op == OP_LT || op == OP_LE) return arg(condition, 0)->rep == REP_INT;
  if (depth == 0 || (op != OP_NOT && op != OP_AND && op != OP_OR)) return false;
  for (int i = 0; i < condition->args.count; i++)
    if (!compares_integers(arg(condition, i), depth - 1)) return false;
  return true;
}

bool may_check_bounds(const Node *node) {
  enum { MAX_DEPTH = 4 };
  return node->op == OP_CHECK && !(node->flags & FLAG_OVERFLOW) &&
         compares_integers(arg(node, 0), MAX_DEPTH);
}

void clamp_reads(Node *node) {
  if (node->op == OP_LOAD || node->op == OP_READ) node->flags |= FLAG_SPECULATED;
  for (int i = 0; i < 2 && node->blocks[i]; i++)
    EACH_NODE (inner, node->blocks[i]) clamp_reads(inner);
}
