// How long a node takes: in R, on the host and in kernels.
#include "host/seconds.h"

#include <math.h>

#include "host/placement.h"
#include "ir/functions.h"

static const double INTERPRETED = 8e-9, IN_VECTORS = 0.4e-9, IN_STRIPS = 0.2e-9, PER_GATHER = 3e-9,
                    PER_VECTOR_OPERATION = 100e-9, PER_HASHED_LOOKUP = 30e-9,
                    PER_CLOSURE_CALL = 250e-9, PER_DRAW = 35e-9, PER_DRAWING_CALL = 1e-6,
                    PER_MODEL = 300e-6, PER_BOXED_ARGUMENT = 60e-9;

Amount own_work(Forecaster *f, const Node *node) {
  if (node->op != OP_SORT_WITHIN) return known(node_cost(node));
  return times(f, guess_count(f, arg(node, 1)), known(sorting_cost(node)));
}

Amount additions(Forecaster *f, const Node *node) {
  return plus(f, own_work(f, node), contents(f, node, additions));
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

Amount seconds_in_r(Forecaster *f, const Node *node) {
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

Amount seconds_on_host(Forecaster *f, const Node *node) {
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
Amount sharing_gain(Forecaster *f, const Node *grid) {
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

Amount seconds_launched(Forecaster *f, const Node *loop) {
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
Amount seconds_launching(Forecaster *f, const Node *node) {
  if (!is_kernel(node))
    return plus(f, own_seconds_on_host(f, node), contents(f, node, seconds_launching));
  Amount launched = seconds_launched(f, node);
  return may_be_stepped(node) ? apply(f, OP_MIN, launched, contents(f, node, seconds_launching))
                              : launched;
}

// The host has to do the work until a kernel is built, so a kernel counts only for a clear gain.
Amount seconds_compiled(Forecaster *f, const Node *node) {
  const double clear_gain = 2;
  Amount on_host = is_kernel(node) && !may_be_stepped(node)
                       ? seconds_on_host(f, node)
                       : plus(f, own_seconds_on_host(f, node), contents(f, node, seconds_compiled));
  if (!is_kernel(node)) return on_host;
  return apply(f, OP_MIN, on_host, times(f, seconds_launched(f, node), known(clear_gain)));
}
