// Spreads a running total, a running extreme or a filter over a graphics card.
//
//   for i: t += x[i]; y[i] = t   =>   for each part, in parallel: its total, from zero
//                                     for each part: where it starts, from the totals before it
//                                     for each part, in parallel: the loop itself, from there
//
// The middle loop is a running total too, and is split once more. One work-group scans what is then
// left. A sum of doubles qualifies only if it carries its rounding error, and so hardly shows its
// order.
#include "analysis/dependence.h"
#include "analysis/invariance.h"
#include "ir/evaluate.h"
#include "ir/tokens.h"
#include "passes/nest.h"
#include "schedule/plan.h"
#include "schedule/totals.h"

typedef struct {
  Func *fn;
  Node *loop, *parts, *size;
  bool is_last; // so its first row is kept for the first values, and each total is a row further on
  Totals totals;
} Scan;

// Sets how each is combined, in `which`.
static bool has_only_running_carries(Func *fn, const Node *loop) {
  EACH_CARRY (carry, loop) {
    carry->which = running_combine(fn, carry);
    bool is_plain_sum = carry->which == COMBINE_SUM && carry->rep == REP_REAL && !partner_of(carry);
    if (carry->which == COMBINE_NONE || is_plain_sum) return false;
  }
  return true;
}

// `if (c) y[count++] = ...`, the only use of y in the loop.
static bool appends(const Node *write, const Node *loop) {
  const Node *branch = counted_branch(arg(write, 1));
  EACH_NODE_WITHIN (other, loop)
    if (other != write && other->args.count && arg(other, 0) == arg(write, 0)) return false;
  return branch && owner_of(branch) == loop && write->parent == branch->blocks[0];
}

static bool can_be_scanned(const Graph *graph) {
  const Node *loop = graph->loop;
  for (int i = 0; i < graph->edges.count; i++) {
    const Dependence *edge = &graph->edges.at[i];
    if (edge->link != LINK_CARRY && !(edge->write && appends(edge->write, loop))) return false;
  }
  EACH_NODE_WITHIN (node, loop) {
    if (node->op == OP_LOOP || node->op == OP_INVOKE || node->op == OP_BUFFER ||
        node->op == OP_ACCUMULATE)
      return false;
    if (node->op == OP_READ && variation_of(graph->fn, node, loop) & ~(unsigned)VARIES_BY_INDEX)
      return false;
  }
  return has_only_running_carries(graph->fn, loop);
}

// A grid over the parts, each of which runs its share of a copy of the loop. Returns the copy.
static Node *over_parts(const Scan *s) {
  Builder b = build_before(s->fn, s->loop);
  Node *grid = build_loop(&b, s->parts);
  grid->flags = s->loop->flags & FLAG_WRITTEN;
  grid->schedule = (Schedule){.is_independent = true, .runner = RUNS_GRID};
  b = build_in(&b, grid->blocks[0]);
  const Strip part = build_strip(&b, index_of(grid), s->size, arg(s->loop, 0));
  Node *copy = clone_node(&b, s->loop, new_mark(s->fn));
  copy->flags = 0;
  copy->schedule = (Schedule){0};
  restrict_loop(s->fn, copy, part.first, part.count);
  return copy;
}

static void total_each_part(const Scan *s) {
  Node *copy = over_parts(s), *part = index_of(owner_of(copy));
  remove_within(copy, OP_WRITE);
  for (Node *node = first_within(copy), *next; node; node = next) {
    next = following(node, copy);
    if (node->op == OP_CHECK && depends_on_carries(s->fn, node, copy)) remove_node(node);
  }
  Builder b = build_in(&(Builder){s->fn, .origin = copy->origin}, copy->parent);
  for (int i = 0; i < s->totals.carries.count; i++) {
    Node *carry = s->totals.carries.at[i]->copy;
    carry->args.at[0] = const_scalar(s->fn, carry->rep, combine_identity(carry));
    write_total(&b, &s->totals, build_plus(&b, part, s->is_last), i, build_exit(s->fn, carry));
  }
}

static Node *as_rep(Builder *b, Node *real, Rep rep) {
  return rep == REP_REAL ? real : BUILD(b, OP_TO_INDEX, real);
}

