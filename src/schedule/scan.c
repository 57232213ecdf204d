// Spreads a running total, a running extreme or a filter over a graphics card.
//
//   for i: t += x[i]; y[i] = t   =>   for each part, in parallel: its total, from zero
//                                     for each part: where it starts, from the totals before it
//                                     for each part, in parallel: the loop itself, from there
//
// The middle loop is a running total too, and is split once more, so that no work-item runs for
// long. A sum of doubles qualifies only if it carries its rounding error, and so hardly shows its
// order.
#include "analysis/dependence.h"
#include "analysis/invariance.h"
#include "ir/evaluate.h"
#include "ir/tokens.h"
#include "passes/nest.h"
#include "schedule/plan.h"

typedef struct {
  Func *fn;
  Node *loop, *parts, *size;
  Nodes carries;
  Node *table; // for each part, a double for each carry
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

static Node *cell_of(Builder *b, const Scan *s, Node *part, int carry) {
  return BUILD(b, OP_OFFSET, part, s->parts, const_int(b->fn, carry));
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
  for (int i = 0; i < s->carries.count; i++) {
    Node *carry = s->carries.at[i]->copy;
    carry->args.at[0] = const_scalar(s->fn, carry->rep, combine_identity(carry));
    build_write(&b, s->table, cell_of(&b, s, part, i), build_as_real(&b, build_exit(s->fn, carry)));
  }
}

static Node *as_rep(Builder *b, Node *real, Rep rep) {
  return rep == REP_REAL ? real : BUILD(b, OP_TO_INDEX, real);
}

// Each total makes way for the start. The last part's end is the loop's. Returns the new loop.
static Node *find_starts(const Scan *s) {
  static const Op ops[] = {[COMBINE_SUM] = OP_ADD,
                           [COMBINE_MIN] = OP_MIN,
                           [COMBINE_MAX] = OP_MAX,
                           [COMBINE_PARTNER] = OP_ADD};
  Builder before = build_before(s->fn, s->loop);
  Node *loop = build_loop(&before, s->parts), *error = NULL;
  loop->schedule.runner = RUNS_SERIAL;
  Builder ahead = build_before(s->fn, loop), b = build_in(&before, loop->blocks[0]);
  for (int i = 0; i < s->carries.count; i++) {
    Node *carry = s->carries.at[i], *cell = cell_of(&b, s, index_of(loop), i);
    Node *start = build_carry(s->fn, loop, build_as_real(&ahead, arg(carry, 0))),
         *total = build_read(&b, s->table, cell);
    build_write(&b, s->table, cell, start);
    start->which = carry->which;
    if (carry->which == COMBINE_PARTNER) {
      total = BUILD(&b, OP_ADD, total, error);
      add_arg(s->fn, arg(error, 0), start);
    }
    if (partner_of(carry)) error = BUILD(&b, OP_ADD_ERROR, start, total);
    carry->copy = close_carry(s->fn, start, BUILD(&b, ops[carry->which], start, total));
  }
  EACH_RESULT (exit, s->loop) replace(exit, as_rep(&before, arg(exit, 1)->copy, exit->rep));
  return loop;
}

static void run_from_starts(const Scan *s) {
  Node *copy = over_parts(s), *part = index_of(owner_of(copy));
  Builder b = build_before(s->fn, copy);
  for (int i = 0; i < s->carries.count; i++) {
    Node *carry = s->carries.at[i]->copy;
    carry->args.at[0] = as_rep(&b, build_read(&b, s->table, cell_of(&b, s, part, i)), carry->rep);
  }
}

static void forget_combines(const Node *loop) {
  EACH_CARRY (carry, loop) carry->which = COMBINE_NONE;
}

// Returns the loop that is left to run in order.
static Node *split(Func *fn, Node *loop, Node *size) {
  Builder b = build_before(fn, loop);
  Scan s = {fn, loop, .parts = build_ceiling_quotient(&b, arg(loop, 0), size), .size = size};
  EACH_CARRY (carry, loop) PUSH(fn->arena, s.carries, carry);
  s.table = build_bare(&b, OP_BUFFER, REP_REALS);
  BUILD(&b, OP_RESERVE, s.table, BUILD(&b, OP_MUL, s.parts, const_int(fn, s.carries.count)));
  total_each_part(&s);
  Node *middle = find_starts(&s);
  run_from_starts(&s);
  remove_node(loop);
  return middle;
}

bool scan_in_parallel(Func *fn, Node *loop) {
  const int64_t least_size = block_size(fn, 16, 2), middle_size = block_size(fn, 256, 4);
  refresh_users(fn);
  const Graph graph = find_dependences(fn, loop);
  if (!can_be_scanned(&graph)) {
    forget_combines(loop);
    return false;
  }
  rely_on(&graph);
  Builder b = build_before(fn, loop);
  Node *size = build_ceiling_quotient(&b, arg(loop, 0), const_int(fn, middle_size * middle_size));
  Node *middle = split(fn, loop, BUILD(&b, OP_MAX, size, const_int(fn, least_size)));
  forget_combines(split(fn, middle, const_int(fn, middle_size)));
  return note_case(fn, "scan");
}
