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
// On a GPU, tallies have one part. Its iterations are the grid, and add into the copy with atomics.
#include <math.h>

#include "analysis/reduction.h"
#include "ir/affine.h"
#include "ir/tokens.h"
#include "passes/dependence.h"
#include "passes/nest.h"

enum { SPARE_CELLS = 16, WORK_PER_CELL = 32, MAX_CELLS = 1 << 22 };

typedef struct {
  Node *shared, *length;
  Node *copies, *stride;
  const Node *tested_sum; // one whose old value is tested for NA, or NULL
} Table;

typedef struct {
  Func *fn;
  Node *loop, *parts;
  Nodes shared;
  LIST_OF(Table) tables;
} Scatter;

static bool has_only_user(const Node *value, const Node *user) {
  for (int i = 0; i < value->users.count; i++)
    if (value->users.at[i] != user && !only_checks_overflow(value->users.at[i])) return false;
  return true;
}

static bool tests_for_na(const Node *node) {
  return node->op == OP_EQ && is_int(arg(node, 1), INT_NA);
}

// A test for NA may see it too, as long as the whole table can be guessed to hold none.
static bool is_only_added(const Func *fn, const Node *read, const Node *sum) {
  int uses = 0;
  for (int i = 0; i < read->users.count; i++)
    uses += !tests_for_na(read->users.at[i]) || !trusts(fn, sum->site, GUESS_NOT_NA);
  return uses == 1;
}

// The read in `y[k] <- y[k] + v`, if nothing else sees the old value or the new.
static Node *read_for(const Func *fn, const Node *write) {
  const Node *sum = arg(write, 2);
  if (is_speculated(write)) return NULL;
  if (sum->op != OP_ADD && !(sum->op == OP_SUB && sum->rep == REP_REAL)) return NULL;
  if (!trusts(fn, sum->site, sum->rep == REP_INT ? GUESS_COUNTING : GUESS_FINITE)) return NULL;
  for (int i = 0; i < 1 + (sum->op == OP_ADD); i++) {
    Node *read = arg(sum, i);
    if (read->op != OP_READ || arg(read, 0) != arg(write, 0) || arg(read, 1) != arg(write, 1) ||
        read->parent != write->parent || !is_only_added(fn, read, sum) ||
        !has_only_user(sum, write))
      continue;
    const Node *between = following(read, NULL);
    while (between != write && !(between->op == OP_WRITE && arg(between, 0) == arg(write, 0)))
      between = following(between, NULL);
    if (between == write) return read;
  }
  return NULL;
}

// NULL unless the buffer is sized once, as often as the loop runs, and the loop only adds into it.
static Node *length_if_only_added_to(const Scatter *s, const Node *buffer) {
  Node *length = NULL;
  int unmatched_reads = 0;
  for (int i = 0; i < buffer->users.count; i++) {
    const Node *user = buffer->users.at[i];
    if (!enclosing_loop(s->loop) && user->position > last_within(s->loop)->position) continue;
    if (user->op == OP_RESERVE || user->op == OP_MOVE) {
      if (length || user->op == OP_MOVE || enclosing_loop(user) != enclosing_loop(s->loop) ||
          user->position > s->loop->position || !block_encloses(user->parent, s->loop->parent))
        return NULL;
      length = arg(user, 1);
    } else if (is_within(user, s->loop)) {
      if (user->op == OP_SORT_WITHIN) return NULL;
      if (user->op == OP_WRITE && !read_for(s->fn, user)) return NULL;
      unmatched_reads += user->op == OP_WRITE ? -1 : 1;
    }
  }
  return unmatched_reads ? NULL : length;
}

static void find_tables(Scatter *s) {
  int seen = new_mark(s->fn);
  EACH_NODE_WITHIN (write, s->loop) {
    Node *buffer = write->op == OP_WRITE ? arg(write, 0) : NULL;
    if (!buffer || is_within(buffer, s->loop) || buffer->mark == seen) continue;
    buffer->mark = seen;
    Node *length =
        is_shared_by_iterations(s->fn, s->loop, buffer) ? length_if_only_added_to(s, buffer) : NULL;
    if (!length) continue;
    PUSH(s->fn->arena, s->shared, buffer);
    PUSH(s->fn->arena, s->tables, (Table){.shared = buffer, .length = length});
  }
}