static Nodes first_values(Builder *b, const Scan *s) {
  Nodes firsts = {0};
  EACH_CARRY (carry, s->loop) PUSH(s->fn->arena, firsts, build_as_real(b, arg(carry, 0)));
  return firsts;
}

static void replace_exits(Builder *b, const Scan *s, Nodes ends) {
  for (int i = 0; i < ends.count; i++) s->totals.carries.at[i]->copy = ends.at[i];
  EACH_RESULT (exit, s->loop) replace(exit, as_rep(b, arg(exit, 1)->copy, exit->rep));
}

// Each total makes way for the start. The last part's end is the loop's. Returns the new loop.
static Node *find_starts_in_turn(const Scan *s) {
  Builder before = build_before(s->fn, s->loop);
  const Nodes *carries = &s->totals.carries;
  Nodes starts = first_values(&before, s);
  Node *loop = build_loop(&before, s->parts);
  Builder b = build_in(&before, loop->blocks[0]);
  const Nodes totals = read_totals(&b, &s->totals, index_of(loop));
  for (int i = 0; i < carries->count; i++) {
    starts.at[i] = carries->at[i]->copy = build_carry(s->fn, loop, starts.at[i]);
    starts.at[i]->which = carries->at[i]->which;
    write_total(&b, &s->totals, index_of(loop), i, starts.at[i]);
  }
  const Nodes ends = build_combination(&b, &s->totals, starts, totals);
  for (int i = 0; i < carries->count; i++) {
    if (partner_of(carries->at[i])) add_arg(s->fn, starts.at[i], partner_of(carries->at[i])->copy);
    ends.at[i] = close_carry(s->fn, starts.at[i], ends.at[i]);
  }
  replace_exits(&before, s, ends);
  return loop;
}

static int64_t middle_size(const Func *fn) { return block_size(fn, 256, 4); }

static void find_starts_in_group(const Scan *s) {
  Builder b = build_before(s->fn, s->loop);
  const Nodes firsts = first_values(&b, s);
  Builder group = build_group_kernel(&b);
  build_group_scan(&group, &s->totals, firsts, s->totals.rows, middle_size(s->fn));
  replace_exits(&b, s, read_totals(&b, &s->totals, s->parts));
}

static void run_from_starts(const Scan *s) {
  const Nodes carries = s->totals.carries;
  Node *copy = over_parts(s), *part = index_of(owner_of(copy));
  Builder b = build_before(s->fn, copy);
  for (int i = 0; i < carries.count; i++) {
    Node *carry = carries.at[i]->copy;
    carry->args.at[0] = as_rep(&b, read_total(&b, &s->totals, part, i), carry->rep);
  }
}

static void forget_combines(const Node *loop) {
  EACH_CARRY (carry, loop) carry->which = COMBINE_NONE;
}

// Returns the loop that is left to run in order, unless this split is the last.
static Node *split(Func *fn, Node *loop, Node *size, bool is_last) {
  Builder b = build_before(fn, loop);
  Node *count = BUILD(&b, OP_MAX, arg(loop, 0), const_int(fn, 0)), *middle = NULL;
  Scan s = {fn, loop, build_ceiling_quotient(&b, count, size), size, .is_last = is_last};
  s.totals = build_totals(&b, loop, build_plus(&b, s.parts, is_last));
  total_each_part(&s);
  if (is_last)
    find_starts_in_group(&s);
  else
    middle = find_starts_in_turn(&s);
  run_from_starts(&s);
  remove_node(loop);
  return middle;
}

bool scan_in_parallel(Func *fn, Node *loop) {
  const int64_t least_size = block_size(fn, 16, 2),
                most_parts = middle_size(fn) * (middle_size(fn) - 1);
  refresh_users(fn);
  const Graph graph = find_dependences(fn, loop);
  if (!can_be_scanned(&graph)) {
    forget_combines(loop);
    return false;
  }
  rely_on(&graph);
  Builder b = build_before(fn, loop);
  Node *size = build_ceiling_quotient(&b, arg(loop, 0), const_int(fn, most_parts));
  Node *middle = split(fn, loop, BUILD(&b, OP_MAX, size, const_int(fn, least_size)), false);
  split(fn, middle, const_int(fn, middle_size(fn)), true);
  return note_case(fn, "scan");
}
