// Lowers random draws. One from a parallel stream is a pure function of the key, the place in the
// code and the iteration of each loop around it. So it does not depend on the order of iterations,
// or on who runs them.
#include "lower/lower.h"

static Node *random_key(Func *fn) {
  if (fn->body.first->op == OP_RANDOM_KEY) return fn->body.first;
  Builder top = build_before(fn, fn->body.first);
  return build_op(&top, OP_RANDOM_KEY, 0, (Node *const[]){NULL});
}

// Each iteration of a loop has a stream of its own for the loops within it.
static Node *stream_in(Builder *b, const Node *loop) {
  if (!loop) return const_int(b->fn, 0);
  return BUILD(b, OP_RANDOM, random_key(b->fn), stream_in(b, enclosing_loop(loop)), index_of(loop));
}

Parts *lower_uniform(Builder *b, const Node *node) {
  const Node *owner = b->block->owner,
             *loop = !owner || owner->op == OP_LOOP ? owner : enclosing_loop(owner);
  Node *counter = const_int(b->fn, (int64_t)arg(node, 0)->type->value << 40);
  if (loop) counter = BUILD(b, OP_ADD, index_of(loop), counter);
  Node *bits = BUILD(b, OP_RANDOM, random_key(b->fn),
                     stream_in(b, loop ? enclosing_loop(loop) : NULL), counter);
  return new_parts(b, *node->type, BUILD(b, OP_TO_UNIT, bits), NULL);
}

// A probe must leave R's stream alone, and wants only the shape of what it computes.
Parts *lower_draw(Builder *b, const Node *node) {
  Node *first = only_element(b, parts_of(b, arg(node, 0)), REP_REAL),
       *second = only_element(b, parts_of(b, arg(node, 1)), REP_REAL);
  Node *value = node->flags & FLAG_TRIAL
                    ? const_real(b->fn, node->which == DISTRIBUTION_INDEX ? 0 : 1)
                    : build_op(b, OP_DRAW, node->which, (Node *const[]){first, second, NULL});
  return new_parts(b, *node->type, value, NULL);
}
