// Shares a loop's iterations out between loops, and moves code between them.
#include "passes/nest.h"

#include "ir/affine.h"
#include "ir/tokens.h"

Builder build_at_start(Func *fn, Node *loop) {
  Node *last = index_of(loop);
  EACH_CARRY (carry, loop) last = carry;
  return (Builder){fn, loop->blocks[0], last->next, loop->origin, loop->site};
}

static Nodes exits_of(Func *fn, const Node *loop) {
  Nodes exits = {0};
  EACH_RESULT (exit, loop) PUSH(fn->arena, exits, exit);
  return exits;
}

Node *nest_loop(Func *fn, Node *loop, Node *count) {
  Nodes exits = exits_of(fn, loop);
  Builder b = build_before(fn, loop);
  Node *outer = build_loop(&b, count);
  outer->flags = loop->flags & FLAG_WRITTEN;
  place(loop, outer->blocks[0], NULL);
  EACH_CARRY (carry, loop) {
    Node *around = carry->args.at[0] = build_carry(fn, outer, arg(carry, 0));
    around->name = carry->name;
    around->site = carry->site;
    around->args.at[1] = build_exit(fn, carry);
  }
  EACH_CARRY (carry, loop)
    if (partner_of(carry)) add_arg(fn, arg(carry, 0), arg(partner_of(carry), 0));
  for (int i = 0; i < exits.count; i++) {
    exits.at[i]->args.at[0] = outer;
    exits.at[i]->args.at[1] = arg(arg(exits.at[i], 1), 0);
  }
  return outer;
}

void reschedule(Node *loop, Schedule schedule) {
  loop->flags &= FLAG_WRITTEN;
  loop->schedule = schedule;
}

void hand_schedule_to(Node *outer, Node *loop) {
  outer->flags = loop->flags;
  outer->schedule = loop->schedule;
  reschedule(loop, (Schedule){.is_independent = true});
}

Node *recount(Func *fn, Node *loop, Node *count) {
  Node *old = index_of(loop);
  Builder b = build_before(fn, old);
  Node *index = build_bare(&b, OP_INDEX, REP_INT);
  add_arg(fn, index, loop);
  loop->args.at[0] = count;
  index->range = find_range(index);
  remove_node(old);
  return old;
}

void restrict_loop(Func *fn, Node *loop, Node *first, Node *count) {
  Node *old = recount(fn, loop, count);
  Builder b = build_at_start(fn, loop);
  replace(old, BUILD(&b, OP_ADD, index_of(loop), first));
}

Node *build_ceiling_quotient(Builder *b, Node *dividend, Node *divisor) {
  return BUILD(b, OP_QUOTIENT, build_plus(b, BUILD(b, OP_ADD, dividend, divisor), -1), divisor);
}

Strip build_strip(Builder *b, Node *number, Node *size, Node *total) {
  Node *first = BUILD(b, OP_MUL, number, size);
  return (Strip){first, BUILD(b, OP_MIN, BUILD(b, OP_SUB, total, first), size)};
}

Node *pass_between(Builder *early, Builder *late, Node *value, Node *room) {
  Func *fn = early->fn;
  Node *loop = early->block->owner;
  Builder before = build_before(fn, loop);
  Node *saved = build_bare(&before, OP_BUFFER, value->rep == REP_REAL ? REP_REALS : REP_INTS);
  saved->name = value->name;
  BUILD(&before, OP_RESERVE, saved, room);
  bool is_condition = value->rep == REP_BOOL;
  if (is_condition) value = BUILD(early, OP_SELECT, value, const_int(fn, 1), const_int(fn, 0));
  build_write(early, saved, index_of(loop), value);
  Node *read = build_read(late, saved, index_of(late->block->owner));
  return is_condition ? build_differs(late, read, 0) : read;
}

