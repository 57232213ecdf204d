// Runs a long recurrence in parallel if it forgets where it started, as filters and smoothers do.
//
//   for i: h = a + b * h; ...   =>   for each part, in parallel:
//                                      h = the recurrence alone over the iterations just before it
//                                      for its i: h = a + b * h; ...
//                                    for the i that are left: h = a + b * h; ...
//
// Two runs that reach the same bits stay together. So if each part ends on the very state that the
// next one starts from, which is checked, all the parts are R's to the bit. A probe first finds how
// long two runs take to meet. If that is too long there are no parts, and every iteration is left.
#include "analysis/recurrence.h"
#include "ir/tokens.h"
#include "schedule/plan.h"

enum { MAX_STATE = 8 };

typedef struct {
  int least_parts;
  int least_lead; // the iterations of a warm-up,
  int margin;     // as a multiple of what the probe needed
  int leads_per_part;
  int probe_fraction; // of the loop, by when the runs must have met
  int probe_delay;    // between their starts
} Sizes;

static const Sizes USUAL_SIZES = {32, 512, 3, 8, 256, 32}, SMALL_SIZES = {2, 4, 1, 1, 2, 2};

typedef struct {
  Node *of[MAX_STATE];
} State;

typedef struct {
  Func *fn;
  Node *loop;
  Sizes sizes;
  Nodes recurrences;
  State first;
  Node *lead, *size, *parts;
  Node *guesses; // a buffer of the state at each boundary of a part, or NULL
} Warming;

// The state after one iteration of the original.
static State advance(Builder *b, const Warming *w, Node *iteration, State state) {
  int copied = new_mark(w->fn);
  set_copy(index_of(w->loop), iteration, copied);
  EACH_CARRY (carry, w->loop) set_copy(carry, arg(carry, 0), copied);
  for (int i = 0; i < w->recurrences.count; i++)
    set_copy(w->recurrences.at[i], state.of[i], copied);
  clone_body(b, w->loop, copied);
  for (int i = 0; i < w->recurrences.count; i++)
    state.of[i] = copy_of(arg(w->recurrences.at[i], 1), copied);
  return state;
}

static State carry_state(const Warming *w, Node *loop) {
  State carries = {0};
  for (int i = 0; i < w->recurrences.count; i++)
    carries.of[i] = build_carry(w->fn, loop, w->first.of[i]);
  return carries;
}

static State close_state(const Warming *w, State carries, State next) {
  for (int i = 0; i < w->recurrences.count; i++)
    next.of[i] = close_carry(w->fn, carries.of[i], next.of[i]);
  return next;
}

static State first_state_if(Builder *b, const Warming *w, Node *condition, State otherwise) {
  for (int i = 0; i < w->recurrences.count; i++)
    otherwise.of[i] = BUILD(b, OP_SELECT, condition, w->first.of[i], otherwise.of[i]);
  return otherwise;
}

// The reciprocals tell the zeros apart.
static Node *are_identical(Builder *b, const Warming *w, State x, State y) {
  Node *same = const_bool(w->fn, true), *one = const_real(w->fn, 1);
  for (int i = 0; i < w->recurrences.count; i++) {
    Node *inverses =
        BUILD(b, OP_EQ, BUILD(b, OP_DIV, one, x.of[i]), BUILD(b, OP_DIV, one, y.of[i]));
    same = BUILD(b, OP_AND, same, BUILD(b, OP_AND, BUILD(b, OP_EQ, x.of[i], y.of[i]), inverses));
  }
  return same;
}

// How many iterations it takes a run that starts late to meet one that did not.
static Node *probe(Builder *b, const Warming *w) {
  const int least_count = w->sizes.least_parts * w->sizes.leads_per_part * w->sizes.least_lead;
  Func *fn = w->fn;
  Node *total = arg(w->loop, 0), *zero = const_int(fn, 0);
  Node *loop =
      build_loop(b, BUILD(b, OP_SELECT, BUILD(b, OP_LT, total, const_int(fn, least_count)), zero,
                          BUILD(b, OP_QUOTIENT, total, const_int(fn, w->sizes.probe_fraction))));
  loop->text = w->loop->text;
  Builder body = build_in(b, loop->blocks[0]);
  State early = carry_state(w, loop), late = carry_state(w, loop);
  Node *i = index_of(loop), *waits = BUILD(&body, OP_LT, i, const_int(fn, w->sizes.probe_delay));
  State next_early = advance(&body, w, i, early);
  State next_late = first_state_if(&body, w, waits, advance(&body, w, i, late));
  loop->args.at[1] = BUILD(&body, OP_OR, waits,
                           BUILD(&body, OP_NOT, are_identical(&body, w, next_early, next_late)));
  close_state(w, early, next_early);
  close_state(w, late, next_late);
  keep_only_recurrences(loop, w->loop);
  return close_carry(fn, build_carry(fn, loop, zero), i);
}

// A guess at the state in which this iteration starts.
static State warm_up_to(Builder *b, const Warming *w, Node *iteration) {
  Node *from = BUILD(b, OP_SUB, iteration, w->lead), *loop = build_loop(b, w->lead);
  Builder body = build_in(b, loop->blocks[0]);
  State carries = carry_state(w, loop);
  State next = advance(&body, w, BUILD(&body, OP_ADD, index_of(loop), from), carries);
  keep_only_recurrences(loop, w->loop);
  return close_state(w, carries, next);
}

