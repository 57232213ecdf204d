// Builds forecasts: the cost of each node, times a guess at the trips of each loop around it.
#include "host/forecast.h"

#include <math.h>

#include "host/guess.h"
#include "host/placement.h"
#include "ir/functions.h"
#include "ir/sizes.h"
#include "schedule/pipeline.h"

static const double INTERPRETED = 8e-9, IN_VECTORS = 0.4e-9, IN_STRIPS = 0.2e-9, PER_GATHER = 3e-9,
                    PER_VECTOR_OPERATION = 100e-9, PER_HASHED_LOOKUP = 30e-9,
                    PER_CLOSURE_CALL = 250e-9, PER_DRAW = 35e-9, PER_DRAWING_CALL = 1e-6,
                    PER_MODEL = 300e-6, PER_BOXED_ARGUMENT = 60e-9;

// Most of a sum is known beforehand, and that part needs no nodes.
typedef struct {
  double known;
  Node *rest; // or NULL
} Amount;

typedef struct {
  Guesser guesser;
  const Target *target; // NULL until the function is specialised
  const Node *array;    // whose accesses of this kind are being counted
  Op access;
  bool is_wary; // takes a loop that may end early to do so
} Forecaster;

static Builder *builder(Forecaster *f) { return &f->guesser.builder; }
static Amount known(double value) { return (Amount){value, NULL}; }
static Amount amount_of(Node *real) {
  return is_const(real) ? known(real->value.real) : (Amount){0, real};
}

static Node *node_of(Forecaster *f, Amount x) {
  Node *known = const_real(builder(f)->fn, x.known);
  return !x.rest ? known : x.known == 0 ? x.rest : BUILD(builder(f), OP_ADD, x.rest, known);
}

static Amount plus(Forecaster *f, Amount x, Amount y) {
  Node *rest = !x.rest ? y.rest : !y.rest ? x.rest : BUILD(builder(f), OP_ADD, x.rest, y.rest);
  return (Amount){x.known + y.known, rest};
}

static Amount apply(Forecaster *f, Op op, Amount x, Amount y) {
  return amount_of(BUILD(builder(f), op, node_of(f, x), node_of(f, y)));
}

static Amount times(Forecaster *f, Amount x, Amount y) {
  if (!y.rest && y.known == 0) return y;
  return x.rest || y.rest ? apply(f, OP_MUL, x, y) : known(x.known * y.known);
}

static Amount guess_count(Forecaster *f, Node *integer) {
  return amount_of(build_as_real(builder(f), guess_length(&f->guesser, integer)));
}

static Amount trips(Forecaster *f, const Node *loop) {
  enum { WARY_TRIPS = 1000 };
  Node *count = guess_trips(&f->guesser, loop);
  if (f->is_wary && can_end_early(loop))
    count = BUILD(builder(f), OP_MIN, count, const_int(builder(f)->fn, WARY_TRIPS));
  return amount_of(build_as_real(builder(f), count));
}

typedef Amount Measure(Forecaster *f, const Node *node);

static Amount block_total(Forecaster *f, const Block *block, Measure *measure) {
  Amount total = {0};
  EACH_NODE (node, block) total = plus(f, total, measure(f, node));
  return total;
}

static bool is_even(const Node *node) {
  return node->op == OP_IF && enclosing_loop(node) && !(node->flags & (FLAG_RARE | FLAG_LIKELY));
}

// Of what a loop or an if holds, over all its trips. The arms of an if in a loop share the trips. A
// function counts where it is invoked.
static Amount contents(Forecaster *f, const Node *node, Measure *measure) {
  Amount total = {0};
  if (!node->blocks[0] || node->op == OP_FUNCTION) return total;
  for (int i = node->flags & FLAG_RARE ? 1 : 0; i < 2 && node->blocks[i]; i++)
    total = plus(f, total, block_total(f, node->blocks[i], measure));
  if (node->op == OP_LOOP) return times(f, trips(f, node), total);
  return is_even(node) ? times(f, total, known(0.5)) : total;
}