Node *build_by_device(Func *fn, int64_t on_cpu, int64_t on_gpu) {
  Builder top = build_before(fn, fn->body.first);
  return BUILD(&top, OP_BY_DEVICE, const_int(fn, on_cpu), const_int(fn, on_gpu));
}

static bool only_passes_carries_through(const Node *outer, const Node *inner) {
  EACH_CARRY (carry, inner) {
    const Node *around = arg(carry, 0);
    if (around->op != OP_CARRY || owner_of(around) != outer || arg(around, 1) != exit_of(carry))
      return false;
  }
  EACH_CARRY (carry, outer)
    if (arg(carry, 1)->op != OP_EXIT) return false;
  return true;
}

static bool can_be_repeated(const Node *node, const Node *root) {
  if (node->op == OP_READ) return !writes_to(root, arg(node, 0));
  return !node->blocks[0] && (!has(node, EFFECT) || node->op == OP_CHECK);
}

Node *sole_loop_in(const Node *loop, const Node *root) {
  Node *inner = loop->blocks[0]->first;
  while (inner && can_be_repeated(inner, root)) inner = inner->next;
  bool is_nested = inner && inner->op == OP_LOOP && !after_results(inner) &&
                   !is_within(arg(inner, 0), root) && only_passes_carries_through(loop, inner);
  return is_nested ? inner : NULL;
}

Node *nested_in(const Node *loop, const Node *root) {
  Node *inner = sole_loop_in(loop, root);
  return inner && is_independent(inner) ? inner : NULL;
}

void sink_prelude(Func *fn, Node *outer, Node *inner) {
  Builder start = build_at_start(fn, inner);
  for (Node *node = build_at_start(fn, outer).before, *next; node != inner; node = next) {
    next = node->next;
    place(node, start.block, start.before);
  }
}

Node *run_only_if(Func *fn, Node *loop, Node *condition) {
  Nodes exits = exits_of(fn, loop);
  Builder b = build_before(fn, loop);
  Node *branch = build_if(&b, condition);
  place(loop, branch->blocks[0], NULL);
  for (int i = 0; i < exits.count; i++) remove_node(exits.at[i]);
  for (int i = 0; i < exits.count; i++) {
    Node *carry = arg(exits.at[i], 1);
    replace(exits.at[i], build_phi(fn, branch, build_exit(fn, carry), arg(carry, 0)));
  }
  return branch;
}

Node *version_loop(Func *fn, Node *loop, Node *condition) {
  Nodes exits = exits_of(fn, loop);
  Builder b = build_before(fn, loop);
  Node *branch = build_if(&b, condition);
  b = build_in(&b, branch->blocks[0]);
  Node *copy = clone_node(&b, loop, new_mark(fn));
  place(loop, branch->blocks[1], NULL);
  for (int i = 0; i < exits.count; i++) remove_node(exits.at[i]);
  for (int i = 0; i < exits.count; i++) {
    Node *carry = arg(exits.at[i], 1);
    replace(exits.at[i], build_phi(fn, branch, build_exit(fn, carry->copy), build_exit(fn, carry)));
  }
  return copy;
}

Node *copy_slice(Builder *b, Node *value, const Node *loop, int copied) {
  if (!is_within(value, loop) || value->mark == copied) return copy_of(value, copied);
  for (int i = 0; i < value->args.count; i++) copy_slice(b, arg(value, i), loop, copied);
  return clone_node(b, value, copied);
}

void run_both_arms(Func *fn, Node *branch) {
  Builder b = build_before(fn, branch);
  for (int arm = 0; arm < 2; arm++) {
    Node *is_taken = arm ? BUILD(&b, OP_NOT, arg(branch, 0)) : arg(branch, 0);
    EACH_NODE (node, branch->blocks[arm]) {
      if (node->op == OP_CHECK) node->args.at[1] = BUILD(&b, OP_AND, arg(node, 1), is_taken);
      if (node->op == OP_CHECK || is_scalar_op(node->op)) place(node, branch->parent, branch);
    }
  }
}
