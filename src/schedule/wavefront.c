// Runs several iterations of an outer loop together, each a little behind the one before, where
// both loops of a nest depend on their past.
//
//   for j: for i: u[i, j] = f(u[i - 1, j], u[i, j - 1])   =>   for each band of j, each front d:
//                                                                for the band's j: i = d - j; ...
//
// Every cell is computed from the same values, so the result is R's to the bit. The cells of a
// front do not wait for one another, so the processor overlaps them. If all dependences point the
// same way, the table is first cut into tiles, and the tiles of a front are shared among threads.
#include "schedule/wavefront.h"

#include "analysis/access.h"

typedef struct {
  Node *outer, *inner;
  int64_t delay;  // how far each outer iteration must stay behind the last
  bool has_tiles; // as any order will do that keeps to that of both loops
  bool is_turned; // the loops change places first, so that the long one goes down a column
} Nest;

// False if no delay will do.
static bool find_delay(const Graph *graph, Nest *nest) {
  enum { MOST_DELAY = 4 };
  bool goes_by_rows = false;
  nest->has_tiles = true;
  for (int i = 0; i < graph->edges.count; i++) {
    const Dependence *edge = &graph->edges.at[i];
    if (!edge->distance || !is_within(edge->write, nest->inner) ||
        !is_within(edge->other, nest->inner))
      return false;
    const Access x = describe_access(arg(edge->write, 1), nest->outer),
                 y = describe_access(arg(edge->other, 1), nest->outer);
    int64_t along = 0;
    if (!find_distance(&x, &y, nest->inner, &along)) return false;
    nest->delay = most(nest->delay, -along / edge->distance + 1);
    nest->has_tiles &= along * edge->distance >= 0;
    goes_by_rows |= step_along(&x, nest->outer) == STEP_NEXT;
  }
  nest->is_turned = nest->has_tiles && goes_by_rows;
  return nest->delay <= MOST_DELAY;
}

bool carries_allow_any_order(Func *fn, const Node *loop) {
  EACH_CARRY (carry, loop) {
    const Chain chain = find_chain(fn, carry);
    if (chain.combine != COMBINE_MIN && chain.combine != COMBINE_MAX &&
        !(chain.combine == COMBINE_SUM && carry->rep == REP_INT && !chain.may_overflow))
      return false;
  }
  return true;
}

static bool is_plain_recurrence(Func *fn, const Nest *nest) {
  if (!is_counted(nest->inner) || is_independent(nest->inner) || !can_be_long(nest->inner))
    return false;
  EACH_NODE_WITHIN (node, nest->inner)
    if (node->op == OP_LOOP || node->op == OP_BUFFER ||
        (has(node, EFFECT) && node->op != OP_CHECK && node->op != OP_WRITE))
      return false;
  return carries_allow_any_order(fn, nest->outer);
}

// Which of `width` runners are under way at a step, if each has `length` steps to go and starts
// `delay` after the one before.
static Strip build_front(Builder *b, Node *step, Node *width, Node *length, int64_t delay) {
  Node *ended = BUILD(b, OP_SUB, step, length), *begun = step;
  if (delay != 1) {
    ended = BUILD(b, OP_QUOTIENT, ended, const_int(b->fn, delay));
    begun = BUILD(b, OP_QUOTIENT, begun, const_int(b->fn, delay));
  }
  Node *first = BUILD(b, OP_MAX, build_plus(b, ended, 1), const_int(b->fn, 0));
  return (Strip){first, BUILD(b, OP_SUB, BUILD(b, OP_MIN, build_plus(b, begun, 1), width), first)};
}

// The outer loop goes over the fronts of a band, and the inner one along a front.
static void go_by_fronts(Func *fn, const Nest *nest, Strip band, Node *length) {
  Node *delay = const_int(fn, nest->delay);
  Builder b = build_before(fn, nest->outer);
  Node *ramp = BUILD(&b, OP_MUL, build_plus(&b, band.count, -1), delay);
  Node *j = recount(fn, nest->outer, BUILD(&b, OP_ADD, length, ramp)),
       *front = index_of(nest->outer);
  sink_prelude(fn, nest->outer, nest->inner);
  b = build_before(fn, nest->inner);
  const Strip along = build_front(&b, front, band.count, length, nest->delay);
  Node *i = recount(fn, nest->inner, along.count);
  b = build_at_start(fn, nest->inner);
  Node *place = BUILD(&b, OP_ADD, index_of(nest->inner), along.first);
  replace(nest->is_turned ? i : j, BUILD(&b, OP_ADD, place, band.first));
  replace(nest->is_turned ? j : i, BUILD(&b, OP_SUB, front, BUILD(&b, OP_MUL, place, delay)));
}

