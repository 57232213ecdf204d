// Finds the carries that make a loop serial, so that they can be advanced on their own.
#include "analysis/recurrence.h"

#include "analysis/dependence.h"
#include "analysis/reduction.h"

bool depends_on_carries(Func *fn, Node *value, const Node *loop) {
  int in_slice = new_mark(fn);
  mark_slice(value, loop, in_slice);
  EACH_CARRY (carry, loop)
    if (carry->mark == in_slice) return true;
  return false;
}

int mark_recurrences(Func *fn, const Node *loop, Nodes recurrences) {
  int in_slice = new_mark(fn);
  for (int i = 0; i < recurrences.count; i++) mark_slice(arg(recurrences.at[i], 1), loop, in_slice);
  return in_slice;
}

static bool follows_a_write(const Node *read, const Node *loop) {
  for (const Node *node = first_within(loop); node != read; node = following(node, loop))
    if (node->op == OP_WRITE && arg(node, 0) == arg(read, 0)) return true;
  return false;
}

Nodes find_recurrences(Func *fn, Node *loop) {
  Nodes recurrences = {0};
  EACH_CARRY (carry, loop)
    if (find_chain(fn, carry).combine == COMBINE_NONE) PUSH(fn->arena, recurrences, carry);
  int in_slice = mark_recurrences(fn, loop, recurrences);
  EACH_NODE_WITHIN (node, loop)
    if (node->mark == in_slice && node->op == OP_READ && follows_a_write(node, loop))
      return (Nodes){0};
  return has_independent_memory(fn, loop, (Nodes){0}) ? recurrences : (Nodes){0};
}

bool overwrites_inputs(Func *fn, const Node *loop, Nodes recurrences) {
  int in_slice = mark_recurrences(fn, loop, recurrences);
  EACH_NODE_WITHIN (node, loop)
    if (node->mark == in_slice && node->op == OP_READ && writes_to(loop, arg(node, 0))) return true;
  return false;
}

void keep_only_recurrences(Node *copy, const Node *original) {
  remove_within(copy, OP_CHECK);
  for (Node *node = first_within(copy), *next; node; node = next) {
    next = following(node, copy);
    if (node->op == OP_WRITE && writes_to(original, arg(node, 0))) remove_node(node);
  }
}
