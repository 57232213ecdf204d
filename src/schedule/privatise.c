// Makes a loop parallel that only adds into shared elements, as a histogram does.
//
//   for i: y[k] += v   =>   for each part of the iterations, in parallel:
//                             for its i: own[part][k] += v
//                           for k, in parallel: y[k] = the sum of own[part][k]
//
// The number of parts follows from the sizes alone, and keeps the copies cheap beside the work. The
// first copy starts as y, so with one part the order is R's. The copies hold doubles, in which
// counts are exact, but a plain tally is quicker in integers from zero. They have spare cells at
// the end, for idle lanes to add to.
//
// A table of extremes is split in the same way, but each part goes through its iterations in order.
//
// On a GPU, tallies have one part. Its iterations are the grid, and add into the copy with atomics.
#include "ir/tokens.h"
#include "passes/sums.h"
#include "schedule/plan.h"

enum { SPARE_CELLS = 16, WORK_PER_CELL = 256, MAX_CELLS = 1 << 22 };

typedef struct {
  Histogram shared;
  Node *copies, *stride;
  const Node *tested_update; // one whose old value is tested for NA, or NULL
} Table;

typedef struct {
  Func *fn;
  Node *loop, *parts;
  LIST_OF(Table) tables;
} Scatter;

// False unless they are all that links the iterations.
static bool find_tables(const Graph *graph, Scatter *s) {
  *s = (Scatter){.fn = graph->fn, .loop = graph->loop};
  if (!has_only_links(graph, LINK_ELEMENT)) return false;
  for (int i = 0; i < graph->edges.count; i++) {
    Node *buffer = graph->edges.at[i].variable;
    if (i > 0 && buffer == graph->edges.at[i - 1].variable) continue;
    const Histogram shared = find_histogram(s->fn, s->loop, buffer);
    if (shared.combine == COMBINE_NONE) return false;
    PUSH(s->fn->arena, s->tables, (Table){.shared = shared});
  }
  return true;
}

// Whether each iteration adds 1 at most once, and there are too few for a count to overflow.
static bool only_tallies(const Scatter *s, const Histogram *h) {
  const Node *write = h->writes.at[0], *sum = arg(write, 2), *term = arg(sum, 1);
  return h->writes.count == 1 && enclosing_loop(write) == s->loop && sum->op == OP_ADD &&
         (is_int(term, 1) || term == const_real(s->fn, 1)) &&
         arg(s->loop, 0)->range.high <= INT_MAX;
}

static Node *count_parts(Builder *b, Scatter *s) {
  enum { CPU_PARTS = 64, GPU_PARTS = 1 << 14 };
  Func *fn = s->fn;
  Node *cells = const_int(fn, 0);
  int gpu_parts = 1;
  for (int i = 0; i < s->tables.count; i++) {
    if (!only_tallies(s, &s->tables.at[i].shared)) gpu_parts = GPU_PARTS;
    s->tables.at[i].stride = build_plus(b, s->tables.at[i].shared.length, SPARE_CELLS);
    cells = BUILD(b, OP_ADD, cells, s->tables.at[i].stride);
  }
  Node *room = BUILD(b, OP_DIV, build_cost(&(Model){.b = *b, .root = s->loop}, s->loop),
                     const_real(fn, fn->has_small_blocks ? 1 : WORK_PER_CELL));
  room = BUILD(b, OP_TO_INDEX, BUILD(b, OP_MIN, room, const_real(fn, MAX_CELLS)));
  Node *parts = BUILD(b, OP_MIN, BUILD(b, OP_QUOTIENT, room, cells),
                      BUILD(b, OP_MIN, arg(s->loop, 0), build_by_device(fn, CPU_PARTS, gpu_parts)));
  return BUILD(b, OP_MAX, parts, const_int(fn, 1));
}

static Node *independent_loop(Builder *b, Node *count) {
  Node *loop = build_loop(b, count);
  loop->schedule.is_independent = true;
  return loop;
}

static bool is_sum(const Table *t) { return t->shared.combine == COMBINE_SUM; }
static bool is_tally(const Table *t) { return is_sum(t) && t->copies->rep == REP_INTS; }

static Node *first_value(Builder *b, const Table *t, Node *part, Node *k) {
  if (is_tally(t)) return const_int(b->fn, 0);
  Node *old = BUILD(b, OP_READ, t->shared.buffer, k); // the spare cells lie past its end
  if (!is_sum(t)) return old;
  return BUILD(b, OP_SELECT, build_equals(b, part, 0), build_as_real(b, old),
               const_real(b->fn, -0.0));
}

// Returns where the part's copy starts.
static Node *start_copy(Builder *b, const Table *t, Node *part) {
  Node *start = BUILD(b, OP_MUL, part, t->stride);
  Node *loop = independent_loop(b, t->stride), *k = index_of(loop);
  Builder body = build_in(b, loop->blocks[0]);
  Node *first = first_value(&body, t, part, k);
  build_write(&body, t->copies, BUILD(&body, OP_ADD, k, start), first);
  return start;
}

