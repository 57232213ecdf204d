// Guesses a value by computing it for the middle iteration of each loop.
#include "host/guess.h"

#include "ir/affine.h"
#include "ir/evaluate.h"

enum { UNKNOWN_VALUE = 32, UNKNOWN_TRIPS = 30, UNKNOWN_OUTERMOST_TRIPS = 100000 };
// Most calls of a recursion are near its leaves, where little is left of a length.
enum { NEAR_LEAVES = 8 };

Node *guess_length(Guesser *g, Node *integer) {
  Builder *b = &g->builder;
  return BUILD(b, OP_MIN, BUILD(b, OP_MAX, guess_value(g, integer), const_int(b->fn, 0)),
               const_int(b->fn, MAX_LONG_LENGTH));
}

// Only running a `while` loop tells how long it is, and the host should be the one to try.
// Those of the vocabulary's own, such as a continued fraction, soon end.
static Node *all_trips(Guesser *g, const Node *loop) {
  if (!is_int(arg(loop, 0), UNBOUNDED)) return guess_length(g, arg(loop, 0));
  g->is_rough = true;
  const bool may_be_long = !enclosing_loop(loop) && loop->flags & (FLAG_WRITTEN | FLAG_RECURSIVE);
  return const_int(g->builder.fn, may_be_long ? UNKNOWN_OUTERMOST_TRIPS : UNKNOWN_TRIPS);
}

// A loop over blocks is taken to have just one, with room for everything.
Node *guess_trips(Guesser *g, const Node *loop) {
  return loop->flags & FLAG_BLOCKS ? const_int(g->builder.fn, 1) : all_trips(g, loop);
}

static Node *half_the_trips(Guesser *g, const Node *loop) {
  return BUILD(&g->builder, OP_QUOTIENT, guess_trips(g, loop), const_int(g->builder.fn, 2));
}

// Whether it can be had from an input at no cost. The cells of a series must all be counted first.
static bool is_of_input(const Node *node) {
  if (node->op == OP_INPUT) return true;
  bool is_viewed = has(node, VIEWS) && node->op != OP_CELLS && node->op != OP_STARTS;
  return (node->op == OP_PART || is_viewed || (node->op == OP_ELEMENT && is_const(arg(node, 1)))) &&
         is_of_input(arg(node, 0));
}

Node *guess_length_of(Guesser *g, Node *object) {
  if (!is_of_input(object)) return const_int(g->builder.fn, UNKNOWN_VALUE);
  return build_part(&g->builder, guess_value(g, object), PART_LENGTH, REP_INT);
}

static bool counts_cells_of_input(const Node *node) {
  return node->op == OP_PART && arg(node, 0)->op == OP_CELLS && is_of_input(arg(arg(node, 0), 0));
}

static Node *copy_with_guesses(Guesser *g, const Node *node) {
  Node *operands[MAX_SCALAR_OPERANDS + 1] = {NULL};
  for (int i = 0; i < node->args.count; i++) operands[i] = guess_value(g, arg(node, i));
  if (is_scalar_op(node->op)) return build_op(&g->builder, node->op, node->which, operands);
  Node *copy = build_bare(&g->builder, node->op, node->rep);
  for (int i = 0; i < node->args.count; i++) add_arg(g->builder.fn, copy, operands[i]);
  copy->which = node->which;
  copy->range = node->range;
  copy->flags = node->flags | (node->op == OP_READ ? FLAG_SPECULATED : 0);
  return copy;
}

// The lengths of a series' elements, if the buffer starts as a copy of those of an input. Or NULL.
static Node *lengths_copied_to(const Node *buffer) {
  for (int i = 0; i < buffer->users.count; i++) {
    const Node *write = buffer->users.at[i];
    if (write->op != OP_WRITE || arg(write, 2)->op != OP_READ || !owner_of(write) ||
        !(owner_of(write)->flags & FLAG_OVERHEAD))
      continue;
    Node *source = arg(arg(write, 2), 0);
    if (is_of_input(source) && arg(source, 0)->op == OP_COLUMN &&
        is_int(arg(arg(source, 0), 1), PART_LENGTH))
      return source;
  }
  return NULL;
}