static Amount own_work(Forecaster *f, const Node *node) {
  if (node->op != OP_SORT_WITHIN) return known(node_cost(node));
  return times(f, guess_count(f, arg(node, 1)), known(sorting_cost(node)));
}

static Amount work(Forecaster *f, const Node *node) {
  return plus(f, own_work(f, node), contents(f, node, work));
}

// What takes as long in R as on the host. A call is taken to be a product of square matrices.
static Amount step_seconds(Forecaster *f, const Node *node) {
  if (node->op == OP_DRAW) return known(PER_DRAW);
  if (node->op == OP_EVALUATE) return known(PER_DRAWING_CALL);
  if (node->op == OP_DRAW_INTO) return times(f, guess_count(f, arg(node, 2)), known(PER_DRAW));
  if (node->op == OP_SORT_WITHIN) return times(f, own_work(f, node), known(IN_VECTORS));
  if (node->op != OP_CALL_INTO) return known(0);
  Amount cells = guess_count(f, arg(node, 3));
  Amount side = amount_of(BUILD_MATH(builder(f), MATH_SQRT, node_of(f, cells)));
  return times(f, times(f, cells, side), known(ON_CPU));
}

static Amount repetitions_in_r(Forecaster *f, const Node *node) {
  const Node *loop = node->flags & FLAG_HOISTED ? node : NULL;
  while (loop && (loop->op != OP_LOOP || loop->flags & FLAG_HOISTED)) loop = loop->next;
  return loop ? trips(f, loop) : known(1);
}

// R makes a vector of subscripts even for `x[i + 1]` or `x[a:b]`, and takes each element through
// it.
static double seconds_to_gather(const Node *node) {
  const Node *at = has(node, ACCESSES) ? arg(node, 1) : NULL;
  if (!at || (at->op != OP_ADD && at->op != OP_SUB)) return 0;
  return arg(at, 0)->op == OP_READ ? PER_GATHER : PER_GATHER / 2;
}

// R makes its checks, and passes NA on, within the operations that they belong to.
static bool is_free_in_r(const Node *node) {
  return node_cost(node) == 0 || node->op == OP_CHECK || node->op == OP_SELECT ||
         node->op == OP_UNORDERED ||
         (node->rep == REP_BOOL && node->args.count && arg(node, 0)->rep == REP_INT);
}

static double own_seconds_in_r(const Node *node, bool is_interpreted) {
  if (node->flags & FLAG_MODEL) return PER_MODEL;
  if (is_free_in_r(node)) return 0;
  if (is_interpreted) return INTERPRETED;
  return fmax(seconds_to_gather(node), IN_VECTORS * node_cost(node));
}

static Amount seconds_in_r(Forecaster *f, const Node *node) {
  if (node->flags & FLAG_OVERHEAD) return known(0);
  const Node *loop = enclosing_loop(node);
  bool is_interpreted = !loop || loop->flags & FLAG_WRITTEN;
  if (node->flags & FLAG_SEARCH && !is_interpreted && !(loop->flags & FLAG_APPLIES) &&
      !can_end_early(loop))
    return known(PER_HASHED_LOOKUP); // of match()
  double own = own_seconds_in_r(node, is_interpreted);
  if (node->op == OP_INVOKE)
    own += node_cost(node) * (callee_of(node)->flags & FLAG_WRITTEN ? INTERPRETED : IN_VECTORS);
  if (is_interpreted && is_host_step(node) && node->op != OP_EVALUATE)
    own += PER_DRAWING_CALL * (loop != NULL);
  if (node->op == OP_LOOP && is_interpreted) own += PER_VECTOR_OPERATION;
  Amount all = plus(f, step_seconds(f, node), contents(f, node, seconds_in_r));
  if (node->flags & FLAG_FILTERS) all = times(f, all, known(0.2)); // it may select next to nothing
  if (node->flags & FLAG_APPLIES && node->op == OP_DRAW_INTO)
    all = plus(f, all, times(f, guess_count(f, arg(node, 2)), known(PER_DRAWING_CALL)));
  else if (node->flags & FLAG_APPLIES)
    all = plus(f, all, times(f, trips(f, node), known(PER_CLOSURE_CALL)));
  return plus(f, known(own), times(f, repetitions_in_r(f, node), all));
}

