// Splits costly work from the cheap serial work that uses it, as in a search for the best of many.
//
//   for i: v = f(i); if (v < best) ...   =>   for each strip of iterations:
//                                               for its i, in parallel: saved[i] = f(i)
//                                               for its i: if (saved[i] < best) ...
//
// A statement of the body is serial if it uses a carry, a buffer from outside that the loop
// changes, or anything of another serial statement's. The rest run early, checks and all. What the
// serial ones take from them is saved, unless it simply follows from the index.
#include "ir/affine.h"
#include "ir/functions.h"
#include "ir/tokens.h"
#include "passes/dependence.h"
#include "passes/nest.h"

typedef struct {
  Func *fn;
  Node *loop;
  int serial;     // the mark of those statements
  Nodes crossing; // the values that they take from the others
} Split;

static bool is_serial(const Split *s, const Node *node) {
  return statement_of(node, s->loop)->mark == s->serial;
}

static void make_serial(const Split *s, Node *node) {
  node = statement_of(node, s->loop);
  if (node->mark == s->serial) return;
  node->mark = s->serial;
  for (Node *part = node; part; part = part == node ? first_within(node) : following(part, node)) {
    for (int i = 0; i < part->users.count; i++)
      if (is_within(part->users.at[i], s->loop)) make_serial(s, part->users.at[i]);
    for (int i = 0; i < part->args.count; i++) {
      Node *operand = arg(part, i);
      bool goes_along = operand->op == OP_BUFFER || operand->blocks[0];
      if (goes_along && is_within(operand, s->loop)) make_serial(s, operand);
    }
  }
}

static void find_serial_statements(Split *s) {
  s->serial = new_mark(s->fn);
  EACH_CARRY (carry, s->loop) make_serial(s, carry);
  EACH_NODE_WITHIN (node, s->loop)
    for (int i = 0; i < node->args.count; i++) {
      const Node *operand = arg(node, i);
      if (is_array(operand->rep) && !is_within(operand, s->loop) && is_changed_in(s->loop, operand))
        make_serial(s, node);
    }
}

// A loop that may not end must not run ahead of the check that would have kept R from it.
static bool may_hang(const Split *s) {
  bool may_run_on = false, may_trap = false;
  EACH_NODE_WITHIN (node, s->loop) {
    may_run_on |= may_not_end(node) && !is_serial(s, node);
    may_trap |= is_serial(s, node) && (node->op == OP_CHECK || node->op == OP_INVOKE);
  }
  return may_run_on && may_trap;
}

static bool is_worth_splitting(const Split *s) {
  enum { LEAST_COST = 40, LOOP_COST = 100 };
  int early_cost = 0, serial_cost = 0;
  EACH_NODE_WITHIN (node, s->loop) {
    bool is_long = node->op == OP_LOOP && can_be_long(node);
    *(is_serial(s, node) ? &serial_cost : &early_cost) += is_long ? LOOP_COST : node_cost(node);
  }
  return early_cost >= LEAST_COST + serial_cost;
}

static bool follows_index(Node *value, const Node *loop) {
  if (value->rep != REP_INT) return false;
  Affine form = affine_of(value);
  return affine_follows_index(&form, loop);
}

// False if one of them cannot be saved.
static bool find_crossing(Split *s) {
  EACH_NODE (node, s->loop->blocks[0]) {
    bool crosses = false;
    for (int i = 0; i < node->users.count && !is_serial(s, node); i++)
      crosses |= is_serial(s, node->users.at[i]);
    if (!crosses || node->op == OP_INDEX) continue;
    if (node->rep == REP_INT && !follows_index(node, s->loop) &&
        (node->range.low < INT_MIN || node->range.high > INT_MAX))
      return false;
    PUSH(s->fn->arena, s->crossing, node);
  }
  return true;
}

static Node *computed_afresh(Builder *b, Node *integer) {
  Affine form = affine_of(integer);
  return build_affine(b, &form);
}

// Gives the end of its body. The statements have their `copy` there.
static Builder build_early_loop(const Split *s, Nodes statements, Strip strip) {
  Builder b = build_before(s->fn, s->loop);
  Node *loop = build_loop(&b, strip.count);
  loop->flags = FLAG_INDEPENDENT | (s->loop->flags & FLAG_WRITTEN);
  b = build_in(&b, loop->blocks[0]);
  int copied = new_mark(s->fn);
  set_copy(s->loop, loop, copied);
  set_copy(index_of(s->loop), BUILD(&b, OP_ADD, index_of(loop), strip.first), copied);
  for (int i = 0; i < statements.count; i++) clone_node(&b, statements.at[i], copied);
  return b;
}

static Nodes list_early_statements(const Split *s) {
  Nodes early = {0};
  EACH_NODE (node, s->loop->blocks[0])
    if (!is_serial(s, node) && node->op != OP_INDEX) PUSH(s->fn->arena, early, node);
  return early;
}

static void split(const Split *s) {
  enum { CPU_STRIP = 1 << 14, GPU_STRIP = 1 << 22 };
  Func *fn = s->fn;
  Node *loop = s->loop, *total = arg(loop, 0),
       *size = build_by_device(fn, block_size(fn, CPU_STRIP, 18), block_size(fn, GPU_STRIP, 7));
  Nodes moving = list_early_statements(s);
  Builder b = build_before(fn, loop), late = build_at_start(fn, loop);
  Node *strips = nest_loop(fn, loop, build_ceiling_quotient(&b, total, size));
  strips->text = loop->text;
  b = build_before(fn, loop);
  Strip strip = build_strip(&b, index_of(strips), size, total);
  Builder early = build_early_loop(s, moving, strip);
  Node **again = NEW(fn->arena, Node *, s->crossing.count);
  for (int i = 0; i < s->crossing.count; i++)
    if (follows_index(s->crossing.at[i], loop))
      again[i] = computed_afresh(&late, s->crossing.at[i]);
  restrict_loop(fn, loop, strip.first, strip.count);
  for (int i = 0; i < s->crossing.count; i++)
    if (!again[i])
      again[i] = pass_between(&early, &late, resolve(s->crossing.at[i]->copy), strip.count);
  // Only now, since `late` builds in front of one of them.
  for (int i = 0; i < s->crossing.count; i++) replace(s->crossing.at[i], again[i]);
  for (int i = 0; i < moving.count; i++) remove_node(moving.at[i]);
}

static bool split_off_costly_work(const Context *context, Node *loop) {
  if (!is_lone_dependent_loop(context, loop) || !can_be_long(loop) || has_host_step(loop))
    return false;
  Split s = {.fn = context->fn, .loop = loop};
  refresh_users(s.fn);
  find_serial_statements(&s);
  if (!is_worth_splitting(&s) || may_hang(&s) || !find_crossing(&s)) return false;
  split(&s);
  return true;
}

const Pass pass_fission = {.name = "fission",
                           .forms = FORM_BUFFERS,
                           .backward = true,
                           .update = split_off_costly_work,
                           .finish = speculate};