// Whether each iteration adds 1 at most once, and there are too few for a count to overflow.
static bool only_tallies(const Scatter *s, const Node *buffer) {
  int writes = 0;
  for (int i = 0; i < buffer->users.count; i++) {
    const Node *write = buffer->users.at[i];
    if (write->op != OP_WRITE || !is_within(write, s->loop)) continue;
    const Node *sum = arg(write, 2), *term = arg(sum, 1);
    if (writes++ || enclosing_loop(write) != s->loop || sum->op != OP_ADD ||
        !(is_int(term, 1) || term == const_real(s->fn, 1)))
      return false;
  }
  return arg(s->loop, 0)->range.high <= INT_MAX;
}

static Node *count_parts(Builder *b, Scatter *s) {
  enum { CPU_PARTS = 64, GPU_PARTS = 1 << 14 };
  Func *fn = s->fn;
  Node *cells = const_int(fn, 0);
  int gpu_parts = 1;
  for (int i = 0; i < s->tables.count; i++) {
    if (!only_tallies(s, s->tables.at[i].shared)) gpu_parts = GPU_PARTS;
    s->tables.at[i].stride = build_plus(b, s->tables.at[i].length, SPARE_CELLS);
    cells = BUILD(b, OP_ADD, cells, s->tables.at[i].stride);
  }
  Node *room = BUILD(b, OP_DIV, build_work(b, s->loop),
                     const_real(fn, fn->has_small_blocks ? 0.125 : WORK_PER_CELL));
  room = BUILD(b, OP_TO_INDEX, BUILD(b, OP_MIN, room, const_real(fn, MAX_CELLS)));
  Node *parts = BUILD(b, OP_MIN, BUILD(b, OP_QUOTIENT, room, cells),
                      BUILD(b, OP_MIN, arg(s->loop, 0), build_by_device(fn, CPU_PARTS, gpu_parts)));
  return BUILD(b, OP_MAX, parts, const_int(fn, 1));
}

static Node *independent_loop(Builder *b, Node *count) {
  Node *loop = build_loop(b, count);
  loop->flags = FLAG_INDEPENDENT;
  return loop;
}

static bool is_tally(const Table *t) { return t->copies->rep == REP_INTS; }

static Node *first_value(Builder *b, const Table *t, Node *part, Node *k) {
  if (is_tally(t)) return const_int(b->fn, 0);
  Node *old = BUILD(b, OP_READ, t->shared, k); // the spare cells lie past its end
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
  Node *sum = arg(write, 2), *read = read_for(fn, write), *term = arg(sum, arg(sum, 0) == read);
  Builder b = build_before(fn, write);
  b.site = sum->site;
  if (sum->rep == REP_INT)
    build_guess(&b, BUILD(&b, OP_LE, const_int(fn, 0), term), GUESS_COUNTING);
  if (sum->op == OP_SUB) term = BUILD(&b, OP_NEGATE, term);
  term = is_tally(t) ? const_int(fn, 1) : build_as_real(&b, term);
  Node *at = BUILD(&b, OP_ADD, arg(write, 1), start), *spare = BUILD(&b, OP_ADD, t->length, start);
  inherit_tokens(fn, BUILD(&b, OP_ACCUMULATE, t->copies, at, term, spare), write);
  if (read->users.count > 1) t->tested_sum = sum;
  remove_node(write);
  replace(read, const_scalar(fn, read->rep, (Scalar){0})); // for the checks on the sum
  return b.site;
}

static void guess_not_na(Builder b, const Table *t, Node *k) {
  b.site = t->tested_sum->site;
  build_guess(&b, build_differs(&b, build_read(&b, t->shared, k), INT_NA), GUESS_NOT_NA);
}