static bool runs_in_strips(const Node *loop) {
  if (loop->op != OP_LOOP) return false;
  if (contains_op(loop, OP_LOOP)) return can_be_nest_in_strips(loop);
  return is_independent(loop) && !contains_op(loop, OP_INVOKE);
}

// These take one word for a whole strip.
static bool is_on_bits(const Node *node) {
  return node->op == OP_CHECK || node->op == OP_IF || node->op == OP_AND || node->op == OP_OR ||
         node->op == OP_NOT;
}

// A strip runs through both arms of an if, and takes elements one by one under its mask.
static Amount seconds_in_strips(Forecaster *f, const Node *node) {
  const bool is_masked = has(node, ACCESSES) && owner_of(node)->op == OP_IF;
  const double own = is_on_bits(node) ? 0 : (is_masked ? ON_HOST : IN_STRIPS) * node_cost(node);
  return plus(f, known(own),
              times(f, contents(f, node, seconds_in_strips), known(is_even(node) ? 2 : 1)));
}

static Amount own_seconds_on_host(Forecaster *f, const Node *node) {
  int cost = node_cost(node);
  if (node->op == OP_INVOKE) return known(cost * ON_HOST);
  if (node->flags & FLAG_ARGUMENT) return known(PER_BOXED_ARGUMENT);
  return plus(f, known(cost ? ON_HOST + (cost - 1) * ON_CPU : 0), step_seconds(f, node));
}

static Amount seconds_on_host(Forecaster *f, const Node *node) {
  if (runs_in_strips(node)) return contents(f, node, seconds_in_strips);
  return plus(f, own_seconds_on_host(f, node), contents(f, node, seconds_on_host));
}

static bool has_gpu_shape(const Forecaster *f) { return f->target && f->target->lanes == 1; }

// Until the function is specialised, a loop that could have lanes is taken to.
static Amount seconds_in_one_item(Forecaster *f, const Node *node) {
  enum { GAIN_FROM_LANES = 3 };
  const bool is_wide = f->target ? has_lanes(node) : is_grid(node);
  Amount inside = contents(f, node, seconds_in_one_item);
  return plus(f, times(f, own_work(f, node), known(has_gpu_shape(f) ? ON_GPU : ON_CPU)),
              is_wide ? times(f, inside, known(1.0 / GAIN_FROM_LANES)) : inside);
}

// A test's blocks are small, and it wants the threads anyway.
static Amount sharing_gain(Forecaster *f, const Node *grid) {
  Amount saved = times(f, seconds_in_one_item(f, grid), known(1 - 1.0 / ASSUMED_CORES));
  return plus(f, saved, known(builder(f)->fn->has_small_blocks ? 0 : -PER_SHARING));
}

static Amount saved_by_sharing(Forecaster *f, const Node *node) {
  if (!node->schedule.is_shared) return contents(f, node, saved_by_sharing);
  return apply(f, OP_MAX, sharing_gain(f, node), known(0));
}

// The host would swap its buffers, where a kernel has to copy one to the other.
static Amount seconds_moving(Forecaster *f, const Node *node) {
  const double per_element = 2 * ON_CPU;
  if (node->op != OP_MOVE) return contents(f, node, seconds_moving);
  return times(f, guess_count(f, arg(node, 2)), known(per_element));
}

static Amount seconds_launched(Forecaster *f, const Node *loop) {
  enum { GPU_THREADS = 16384 };
  Amount seconds = seconds_in_one_item(f, loop);
  if (is_grid(loop)) {
    Amount threads = apply(f, OP_MIN, plus(f, trips(f, loop), known(1)),
                           known(has_gpu_shape(f) ? GPU_THREADS : ASSUMED_CORES));
    seconds = apply(f, OP_DIV, seconds, threads);
  } else if (f->target && !has_gpu_shape(f) && may_be_stepped(loop)) {
    Amount saved = times(f, contents(f, loop, saved_by_sharing), known(-1));
    seconds = plus(f, seconds, plus(f, saved, contents(f, loop, seconds_moving)));
  }
  return plus(f, seconds, known(PER_LAUNCH));
}

