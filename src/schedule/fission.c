// Loop fission: splits costly parallel work from the cheap serial work that comes after it, as in a
// search for the best of many, or before it, as in a likelihood with a recurrence.
//
//   for i: v = f(i); if (v < best) ...     =>   for each strip of iterations:
//                                                 for its i, in parallel: saved[i] = f(i)
//                                                 for its i: if (saved[i] < best) ...
//
//   for i: h = a + b * h; s += log(h)      =>   for each strip of iterations:
//                                                 for its i: saved[i] = h; h = a + b * h
//                                                 for its i, in parallel: s += log(saved[i])
//
// Either way each check is made once, in the loop that has the rest of its statement.
#include "analysis/recurrence.h"
#include "ir/functions.h"
#include "ir/tokens.h"
#include "schedule/plan.h"

enum { SAVING_COST = 16 };

static Strip cut_into_strips(Func *fn, Node *loop, Node *size) {
  Builder b = build_before(fn, loop);
  Node *total = arg(loop, 0),
       *strips = nest_loop(fn, loop, build_ceiling_quotient(&b, total, size));
  strips->text = loop->text;
  b = build_before(fn, loop);
  return build_strip(&b, index_of(strips), size, total);
}

// The work before the cycles of the dependence graph

typedef struct {
  Func *fn;
  Node *loop;
  int serial;     // the mark of the other statements
  Nodes crossing; // the values that those take from it
} Split;

static bool is_serial(const Split *s, const Node *node) {
  return statement_of(node, s->loop)->mark == s->serial;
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

static bool follows_index(Node *value, const Node *loop) {
  if (value->rep != REP_INT) return false;
  const Affine form = affine_of(value);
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
  loop->flags = s->loop->flags & FLAG_WRITTEN;
  loop->schedule.is_independent = true;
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

static double estimate_split_before(const Graph *graph) {
  if (!can_be_long(graph->loop)) return NO_PLAN;
  Split s = {graph->fn, graph->loop, .serial = mark_downstream_of_cycles(graph)};
  if (may_hang(&s) || !find_crossing(&s)) return NO_PLAN;
  const double serial = cost_of_marked(s.loop, s.serial);
  return cost_in_parallel(cost_of_iteration(s.loop) - serial) + serial + SAVING_COST;
}

static Node *split_before(const Graph *graph) {
  enum { CPU_STRIP = 1 << 14, GPU_STRIP = 1 << 22 };
  Func *fn = graph->fn;
  Node *loop = graph->loop,
       *size = build_by_device(fn, block_size(fn, CPU_STRIP, 18), block_size(fn, GPU_STRIP, 7));
  Split s = {fn, loop, .serial = mark_downstream_of_cycles(graph)};
  find_crossing(&s);
  const Nodes moving = list_early_statements(&s), crossing = s.crossing;
  Builder late = build_at_start(fn, loop);
  const Strip strip = cut_into_strips(fn, loop, size);
  Builder early = build_early_loop(&s, moving, strip);
  Node **again = NEW(fn->arena, Node *, crossing.count);
  for (int i = 0; i < crossing.count; i++)
    if (follows_index(crossing.at[i], loop)) again[i] = computed_afresh(&late, crossing.at[i]);
  restrict_loop(fn, loop, strip.first, strip.count);
  for (int i = 0; i < crossing.count; i++)
    if (!again[i])
      again[i] = pass_between(&early, &late, resolve(crossing.at[i]->copy), strip.count);
  // Only now, since `late` builds in front of one of them.
  for (int i = 0; i < crossing.count; i++) replace(crossing.at[i], again[i]);
  for (int i = 0; i < moving.count; i++) remove_node(moving.at[i]);
  return loop;
}

const Plan plan_split_before = {"split-before", estimate_split_before, split_before};

// The work after them. The parallel loop repeats each step of the recurrences, so that only their
// carries need saving.

static double estimate_split_after(const Graph *graph) {
  enum { MOST_SAVED = 8 };
  const Nodes recurrences = find_recurrences(graph);
  if (!recurrences.count || recurrences.count > MOST_SAVED) return NO_PLAN;
  const int serial = mark_recurrences(graph->fn, graph->loop, recurrences);
  return cost_of_marked(graph->loop, serial) + cost_in_parallel(cost_of_iteration(graph->loop)) +
         SAVING_COST;
}

// The recurrence is left to its copy in the serial loop.
static void read_instead(Node *carry, Builder *serial, Builder *parallel, Node *room) {
  Node *around = arg(carry, 0), *exit = exit_of(carry);
  around->args.at[1] = build_exit(serial->fn, carry->copy);
  if (exit) remove_node(exit);
  replace(carry, pass_between(serial, parallel, carry->copy, room));
}

static Node *split_after(const Graph *graph) {
  enum { STRIP = 512 };
  Func *fn = graph->fn;
  const Nodes recurrences = find_recurrences(graph);
  Node *loop = graph->loop, *size = const_int(fn, block_size(fn, STRIP, 18));
  const Strip strip = cut_into_strips(fn, loop, size);
  restrict_loop(fn, loop, strip.first, strip.count);
  Builder b = build_before(fn, loop);
  Node *ahead = clone_node(&b, loop, new_mark(fn));
  keep_only_recurrences(ahead, loop);
  loop->flags = 0;
  loop->schedule.is_independent = true;
  loop->text = NULL;
  Builder serial = build_at_start(fn, ahead), parallel = build_at_start(fn, loop);
  for (int i = 0; i < recurrences.count; i++)
    read_instead(recurrences.at[i], &serial, &parallel, size);
  return NULL;
}

const Plan plan_split_after = {"split-after", estimate_split_after, split_after};
