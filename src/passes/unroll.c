// Writes out the iterations of a short loop that another repeats.
//
//   for d in c(-1, 1): s += x[i + d]   =>   s += x[i - 1]; s += x[i + 1]
//
// Subscripts become constants or affine, and the loop around may become an innermost one.
#include "passes/pass.h"

static bool is_short_and_repeated(const Context *context, const Node *node) {
  enum { MOST_TRIPS = 9, MOST_COST = 400 };
  if (node->op != OP_LOOP || !context->loop || !is_counted(node) || !is_const(arg(node, 0)) ||
      arg(node, 0)->value.integer > MOST_TRIPS || node->flags & (FLAG_TRIAL | FLAG_BLOCKS))
    return false;
  int cost = 0;
  EACH_NODE_WITHIN (inner, node) {
    if (inner->op == OP_LOOP || has(inner, HOST)) return false;
    cost += node_cost(inner);
  }
  return cost * arg(node, 0)->value.integer <= MOST_COST;
}

static bool unroll(const Context *context, Node *loop) {
  if (!is_short_and_repeated(context, loop)) return false;
  Func *fn = context->fn;
  Builder b = build_before(fn, loop);
  for (int64_t i = 0; i < arg(loop, 0)->value.integer; i++) {
    int mark = new_mark(fn);
    set_copy(index_of(loop), const_int(fn, i), mark);
    EACH_CARRY (carry, loop) set_copy(carry, arg(carry, 0), mark);
    clone_body(&b, loop, mark);
    EACH_CARRY (carry, loop) carry->args.at[0] = copy_of(arg(carry, 1), mark);
  }
  EACH_RESULT (exit, loop) {
    Node *carry = arg(exit, 1);
    replace(exit, carry->op == OP_CARRY && owner_of(carry) == loop ? arg(carry, 0) : carry);
  }
  replace(loop, const_bool(fn, true)); // for the accesses that name it
  return true;
}

const Pass pass_unroll = {.name = "unroll", .forms = FORM_ARRAYS, .update = unroll};