// With every loop launched that can be.
static Amount seconds_launching(Forecaster *f, const Node *node) {
  if (!is_kernel(node))
    return plus(f, own_seconds_on_host(f, node), contents(f, node, seconds_launching));
  Amount launched = seconds_launched(f, node);
  return may_be_stepped(node) ? apply(f, OP_MIN, launched, contents(f, node, seconds_launching))
                              : launched;
}

// The host has to do the work until a kernel is built, so a kernel counts only for a clear gain.
static Amount seconds_compiled(Forecaster *f, const Node *node) {
  const double clear_gain = 2;
  Amount on_host = is_kernel(node) && !may_be_stepped(node)
                       ? seconds_on_host(f, node)
                       : plus(f, own_seconds_on_host(f, node), contents(f, node, seconds_compiled));
  if (!is_kernel(node)) return on_host;
  return apply(f, OP_MIN, on_host, times(f, seconds_launched(f, node), known(clear_gain)));
}

// For an element of an input that is copied, changed and handed back. Most of it is R's memory.
static double seconds_to_rebuild(const Node *array) {
  switch (array->op == OP_PART ? arg(array, 0)->op : OP_INPUT) {
  case OP_COLUMN: return 50e-9;
  case OP_CODES: return 30e-9;
  case OP_CELLS:
  case OP_REAL_PARTS:
  case OP_IMAGINARY_PARTS: return 10e-9;
  default: return 5e-9;
  }
}

// The copies that compiled code makes before its loops, and R does not.
static Amount seconds_copying(Forecaster *f, const Node *node) {
  if (node->op == OP_IF) return contents(f, node, seconds_copying);
  if (!(node->flags & FLAG_OVERHEAD)) return known(0);
  double each = 0;
  EACH_NODE_WITHIN (read, node)
    if (read->op == OP_READ) each += seconds_to_rebuild(arg(read, 0));
  return times(f, trips(f, node), known(each));
}

// R is asked who owns the vector, and each list on the way to it (runtime/ownership.c).
static double seconds_to_borrow(const Node *object) {
  const double per_question = 2e-6;
  return per_question + (object->op == OP_ELEMENT ? seconds_to_borrow(arg(object, 0)) : 0);
}

// What a run costs however little it does. A long stretch of code on short vectors is mostly this.
static double seconds_to_enter(const Func *fn) {
  const double per_run = 3e-6, per_node = 15e-9, per_allocation = 250e-9, to_open_stream = 5e-6;
  double seconds = per_run;
  bool draws = false;
  EACH_NODE_OF (node, fn) {
    draws |= node->op == OP_DRAW || node->op == OP_DRAW_INTO;
    if (enclosing_loop(node)) continue;
    if (node->op == OP_BORROW) seconds += seconds_to_borrow(arg(arg(node, 1), 0));
    seconds += node->op == OP_BUFFER || node->op == OP_OUTPUT ? per_allocation : per_node;
  }
  return seconds + draws * to_open_stream;
}

static Amount count_accesses(Forecaster *f, const Node *node) {
  bool is_one = node->op == f->access && arg(node, 0) == f->array;
  return is_one ? known(1) : contents(f, node, count_accesses);
}

// Coding a string or logging a change is slow, until this share of the array has been through it
// (runtime/buffers.c).
static Amount seconds_of_slow_accesses(Forecaster *f, const Node *node) {
  const double per_access = 15e-9;
  bool is_loan = node->op == OP_BORROW;
  if (!is_loan && !(node->op == OP_PART && is_array(node->rep) && arg(node, 0)->op == OP_CODES))
    return node->op == OP_IF ? contents(f, node, seconds_of_slow_accesses) : known(0);
  f->array = is_loan ? arg(node, 0) : node;
  f->access = is_loan ? OP_WRITE : OP_READ;
  Node *length = guess_length_of(&f->guesser, arg(is_loan ? arg(node, 1) : node, 0));
  Amount most =
      times(f, amount_of(build_as_real(builder(f), length)), known(is_loan ? 1.0 / 16 : 1));
  return times(f, apply(f, OP_MIN, block_total(f, node->parent, count_accesses), most),
               known(per_access));
}

