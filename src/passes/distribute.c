// Splits a cheap recurrence from the costly work that uses it, so that the work can have lanes.
//
//   for i: h = a + b * h; s += log(h)   =>   for each strip of iterations:
//                                              for i: saved[i] = h; h = a + b * h
//                                              for i: s += log(saved[i])
//
// The first loop makes no checks and clamps its reads. The second makes them all.
#include "passes/recurrence.h"

enum { STRIP = 512, LEAST_COST = 25 };

typedef struct {
  Func *fn;
  Node *loop;
  Nodes recurrences;
  Nodes saved; // a buffer for each of them
} Split;

static bool is_worth_splitting(const Split *s) {
  int in_slice = mark_recurrences(s->fn, s->loop, s->recurrences), serial_cost = 0, other_cost = 0;
  EACH_NODE_WITHIN (node, s->loop)
    *(node->mark == in_slice ? &serial_cost : &other_cost) += node_cost(node);
  return other_cost >= LEAST_COST + 2 * serial_cost;
}

// A loop over one strip, in whose body the original's index has its copy.
static Builder open_strip(Builder *b, const Split *s, Node *start, Node *count, int copied) {
  Node *loop = build_loop(b, count);
  Builder body = build_in(b, loop->blocks[0]);
  set_copy(index_of(s->loop), BUILD(&body, OP_ADD, index_of(loop), start), copied);
  return body;
}

static int recurrence_number(const Split *s, const Node *carry) {
  int at = s->recurrences.count - 1;
  while (at >= 0 && s->recurrences.at[at] != carry) at--;
  return at;
}

// `outer` has a carry for each of the original's, in order. This loop advances some of them: the
// recurrences, which it saves, or else the others.
static Node *build_half(Builder body, const Split *s, Node *outer, bool is_recurrence) {
  int copied = index_of(s->loop)->mark;
  Node *loop = body.block->owner, *around = index_of(outer)->next;
  EACH_CARRY (carry, s->loop) {
    int at = recurrence_number(s, carry);
    Node *copy = around;
    if ((at >= 0) == is_recurrence) (copy = build_carry(s->fn, loop, around))->name = carry->name;
    if (at >= 0 && is_recurrence)
      BUILD(&body, OP_WRITE, s->saved.at[at], index_of(loop), copy);
    else if (at >= 0)
      copy = BUILD(&body, OP_READ, s->saved.at[at], index_of(loop));
    set_copy(carry, copy, copied);
    around = around->next;
  }
  clone_body(&body, s->loop, copied);
  around = index_of(outer)->next;
  EACH_CARRY (carry, s->loop) {
    if ((recurrence_number(s, carry) >= 0) == is_recurrence) {
      if (partner_of(carry)) add_arg(s->fn, carry->copy, partner_of(carry)->copy);
      carry->copy->args.at[1] = copy_of(arg(carry, 1), copied);
      around->args.at[1] = build_exit(s->fn, carry->copy);
    }
    around = around->next;
  }
  return loop;
}

static void split(Split *s) {
  Func *fn = s->fn;
  Builder b = build_before(fn, s->loop);
  Node *total = arg(s->loop, 0), *strip = const_int(fn, STRIP);
  Node *outer = build_loop(&b, BUILD(&b, OP_QUOTIENT, build_plus(&b, total, STRIP - 1), strip));
  outer->flags = s->loop->flags;
  outer->text = s->loop->text;
  EACH_CARRY (carry, s->loop) carry->copy = build_carry(fn, outer, arg(carry, 0));
  EACH_RESULT (exit, s->loop) exit->copy = arg(exit, 1)->copy;
  b = build_in(&b, outer->blocks[0]);
  Node *start = BUILD(&b, OP_MUL, index_of(outer), strip);
  Node *count = BUILD(&b, OP_MIN, BUILD(&b, OP_SUB, total, start), strip);
  for (int i = 0; i < s->recurrences.count; i++) {
    Node *buffer =
        build_bare(&b, OP_BUFFER, s->recurrences.at[i]->rep == REP_REAL ? REP_REALS : REP_INTS);
    buffer->name = s->recurrences.at[i]->name;
    BUILD(&b, OP_RESERVE, buffer, strip);
    PUSH(fn->arena, s->saved, buffer);
  }
  Node *serial = build_half(open_strip(&b, s, start, count, new_mark(fn)), s, outer, true);
  keep_only_recurrences(serial, s->loop);
  serial->flags = outer->flags;
  serial->text = outer->text;
  Node *parallel = build_half(open_strip(&b, s, start, count, new_mark(fn)), s, outer, false);
  parallel->flags = FLAG_INDEPENDENT;
  EACH_RESULT (exit, s->loop) replace(exit, build_exit(fn, exit->copy));
  remove_node(s->loop);
}

static bool distribute(const Context *context, Node *loop) {
  Split s = {.fn = context->fn, .loop = loop};
  find_users(s.fn);
  s.recurrences = find_recurrences(s.fn, loop);
  if (!s.recurrences.count || !is_worth_splitting(&s)) return false;
  split(&s);
  return true;
}

const Pass pass_distribute = {.name = "distribute",
                              .forms = FORM_BUFFERS,
                              .check = is_long_plain_recurrence,
                              .rewrite = distribute};