static Node *cell_of(Builder *b, const Warming *w, Node *boundary, int recurrence) {
  return build_plus(b, BUILD(b, OP_MUL, boundary, const_int(b->fn, w->recurrences.count)),
                    recurrence);
}

// A part that works in place would spoil what the next one warms up on.
static void guess_beforehand(Builder *b, Warming *w) {
  Node *boundaries = build_plus(b, w->parts, 1);
  w->guesses = build_bare(b, OP_BUFFER, REP_REALS);
  BUILD(b, OP_RESERVE, w->guesses, cell_of(b, w, boundaries, 0));
  Node *loop = build_loop(b, boundaries);
  loop->schedule.is_independent = true;
  Builder body = build_in(b, loop->blocks[0]);
  State guess = warm_up_to(&body, w, BUILD(&body, OP_MUL, index_of(loop), w->size));
  for (int i = 0; i < w->recurrences.count; i++)
    build_write(&body, w->guesses, cell_of(&body, w, index_of(loop), i), guess.of[i]);
}

static State guess_at(Builder *b, const Warming *w, Node *iteration) {
  if (!w->guesses) return warm_up_to(b, w, iteration);
  State guess = {0};
  Node *boundary = BUILD(b, OP_QUOTIENT, iteration, w->size);
  for (int i = 0; i < w->recurrences.count; i++)
    guess.of[i] = build_read(b, w->guesses, cell_of(b, w, boundary, i));
  return guess;
}

// Returns the loop over the parts, which has a carry for each of the original's, in order.
static Node *run_parts(Builder *b, const Warming *w) {
  Func *fn = w->fn;
  Node *part = clone_node(b, w->loop, new_mark(fn)), *grid = nest_loop(fn, part, w->parts);
  grid->schedule.is_independent = true;
  State carries = {0}, ends = {0};
  for (int i = 0; i < w->recurrences.count; i++) {
    carries.of[i] = w->recurrences.at[i]->copy;
    ends.of[i] = arg(arg(carries.of[i], 0), 1);
  }
  Builder before = build_before(fn, part), after = build_in(b, grid->blocks[0]);
  Node *from = BUILD(&before, OP_MUL, index_of(grid), w->size);
  State start =
      first_state_if(&before, w, build_equals(&before, from, 0), guess_at(&before, w, from));
  for (int i = 0; i < w->recurrences.count; i++) carries.of[i]->args.at[0] = start.of[i];
  restrict_loop(fn, part, from, w->size);
  State next = guess_at(&after, w, BUILD(&after, OP_ADD, from, w->size));
  build_guess(&after, are_identical(&after, w, ends, next), GUESS_FORGETS);
  return grid;
}

static void plan_parts(Builder *b, Warming *w) {
  Func *fn = w->fn;
  w->lead = BUILD(b, OP_MAX, BUILD(b, OP_MUL, probe(b, w), const_int(fn, w->sizes.margin)),
                  const_int(fn, w->sizes.least_lead));
  // An odd size keeps the lanes from crowding into the same sets of a cache.
  w->size = build_plus(b, BUILD(b, OP_MUL, w->lead, const_int(fn, w->sizes.leads_per_part)), 9);
  w->parts = BUILD(b, OP_QUOTIENT, arg(w->loop, 0), w->size);
}

static void split(Warming *w) {
  Func *fn = w->fn;
  Builder b = build_before(fn, w->loop);
  plan_parts(&b, w);
  Node *done = BUILD(&b, OP_MUL, w->parts, w->size);
  Node *branch = build_if(&b, BUILD(&b, OP_LE, const_int(fn, w->sizes.least_parts), w->parts));
  Builder arm = build_in(&b, branch->blocks[0]);
  if (overwrites_inputs(fn, w->loop, w->recurrences)) guess_beforehand(&arm, w);
  Node *around = index_of(run_parts(&arm, w));
  EACH_CARRY (carry, w->loop) {
    around = around->next;
    carry->args.at[0] = build_phi(fn, branch, build_exit(fn, around), arg(carry, 0));
  }
  done = build_phi(fn, branch, done, const_int(fn, 0));
  restrict_loop(fn, w->loop, done, BUILD(&b, OP_SUB, arg(w->loop, 0), done));
}

// Only doubles may hold a wrong guess, since checks rely on the range of an integer. A running
// total never forgets.
static bool may_forget(const Dependence *edge) {
  return edge->kind == CARRY_RECURRENCE && edge->variable->rep == REP_REAL &&
         !partner_of(edge->variable);
}

static double estimate(const Graph *graph) {
  const int count = find_recurrences(graph).count;
  if (!count || count > MAX_STATE || enclosing_loop(graph->loop) ||
      !trusts(graph->fn, graph->loop->site, GUESS_FORGETS))
    return NO_PLAN;
  for (int i = 0; i < count; i++)
    if (!may_forget(&graph->edges.at[i])) return NO_PLAN;
  return cost_in_parallel(cost_of_iteration(graph->loop));
}

static Node *warm_up(const Graph *graph) {
  Warming w = {.fn = graph->fn, .loop = graph->loop, .recurrences = find_recurrences(graph)};
  w.sizes = w.fn->has_small_blocks ? SMALL_SIZES : USUAL_SIZES;
  for (int i = 0; i < w.recurrences.count; i++) w.first.of[i] = arg(w.recurrences.at[i], 0);
  split(&w);
  return w.loop;
}

const Plan plan_warm_up = {"warm-up", estimate, warm_up};