static void add_up_copies(Builder *b, const Table *t, Node *parts) {
  Node *cells = independent_loop(b, t->length);
  Builder body = build_in(b, cells->blocks[0]);
  if (t->tested_sum) guess_not_na(body, t, index_of(cells));
  Node *each = build_loop(&body, parts), *total = build_carry(b->fn, each, const_real(b->fn, -0.0));
  Builder step = build_in(b, each->blocks[0]);
  Node *at = BUILD(&step, OP_OFFSET, index_of(cells), t->stride, index_of(each));
  Node *share = build_as_real(&step, build_read(&step, t->copies, at));
  total = close_carry(b->fn, total, BUILD(&step, OP_ADD, total, share));
  if (is_tally(t)) { // 0 - total leaves the sign of a zero as it was
    Node *old = build_as_real(&body, build_read(&body, t->shared, index_of(cells)));
    total = BUILD(&body, OP_SUB, old, BUILD(&body, OP_SUB, const_real(b->fn, 0), total));
  }
  if (t->shared->rep == REP_REALS) {
    Node *is_ordinary =
        BUILD(&body, OP_OR, is_smaller_than(&body, total, INFINITY), BUILD(&body, OP_IS_NA, total));
    build_guess(&body, is_ordinary, GUESS_FINITE);
  } else {
    build_check(&body, BUILD(&body, OP_LE, total, const_real(b->fn, INT_MAX)),
                "an integer overflows");
    total = BUILD(&body, OP_TO_INDEX, total);
  }
  build_write(&body, t->shared, index_of(cells), total);
}

static void privatise_table(const Scatter *s, Table *t, Node *outer) {
  Builder before = build_before(s->fn, outer), within = build_before(s->fn, s->loop),
          after = build_after(s->fn, outer);
  t->copies = build_bare(&before, OP_BUFFER, only_tallies(s, t->shared) ? REP_INTS : REP_REALS);
  t->copies->name = t->shared->name;
  BUILD(&before, OP_RESERVE, t->copies, BUILD(&before, OP_MUL, s->parts, t->stride));
  Node *start = start_copy(&within, t, index_of(outer));
  for (int i = 0; i < t->shared->users.count; i++) {
    Node *user = t->shared->users.at[i];
    if (user->op == OP_WRITE && is_within(user, s->loop))
      after.site = accumulate_instead(s->fn, user, t, start);
  }
  add_up_copies(&after, t, s->parts);
}

static bool privatise(const Context *context, Node *loop) {
  Scatter s = {.fn = context->fn, .loop = loop};
  if (!contains_op(loop, OP_WRITE)) return false;
  refresh_users(s.fn);
  find_tables(&s);
  if (!s.tables.count || !is_independent_but_for(s.fn, loop, s.shared)) return false;
  Builder b = build_before(s.fn, loop);
  Node *total = arg(loop, 0);
  s.parts = count_parts(&b, &s);
  Node *size = build_ceiling_quotient(&b, total, s.parts), *outer = nest_loop(s.fn, loop, s.parts);
  outer->flags |= FLAG_INDEPENDENT;
  for (int i = 0; i < s.tables.count; i++) privatise_table(&s, &s.tables.at[i], outer);
  find_users(s.fn);
  EACH_NODE_WITHIN (inner, outer)
    if (inner->op == OP_LOOP && contains_op(inner, OP_ACCUMULATE)) find_dependence(s.fn, inner);
  b = build_before(s.fn, loop);
  Node *first = BUILD(&b, OP_MUL, index_of(outer), size);
  restrict_loop(s.fn, loop, first, BUILD(&b, OP_MIN, BUILD(&b, OP_SUB, total, first), size));
  return true;
}

const Pass pass_privatise = {.name = "privatise",
                             .forms = FORM_BUFFERS,
                             .check = is_lone_dependent_loop,
                             .rewrite = privatise,
                             .finish = speculate};

static bool is_lone_part(const Context *context, const Node *node) {
  return is_for_gpu(context) && node->flags & FLAG_GRID && is_int(arg(node, 0), 1) &&
         contains_op(node, OP_ACCUMULATE);
}

// The host steps it, so that the loops inside are cut into kernels.
static bool open_up(const Context *context, Node *loop) {
  (void)context;
  loop->flags = FLAG_STEPPED | (loop->flags & FLAG_WRITTEN);
  return true;
}

const Pass pass_tally = {
    .name = "tally", .forms = FORM_BUFFERS, .check = is_lone_part, .rewrite = open_up};