static bool may_end_early(const Func *fn) {
  EACH_NODE_OF (node, fn)
    if (node->op == OP_LOOP && can_end_early(node)) return true;
  return false;
}

// Work-items share an independent loop, and those directly inside it.
static Amount span_of_iteration(Forecaster *f, const Node *node) {
  return is_independent(node) ? block_total(f, node->blocks[0], span_of_iteration) : work(f, node);
}

static Amount span(Forecaster *f, const Node *node) {
  if (is_independent(node)) return span_of_iteration(f, node);
  return plus(f, own_work(f, node), contents(f, node, span));
}

static Amount elements_made(Forecaster *f, const Node *node) {
  if (node->op == OP_IF) return contents(f, node, elements_made);
  return node->op == OP_RESERVE ? guess_count(f, arg(node, 1)) : known(0);
}

// Starting and ending such a loop is much of its cost.
static Amount work_in_short_loops(Forecaster *f, const Node *node) {
  enum { PER_LOOP = 10 };
  if (!may_be_short(node)) return contents(f, node, work_in_short_loops);
  Builder *b = builder(f);
  Node *is_short =
      BUILD(b, OP_LE, guess_trips(&f->guesser, node), const_int(b->fn, LARGEST_FIXED_SIZE));
  Node *all = node_of(f, plus(f, work(f, node), known(PER_LOOP)));
  return amount_of(BUILD(b, OP_SELECT, is_short, all, const_real(b->fn, 0)));
}

static void foresee_sizes(Forecaster *f, const Func *fn, Nodes sizes, RegionForecast *forecast) {
  const double good_part = 0.25;
  if (!sizes.count) return;
  Amount enough = times(f, block_total(f, &fn->body, work), known(good_part));
  forecast->short_excess =
      node_of(f, apply(f, OP_SUB, block_total(f, &fn->body, work_in_short_loops), enough));
  for (int i = 0; i < sizes.count; i++)
    PUSH(fn->arena, forecast->sizes,
         (ForeseenSize){size_key(sizes.at[i]), guess_value(&f->guesser, sizes.at[i])});
}

static Node *is_reached(Forecaster *f, const Node *node) {
  const Node *owner = owner_of(node);
  Builder *b = builder(f);
  if (!owner) return const_bool(b->fn, true);
  Node *enters = owner->op == OP_IF
                     ? is_certainly(&f->guesser, arg(owner, 0), node->parent == owner->blocks[0])
                     : BUILD(b, OP_LT, const_int(b->fn, 0), guess_trips(&f->guesser, owner));
  return is_bool(enters, false) ? enters : BUILD(b, OP_AND, enters, is_reached(f, owner));
}

// As in `if (verbose) message(...)`.
static void foresee_gap(Forecaster *f, const Node *gap) {
  Builder *b = builder(f);
  Node *fails = is_certainly(&f->guesser, arg(gap, 0), false),
       *applies = is_certainly(&f->guesser, arg(gap, 1), true);
  Node *is_met = BUILD(b, OP_AND, BUILD(b, OP_AND, fails, applies), is_reached(f, gap));
  Node *check = build_check(b, BUILD(b, OP_NOT, is_met), gap->text);
  if (check) check->origin = gap->origin;
}

// R's calls cost more than is counted here, so in a loop of the user's a near thing is a gain.
// Vector code alone has to show a margin.
static double margin_for(const Func *fn) {
  EACH_NODE_OF (node, fn)
    if (node->op == OP_LOOP && node->flags & (FLAG_WRITTEN | FLAG_APPLIES)) return 0.8;
  return 1.25;
}