static bool has_checks_before(const Nest *nest) {
  for (const Node *node = index_of(nest->outer); node != nest->inner; node = node->next)
    if (node->op == OP_CHECK) return true;
  return false;
}

static bool find_nest(const Graph *graph, Nest *nest) {
  *nest = (Nest){graph->loop, sole_loop_in(graph->loop, graph->loop), .delay = 1};
  return nest->inner && is_plain_recurrence(graph->fn, nest) && find_delay(graph, nest) &&
         (!has_checks_before(nest) || trusts(graph->fn, nest->outer->site, GUESS_ENTERED));
}

static double estimate(const Graph *graph) {
  enum { OVERLAP = 3 }; // of cells that a processor works on at once
  Nest nest;
  return find_nest(graph, &nest) ? cost_of_iteration(nest.outer) / OVERLAP : NO_PLAN;
}

// Along one side. Each is worth many launches, so a small table has only one.
static Node *count_tiles(Builder *b, Node *count) {
  enum { MOST_TILES = 8, LEAST_SIZE = 512 };
  Node *fit = BUILD(b, OP_QUOTIENT, count, const_int(b->fn, block_size(b->fn, LEAST_SIZE, 4)));
  return BUILD(b, OP_MAX, BUILD(b, OP_MIN, fit, const_int(b->fn, MOST_TILES)), const_int(b->fn, 1));
}

void nest_in_fronts(Func *fn, Node *loop, Node *const tiles[2], int64_t delay, Node *place[2]) {
  Builder b = build_before(fn, loop);
  Node *ramp = BUILD(&b, OP_MUL, build_plus(&b, tiles[0], -1), const_int(fn, delay));
  Node *count = BUILD(&b, OP_ADD, tiles[1], ramp);
  Node *front = nest_loop(fn, loop, tiles[0]), *fronts = nest_loop(fn, front, count);
  fronts->text = loop->text;
  b = build_before(fn, front);
  const Strip along = build_front(&b, index_of(fronts), tiles[0], tiles[1], delay);
  recount(fn, front, along.count);
  front->schedule.is_independent = true;
  b = build_before(fn, loop);
  place[0] = BUILD(&b, OP_ADD, index_of(front), along.first);
  place[1] = BUILD(&b, OP_SUB, index_of(fronts), BUILD(&b, OP_MUL, place[0], const_int(fn, delay)));
}

static void cut_into_tiles(Func *fn, const Nest *nest) {
  Builder b = build_before(fn, nest->outer);
  Node *counts[] = {arg(nest->outer, 0), arg(nest->inner, 0)}, *sizes[2], *tiles[2], *place[2];
  for (int i = 0; i < 2; i++) {
    tiles[i] = count_tiles(&b, counts[i]);
    sizes[i] = build_ceiling_quotient(&b, BUILD(&b, OP_MAX, counts[i], const_int(fn, 0)), tiles[i]);
  }
  nest_in_fronts(fn, nest->outer, tiles, 1, place);
  b = build_before(fn, nest->outer);
  const Strip across = build_strip(&b, place[0], sizes[0], counts[0]),
              down = build_strip(&b, place[1], sizes[1], counts[1]);
  restrict_loop(fn, nest->outer, across.first, across.count);
  restrict_loop(fn, nest->inner, down.first, down.count);
}

static void skew_nest(Func *fn, const Nest *nest, bool in_tiles) {
  Builder b = build_before(fn, nest->outer);
  if (has_checks_before(nest)) // which an empty inner loop would not get to make
    build_guess(&b, BUILD(&b, OP_LT, const_int(fn, 0), arg(nest->inner, 0)), GUESS_ENTERED);
  if (in_tiles) cut_into_tiles(fn, nest);
  b = build_before(fn, nest->outer);
  Node *total = arg(nest->is_turned ? nest->inner : nest->outer, 0),
       *length = arg(nest->is_turned ? nest->outer : nest->inner, 0),
       *size = const_int(fn, block_size(fn, BAND, 3));
  Node *bands = nest_loop(fn, nest->outer, build_ceiling_quotient(&b, total, size));
  bands->text = nest->outer->text;
  b = build_before(fn, nest->outer);
  go_by_fronts(fn, nest, build_strip(&b, index_of(bands), size, total), length);
}

void skew_within_tile(Func *fn, Node *loop) {
  find_users(fn);
  const Graph graph = find_dependences(fn, loop);
  Nest nest;
  if (!find_nest(&graph, &nest)) return;
  rely_on(&graph);
  skew_nest(fn, &nest, false);
}

static Node *skew(const Graph *graph) {
  Nest nest;
  find_nest(graph, &nest);
  skew_nest(graph->fn, &nest, nest.has_tiles);
  return NULL;
}

const Plan plan_wavefront = {"wavefront", estimate, skew};
