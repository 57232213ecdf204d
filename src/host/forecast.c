// Builds the forecasts for a region, and for each of its kernels.
#include "host/forecast.h"

#include "host/seconds.h"
#include "ir/sizes.h"
#include "schedule/pipeline.h"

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
  const double per_run = 2e-6, per_node = 5e-9, per_allocation = 150e-9, to_open_stream = 2e-6;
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
  return is_independent(node) ? block_total(f, node->blocks[0], span_of_iteration)
                              : additions(f, node);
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
  Node *all = node_of(f, plus(f, additions(f, node), known(PER_LOOP)));
  return amount_of(BUILD(b, OP_SELECT, is_short, all, const_real(b->fn, 0)));
}

static void foresee_sizes(Forecaster *f, const Func *fn, Nodes sizes, RegionForecast *forecast) {
  const double good_part = 0.25;
  if (!sizes.count) return;
  Amount enough = times(f, block_total(f, &fn->body, additions), known(good_part));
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
  forecast.work = node_of(&f, block_total(&f, &fn->body, additions));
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
  LoopForecast forecast = {.work = node_of(&f, block_total(&f, loop->blocks[0], additions))};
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