// Returns the site of the addition.
static int accumulate_instead(Func *fn, Node *write, Table *t, Node *start) {
  Node *sum = arg(write, 2), *read = read_updated_by(fn, write),
       *term = arg(sum, arg(sum, 0) == read);
  Builder b = build_before(fn, write);
  b.site = sum->site;
  if (sum->rep == REP_INT)
    build_guess(&b, BUILD(&b, OP_LE, const_int(fn, 0), term), GUESS_COUNTING);
  if (sum->op == OP_SUB) term = BUILD(&b, OP_NEGATE, term);
  term = is_tally(t) ? const_int(fn, 1) : build_as_real(&b, term);
  Node *at = BUILD(&b, OP_ADD, arg(write, 1), start),
       *spare = BUILD(&b, OP_ADD, t->shared.length, start);
  inherit_tokens(fn, BUILD(&b, OP_ACCUMULATE, t->copies, at, term, spare), write);
  if (read->users.count > 1) t->tested_update = sum;
  remove_node(write);
  replace(read, const_scalar(fn, read->rep, (Scalar){0})); // for the checks on the sum
  return b.site;
}

static void update_copy_instead(Func *fn, Node *write, const Table *t, Node *start) {
  Node *read = read_updated_by(fn, write);
  Builder b = build_before(fn, read);
  read->args.at[0] = write->args.at[0] = t->copies;
  read->args.at[1] = write->args.at[1] = BUILD(&b, OP_ADD, arg(write, 1), start);
}

// The parts' copies of one cell, put together in their order.
static Node *combine_copies(Builder *b, const Table *t, Node *parts, Node *cell) {
  static const Op ops[] = {[COMBINE_SUM] = OP_ADD, [COMBINE_MIN] = OP_MIN, [COMBINE_MAX] = OP_MAX};
  Node *first = is_sum(t) ? const_real(b->fn, -0.0) : build_read(b, t->shared.buffer, cell);
  Node *each = build_loop(b, parts), *total = build_carry(b->fn, each, first);
  Builder step = build_in(b, each->blocks[0]);
  Node *share =
      build_read(&step, t->copies, BUILD(&step, OP_OFFSET, cell, t->stride, index_of(each)));
  if (is_sum(t)) share = build_as_real(&step, share);
  return close_carry(b->fn, total, BUILD(&step, ops[t->shared.combine], total, share));
}

static void guess_not_na(Builder b, const Table *t, Node *cell) {
  b.site = t->tested_update->site;
  build_guess(&b, build_differs(&b, build_read(&b, t->shared.buffer, cell), INT_NA), GUESS_NOT_NA);
}

static Node *finish_sum(Builder *b, const Table *t, Node *cell, Node *total) {
  if (t->tested_update) guess_not_na(*b, t, cell);
  if (is_tally(t)) { // 0 - total leaves the sign of a zero as it was
    Node *old = build_as_real(b, build_read(b, t->shared.buffer, cell));
    total = BUILD(b, OP_SUB, old, BUILD(b, OP_SUB, const_real(b->fn, 0), total));
  }
  if (t->shared.buffer->rep == REP_INTS) {
    build_check(b, BUILD(b, OP_LE, total, const_real(b->fn, INT_MAX)), "an integer overflows");
    return BUILD(b, OP_TO_INDEX, total);
  }
  build_guess(b, BUILD(b, OP_OR, is_smaller_than(b, total, INFINITY), BUILD(b, OP_IS_NA, total)),
              GUESS_FINITE);
  return total;
}

static void write_back(Builder *b, const Table *t, Node *parts) {
  Node *cells = independent_loop(b, t->shared.length), *cell = index_of(cells);
  Builder body = build_in(b, cells->blocks[0]);
  Node *total = combine_copies(&body, t, parts, cell);
  build_write(&body, t->shared.buffer, cell, is_sum(t) ? finish_sum(&body, t, cell, total) : total);
}

static void privatise_table(const Scatter *s, Table *t, Node *outer) {
  Builder before = build_before(s->fn, outer), within = build_before(s->fn, s->loop),
          after = build_after(s->fn, outer);
  const Rep of_sums = only_tallies(s, &t->shared) ? REP_INTS : REP_REALS;
  t->copies = build_bare(&before, OP_BUFFER, is_sum(t) ? of_sums : t->shared.buffer->rep);
  t->copies->name = t->shared.buffer->name;
  BUILD(&before, OP_RESERVE, t->copies, BUILD(&before, OP_MUL, s->parts, t->stride));
  Node *start = start_copy(&within, t, index_of(outer));
  for (int i = 0; i < t->shared.writes.count; i++) {
    if (is_sum(t))
      after.site = accumulate_instead(s->fn, t->shared.writes.at[i], t, start);
    else
      update_copy_instead(s->fn, t->shared.writes.at[i], t, start);
  }
  write_back(&after, t, s->parts);
}

static double estimate(const Graph *graph) {
  Scatter s;
  return find_tables(graph, &s) ? cost_in_parallel(cost_of_iteration(s.loop)) : NO_PLAN;
}

static Node *privatise(const Graph *graph) {
  Scatter s;
  find_tables(graph, &s);
  Builder b = build_before(s.fn, s.loop);
  Node *total = arg(s.loop, 0);
  s.parts = count_parts(&b, &s);
  Node *size = build_ceiling_quotient(&b, total, s.parts),
       *outer = nest_loop(s.fn, s.loop, s.parts);
  outer->schedule.is_independent = true;
  for (int i = 0; i < s.tables.count; i++) privatise_table(&s, &s.tables.at[i], outer);
  find_users(s.fn);
  EACH_NODE_WITHIN (inner, outer)
    if (inner->op == OP_LOOP && contains_op(inner, OP_ACCUMULATE)) flag_if_independent(s.fn, inner);
  b = build_before(s.fn, s.loop);
  const Strip part = build_strip(&b, index_of(outer), size, total);
  restrict_loop(s.fn, s.loop, part.first, part.count);
  return NULL;
}

const Plan plan_privatise = {"privatise", estimate, privatise};
