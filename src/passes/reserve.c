// Makes room in a buffer ahead of a loop, if each iteration asks for the same amount. Room does no
// harm, and iterations that need not make it may be independent.
#include "passes/pass.h"

static bool is_moved_within(const Node *buffer, const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_MOVE && (arg(node, 0) == buffer || arg(node, 1) == buffer)) return true;
  return false;
}

// The amount has not been checked yet, and may never have been wanted.
static Node *if_possible(Builder *b, Node *amount, const Node *loop) {
  Node *is_wanted = BUILD(b, OP_AND, BUILD(b, OP_LT, const_int(b->fn, 0), arg(loop, 0)),
                          BUILD(b, OP_LE, amount, const_int(b->fn, MAX_LENGTH)));
  return BUILD(b, OP_SELECT, is_wanted, amount, const_int(b->fn, 0));
}

static bool reserve_ahead(const Context *context, Node *loop) {
  if (loop->op != OP_LOOP) return false;
  Nodes invariant = {0};
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_RESERVE && !is_within(arg(node, 0), loop) &&
        !is_within(arg(node, 1), loop) && !is_moved_within(arg(node, 0), loop))
      PUSH(context->fn->arena, invariant, node);
  Builder b = build_before(context->fn, loop);
  for (int i = 0; i < invariant.count; i++) {
    Node *reserve = invariant.at[i];
    reserve->args.at[1] = if_possible(&b, arg(reserve, 1), loop);
    hoist_out_of(reserve, loop);
  }
  return invariant.count > 0;
}

const Pass pass_reserve = {.name = "reserve", .forms = FORM_BUFFERS, .update = reserve_ahead};
