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

static Node *parameter(Builder *b, const Node *draw, int i) {
  return only_element(b, parts_of(b, arg(draw, i)), REP_REAL);
}

// The operands are the size and the probabilities.
static Parts *lower_multinomial(Builder *b, const Node *node) {
  const Parts *shares = coerce(b, parts_of(b, arg(node, 1)), *node->type);
  Node *unused = const_real(b->fn, 0);
  Node *counts =
      build_op(b, OP_DRAWS, node->which,
               (Node *const[]){shares->of[PART_DATA], const_int(b->fn, 0), length_of(shares),
                               parameter(b, node, 0), unused, unused, NULL});
  return new_parts(b, *node->type, counts, length_of(shares));
}

Parts *lower_draw(Builder *b, const Node *node) {
  if (node->which == DISTRIBUTION_MULTINOMIAL) return lower_multinomial(b, node);
  Node *parameters[4] = {NULL};
  for (int i = 0; i < node->args.count; i++) parameters[i] = parameter(b, node, i);
  return new_parts(b, *node->type, build_op(b, OP_DRAW, node->which, parameters), NULL);
}

// Probes may lie within one another, so a mark is numbered by its depth.
void lower_undrawn(Builder *b, const Node *probe) {
  int depth = 0;
  for (const Node *owner = probe; owner; owner = owner_of(owner)) depth += owner->op == OP_R_PROBE;
  Node *const parameters[] = {const_real(b->fn, depth), const_real(b->fn, 0), const_real(b->fn, 0),
                              NULL};
  bool draws = contains_op(probe, OP_R_DRAW);
  if (draws) build_op(b, OP_DRAW, DISTRIBUTION_MARK, parameters);
  lower_block(b, probe->blocks[0]);
  if (draws) build_op(b, OP_DRAW, DISTRIBUTION_REWIND, parameters);
}