RegionForecast forecast_region(Func *fn) {
  const Nodes sizes = fn->fixed_sizes.count ? (Nodes){0} : sizes_behind_short_loops(fn);
  Func *own = func_new(fn->arena);
  own->has_long_vectors = fn->has_long_vectors;
  Forecaster f = {.guesser = {{.fn = own, .block = &own->body}, .mark = new_mark(fn)}};
  RegionForecast forecast = {.fn = own, .entry = seconds_to_enter(fn)};
  EACH_NODE_OF (node, fn)
    if (node->op == OP_CHECK && node->flags & FLAG_UNSUPPORTED) foresee_gap(&f, node);
  forecast.in_r = node_of(&f, block_total(&f, &fn->body, seconds_in_r));
  forecast.is_rough = f.guesser.is_rough;
  Amount compiled = plus(&f, block_total(&f, &fn->body, seconds_compiled),
                         block_total(&f, &fn->body, seconds_of_slow_accesses));
  forecast.compiled = node_of(&f, times(&f, compiled, known(margin_for(fn))));
  forecast.on_host = node_of(&f, block_total(&f, &fn->body, seconds_on_host));
  forecast.copying = node_of(&f, block_total(&f, &fn->body, seconds_copying));
  forecast.work = node_of(&f, block_total(&f, &fn->body, work));
  forecast.span = node_of(&f, block_total(&f, &fn->body, span));
  forecast.elements = node_of(&f, block_total(&f, &fn->body, elements_made));
  foresee_sizes(&f, fn, sizes, &forecast);
  f.is_wary = may_end_early(fn);
  forecast.surely_in_r =
      f.is_wary ? node_of(&f, block_total(&f, &fn->body, seconds_in_r)) : forecast.in_r;
  return forecast;
}

// Any vector of a recursion may be as long as those that it starts with, and its stack holds
// several.
static Node *most_in_recursion(Forecaster *f, const Node *loop, Node *length) {
  enum { VECTORS_ON_STACK = 3 };
  Builder *b = builder(f);
  EACH_CARRY (carry, loop) {
    if (carry->rep != REP_INT) continue;
    Node *first = guess_length(&f->guesser, arg(carry, 0));
    length = BUILD(b, OP_MAX, length, BUILD(b, OP_MUL, first, const_int(b->fn, VECTORS_ON_STACK)));
  }
  return length;
}

// If the guess falls short, the kernel says so and the region starts again.
static Node *ample_length(Forecaster *f, const Node *loop, Node *length) {
  enum { MARGIN = 64, MAX_GUESS = 1 << 24 };
  if (!is_within(length, loop)) return length;
  Builder *b = builder(f);
  Node *guess = guess_length(&f->guesser, length);
  if (loop->flags & FLAG_RECURSIVE) guess = most_in_recursion(f, loop, guess);
  guess = BUILD(b, OP_MIN, guess, const_int(b->fn, MAX_GUESS));
  return build_plus(b, BUILD(b, OP_ADD, guess, guess), MARGIN);
}

// Stepping leaves short loops to the host, so it may cost less than it seems to. And it shows a
// user who asks for launches which loops are parallel. Where lengths are unknown, they may be vast.
static Node *stepping_gain(Forecaster *f, const Node *loop) {
  const double clear_gain = 1.1; // helpers spin while a kernel has no work for them
  Amount whole = times(f, seconds_launched(f, loop), known(clear_gain));
  whole = plus(f, whole, known(f->guesser.is_rough ? 20e-3 : 2e-3));
  return node_of(f, apply(f, OP_SUB, whole, contents(f, loop, seconds_launching)));
}

LoopForecast forecast_loop(Func *fn, const Target *target, Node *loop) {
  Forecaster f = {{build_before(fn, loop), loop, .mark = new_mark(fn)}, .target = target};
  LoopForecast forecast = {.work = node_of(&f, block_total(&f, loop->blocks[0], work))};
  if (may_be_stepped(loop)) forecast.stepping_gain = stepping_gain(&f, loop);
  const Nodes grids = shared_grids(fn->arena, loop);
  for (int i = 0; i < grids.count; i++)
    PUSH(fn->arena, forecast.sharing_gains, node_of(&f, sharing_gain(&f, grids.at[i])));
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_RESERVE || node->op == OP_MOVE)
      PUSH(fn->arena, forecast.rooms,
           (Room){arg(node, 0), ample_length(&f, loop, arg(node, node->args.count - 1))});
  return forecast;
}