static Node *guess_read(Guesser *g, Node *input, Node *at) {
  Node *array = guess_value(g, input),
       *read = BUILD(&g->builder, OP_READ, array, guess_value(g, at));
  read->flags |= FLAG_SPECULATED;
  return read;
}

// As the length of a vector does that grows by subscript.
static bool follows_index_up(const Node *carry) {
  const Node *next = arg(carry, 1);
  if (next->op != OP_MAX || next->rep != REP_INT || arg(next, 0) != carry) return false;
  Affine bound = affine_of(arg(next, 1));
  return affine_follows_index(&bound, owner_of(carry));
}

static Node *guess_afresh(Guesser *g, const Node *node) {
  Builder *b = &g->builder;
  switch (node->op) {
  case OP_INDEX: return half_the_trips(g, arg(node, 0));
  case OP_BY_DEVICE: return guess_value(g, arg(node, 0));
  case OP_CARRY:
    g->is_rough |= !(node->flags & FLAG_BLOCKS);
    if (owner_of(node)->flags & FLAG_RECURSIVE && node->rep == REP_INT && !g->root)
      return const_int(b->fn, NEAR_LEAVES);
    if (follows_index_up(node)) return guess_value(g, arg(arg(node, 1), 1));
    return node->flags & FLAG_BLOCKS ? all_trips(g, owner_of(node)) : guess_value(g, arg(node, 0));
  case OP_PHI: {
    Node *condition = guess_value(g, arg(arg(node, 0), 0)), *yes = guess_value(g, arg(node, 1));
    return BUILD(b, OP_SELECT, condition, yes, guess_value(g, arg(node, 2)));
  }
  case OP_EXIT: // probably a count of some of the iterations
    g->is_rough = true;
    if (node->rep == REP_INT) return half_the_trips(g, arg(node, 0));
    break;
  case OP_READ:
    if (is_of_input(arg(node, 0))) return copy_with_guesses(g, node);
    if (g->root || !lengths_copied_to(arg(node, 0))) break;
    g->is_rough = true;
    return guess_read(g, lengths_copied_to(arg(node, 0)), arg(node, 1));
  default:
    if (counts_cells_of_input(node))
      return BUILD(b, OP_ROUGH_CELLS, guess_value(g, arg(arg(node, 0), 0)));
    if (is_scalar_op(node->op) || is_of_input(node)) return copy_with_guesses(g, node);
  }
  g->is_rough = true;
  if (node->rep == REP_BOOL) return const_bool(b->fn, true);
  return node->rep == REP_REAL ? const_real(b->fn, UNKNOWN_VALUE) : const_int(b->fn, UNKNOWN_VALUE);
}

Node *guess_value(Guesser *g, Node *node) {
  if (is_const(node)) return const_scalar(g->builder.fn, node->rep, node->value);
  if (g->root && !is_within(node, g->root)) return node;
  if (node->mark != g->mark) set_copy(node, guess_afresh(g, node), g->mark);
  return resolve(node->copy);
}

static bool follows_from_inputs(const Node *node, int depth) {
  if (is_const(node) || is_of_input(node)) return true;
  if (depth == 0 || !(is_scalar_op(node->op) || node->op == OP_PHI || node->op == OP_IF))
    return false;
  for (int i = 0; i < node->args.count; i++)
    if (!follows_from_inputs(arg(node, i), depth - 1)) return false;
  return true;
}

Node *is_certainly(Guesser *g, Node *condition, bool value) {
  enum { MAX_DEPTH = 8 };
  if (!follows_from_inputs(condition, MAX_DEPTH)) return const_bool(g->builder.fn, false);
  return value ? guess_value(g, condition) : BUILD(&g->builder, OP_NOT, guess_value(g, condition));
}
