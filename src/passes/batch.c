// Has the host make a run of like draws in one step, instead of going round a loop.
//
//   for j: x[first + j] = draw(a, b, c)   =>   x = draws(x, first, count, a, b, c)
#include "ir/affine.h"
#include "passes/pass.h"

// The store of a draw that is all that the loop does, or NULL.
static Node *only_stored_draw(const Node *loop) {
  Node *carry = index_of(loop)->next, *store = arg(carry, 1);
  if (store->op != OP_STORE || arg(store, 0) != carry) return NULL;
  const Node *draw = arg(store, 2);
  if (draw->op != OP_DRAW || draw->parent != carry->parent) return NULL;
  for (const Node *node = carry->next; node; node = node->next)
    if (node != store && node != draw && !is_scalar_op(node->op)) return NULL;
  for (int i = 0; i < draw->args.count; i++)
    if (is_within(arg(draw, i), loop)) return NULL;
  return store;
}

static bool batch(const Context *context, Node *loop) {
  if (loop->op != OP_LOOP || !is_counted(loop) || !has_carries(loop)) return false;
  const Node *store = only_stored_draw(loop);
  if (!store) return false;
  const Node *carry = arg(store, 0), *draw = arg(store, 2);
  Affine first = affine_difference(arg(store, 1), index_of(loop));
  if (!affine_follows_index(&first, loop) || affine_factor(&first, index_of(loop))) return false;
  Builder b = build_before(context->fn, loop);
  Node *filled = build_op(&b, OP_DRAWS, draw->which,
                          (Node *const[]){arg(carry, 0), build_affine(&b, &first), arg(loop, 0),
                                          arg(draw, 0), arg(draw, 1), arg(draw, 2), NULL});
  if (loop->flags & FLAG_WRITTEN) filled->flags = FLAG_APPLIES;
  EACH_RESULT (exit, loop) replace(exit, filled);
  remove_node(loop);
  return true;
}

const Pass pass_batch = {.name = "batch", .forms = FORM_ARRAYS, .update = batch};
