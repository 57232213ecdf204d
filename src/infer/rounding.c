// Finds a call into R that would magnify the rounding errors of compiled code.
//
// Which eigenvectors LAPACK gives rests on the last bit of a matrix that has repeated eigenvalues
// or symmetries, as most covariances of a simulation have. So that matrix must be R's to the bit.
#include <string.h>

#include "infer/infer.h"

// The vocabulary's loops, and sums in the user's, take their terms in an order of their own.
static bool may_round_otherwise(const Node *node, const Node *call) {
  if (node->type && !(node->type->kinds & (KIND_DOUBLE | KIND_COMPLEX))) return false;
  const Node *loop = enclosing_loop(node);
  switch (node->op) {
  case OP_R_ADD:
  case OP_R_SUB:
  case OP_R_MUL:
  case OP_R_DIV: return loop && !is_within(call, loop);
  case OP_CARRY: return is_within(call, loop);
  case OP_R_POW: return !(arg(node, 1)->type->constant && arg(node, 1)->type->value == 2);
  case OP_R_MATH: return node->which != MATH_SQRT;
  case OP_R_SUM:
  case OP_R_MEAN:
  case OP_R_PROD:
  case OP_R_CUMSUM:
  case OP_R_IN_R:
  case OP_INVOKE:
  case OP_RECURSION: return true;
  default: return false;
  }
}

static bool has_inexact_source(Func *fn, Node *call) {
  const int mark = new_mark(fn);
  Nodes pending = {0};
  PUSH(fn->arena, pending, call);
  while (pending.count) {
    Node *node = pending.at[--pending.count];
    if (may_round_otherwise(node, call)) return true;
    for (int i = 0; i < node->args.count; i++) {
      if (arg(node, i)->mark == mark) continue;
      arg(node, i)->mark = mark;
      PUSH(fn->arena, pending, arg(node, i));
    }
  }
  return false;
}

const Node *find_fragile_call(Func *fn) {
  EACH_NODE_OF (node, fn) {
    if (node->op != OP_R_EVALUATE || strcmp(node->text, "eigen") != 0) continue;
    if (!has_inexact_source(fn, node)) continue;
    node->text = "eigenvectors would rest on the last bits of a computed matrix";
    return node;
  }
  return NULL;
}
