// Unrolls a loop and jams the copies of the loops within it together, as in a product of matrices.
//
//   for j: for k: s += a[k] * b[k, j]   =>   for every other j: for k: s += a[k] * b[k, j]
//                                                                      t += a[k] * b[k, j + 1]
//
// What the copies read in common is read once, and their sums do not wait for one another. Each sum
// keeps its order. If the count is odd, the last iteration is done twice, to the same effect.
#include "analysis/cost.h"
#include "analysis/variance.h"
#include "passes/nest.h"
#include "schedule/vectorise.h"

// The first loop among the statements from `node` on, or NULL.
static Node *loop_from(Node *node) {
  while (node && node->op != OP_LOOP) node = node->next;
  return node;
}

static Node *loop_in(const Node *loop) { return loop_from(index_of(loop)); }

// The last of a chain of loops, one in each, that run as often in every iteration. Or NULL.
static Node *innermost_of(Node *outer) {
  Node *innermost = outer;
  EACH_NODE_WITHIN (node, outer) {
    if (node->op != OP_LOOP) continue;
    if (owner_of(node) != innermost || has_carries(innermost) || !is_counted(node) ||
        is_within(arg(node, 0), outer))
      return NULL;
    innermost = node;
  }
  return innermost == outer ? NULL : innermost;
}

// Sums that are compensated are bound by arithmetic, and gain nothing.
static bool is_bound_by_reads(const Node *loop) {
  enum { MOST_COST = 10 };
  int carries = 0;
  EACH_CARRY (carry, loop) carries++;
  return carries == 1 && cost_of_iteration(loop) <= MOST_COST && can_be_long(loop) &&
         !has_lanes(loop);
}

// Both copies will do their reading before either writes.
static bool writes_only_afterward(const Node *outer, const Node *innermost) {
  bool is_after = false;
  EACH_NODE_WITHIN (node, outer) {
    if (node->op == OP_READ ? is_after && writes_to(outer, arg(node, 0))
        : node->op == OP_WRITE
            ? !is_after
            : node->op == OP_BUFFER || (has(node, EFFECT) && node->op != OP_CHECK))
      return false;
    is_after |= node == last_within(innermost);
  }
  return true;
}

// `copy` starts the statements that repeat those around `loop`.
static void jam_copy(Func *fn, Node *loop, Node *copy) {
  Node *second = loop_from(copy);
  for (Node *node = copy, *next; node != second; node = next) {
    next = node->next;
    place(node, loop->parent, loop);
  }
  Nodes exits = {0};
  EACH_RESULT (exit, second) PUSH(fn->arena, exits, exit);
  for (int i = 0; i < exits.count; i++) place(exits.at[i], loop->parent, loop->next);
  Node *inner = loop_in(loop), *body = build_at_start(fn, second).before;
  replace(index_of(second), index_of(loop));
  EACH_NODE (node, second->blocks[0])
    place(node, loop->blocks[0], node->op == OP_CARRY ? index_of(loop)->next : NULL);
  replace(second, loop);
  if (inner) jam_copy(fn, inner, body);
}

static void unroll_and_jam(Func *fn, Node *loop) {
  Builder b = build_before(fn, loop);
  Node *last = build_plus(&b, arg(loop, 0), -1), *two = const_int(fn, 2);
  Node *old = recount(fn, loop, build_ceiling_quotient(&b, arg(loop, 0), two));
  Nodes body = {0};
  for (Node *node = index_of(loop)->next; node; node = node->next) PUSH(fn->arena, body, node);
  b = build_at_start(fn, loop);
  Node *even = BUILD(&b, OP_MUL, index_of(loop), two);
  Node *odd = BUILD(&b, OP_MIN, build_plus(&b, even, 1), last), *end = loop->blocks[0]->last;
  const int mark = new_mark(fn);
  set_copy(old, odd, mark);
  b = build_in(&b, loop->blocks[0]);
  for (int i = 0; i < body.count; i++) clone_node(&b, body.at[i], mark);
  replace(old, even);
  jam_copy(fn, loop_in(loop), end->next);
}

bool jam(Func *fn, Node *loop) {
  if (!is_independent(loop) || has_lanes(loop) || may_be_stepped(loop)) return false;
  Node *innermost = innermost_of(loop);
  if (!innermost || !loop_with_lanes(innermost) || !is_bound_by_reads(innermost) ||
      !writes_only_afterward(loop, innermost) || !can_be_long(loop))
    return false;
  for (int times = 0; times < 2; times++) unroll_and_jam(fn, loop);
  return note_case(fn, "unroll-and-jam");
}
