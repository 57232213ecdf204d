// Runs several iterations of an outer loop together, each a little behind the one before, where
// both loops of a nest depend on their past.
//
//   for j: for i: u[i, j] = f(u[i - 1, j], u[i, j - 1])   =>   for each band of j, each front d:
//                                                                for the band's j: i = d - j; ...
//
// Every cell is computed from the same values, so the result is R's to the bit. The cells of a
// front do not wait for one another, so the processor overlaps them.
#include "analysis/reduction.h"
#include "ir/affine.h"
#include "ir/tokens.h"
#include "passes/dependence.h"
#include "passes/nest.h"

typedef struct {
  Node *outer, *inner;
} Nest;

// In iterations of each loop.
typedef struct {
  int64_t outer, inner;
} Distance;

// Whether the two are the same but for a constant, and step with `loop` and no other in the nest.
static bool find_lag(const Nest *nest, const Node *loop, Node *x, Node *y, int64_t *lag) {
  Affine form = affine_of(x), gap = affine_difference(x, y);
  int64_t slope = affine_factor(&form, index_of(loop));
  for (int i = 0; i < form.count; i++)
    if (form.terms[i].atom != index_of(loop) && is_within(form.terms[i].atom, nest->outer))
      return false;
  *lag = slope * gap.constant;
  return (slope == 1 || slope == -1) && !form.overflowed && !gap.overflowed && !gap.count;
}

// How much later than `x` the subscript `y` comes to a cell, if that is always the same.
static bool find_distance(const Nest *nest, const Node *x, const Node *y, Distance *d) {
  if (x->op != OP_OFFSET || y->op != OP_OFFSET || arg(x, 1) != arg(y, 1) ||
      is_within(arg(x, 1), nest->outer))
    return false;
  for (int along = 0; along <= 2; along += 2)
    if (find_lag(nest, nest->inner, arg(x, along), arg(y, along), &d->inner) &&
        find_lag(nest, nest->outer, arg(x, 2 - along), arg(y, 2 - along), &d->outer))
      return true;
  return false;
}

// How far each outer iteration must stay behind the last, or 0 if no distance will do.
static int64_t least_delay(const Nest *nest) {
  enum { MOST_DELAY = 4 };
  int64_t delay = 1;
  EACH_NODE_WITHIN (write, nest->inner) {
    if (write->op != OP_WRITE) continue;
    EACH_NODE_WITHIN (other, nest->inner) {
      Distance d;
      if (!is_access(other) || arg(other, 0) != arg(write, 0)) continue;
      if (!find_distance(nest, arg(write, 1), arg(other, 1), &d)) return 0;
      if (d.outer) delay = most(delay, -d.inner / d.outer + 1);
    }
  }
  return delay <= MOST_DELAY ? delay : 0;
}

static bool allows_any_order(Func *fn, Node *carry) {
  Chain chain = find_chain(fn, carry);
  return chain.combine == COMBINE_MIN || chain.combine == COMBINE_MAX ||
         (chain.combine == COMBINE_SUM && carry->rep == REP_INT && !chain.may_overflow);
}

static bool is_plain_recurrence(Func *fn, const Nest *nest) {
  if (!is_counted(nest->inner) || nest->inner->flags & FLAG_INDEPENDENT ||
      !can_be_long(nest->inner))
    return false;
  EACH_NODE_WITHIN (node, nest->inner)
    if (node->op == OP_LOOP || node->op == OP_BUFFER ||
        (has(node, EFFECT) && node->op != OP_CHECK && node->op != OP_WRITE))
      return false;
  refresh_users(fn);
  EACH_CARRY (carry, nest->outer)
    if (!allows_any_order(fn, carry)) return false;
  return true;
}

// The outer loop goes over the fronts of a band, and the inner one along a front.
static void go_by_fronts(Func *fn, const Nest *nest, Strip band, Node *delay) {
  Node *length = arg(nest->inner, 0), *zero = const_int(fn, 0);
  Builder b = build_before(fn, nest->outer);
  Node *ramp = BUILD(&b, OP_MUL, build_plus(&b, band.count, -1), delay);
  Node *j = recount(fn, nest->outer, BUILD(&b, OP_ADD, length, ramp)),
       *front = index_of(nest->outer);
  sink_prelude(fn, nest->outer, nest->inner);
  b = build_before(fn, nest->inner);
  Node *ended = BUILD(&b, OP_SUB, front, length), *begun = front;
  if (!is_int(delay, 1)) {
    ended = BUILD(&b, OP_QUOTIENT, ended, delay);
    begun = BUILD(&b, OP_QUOTIENT, begun, delay);
  }
  Node *first = BUILD(&b, OP_MAX, build_plus(&b, ended, 1), zero),
       *end = BUILD(&b, OP_MIN, build_plus(&b, begun, 1), band.count);
  Node *i = recount(fn, nest->inner, BUILD(&b, OP_SUB, end, first));
  b = build_at_start(fn, nest->inner);
  Node *place = BUILD(&b, OP_ADD, index_of(nest->inner), first);
  replace(j, BUILD(&b, OP_ADD, place, band.first));
  replace(i, BUILD(&b, OP_SUB, front, BUILD(&b, OP_MUL, place, delay)));
}

// Most fronts are full, and their loop then has a constant count.
static void single_out_full_fronts(Func *fn, Node *inner, Node *size) {
  Builder b = build_before(fn, inner);
  version_loop(fn, inner, BUILD(&b, OP_EQ, arg(inner, 0), size))->args.at[0] = size;
}

static bool has_checks_before(const Nest *nest) {
  for (const Node *node = index_of(nest->outer); node != nest->inner; node = node->next)
    if (node->op == OP_CHECK) return true;
  return false;
}

static bool skew(const Context *context, Node *outer) {
  enum { BAND = 8 };
  Func *fn = context->fn;
  if (!is_lone_dependent_loop(context, outer)) return false;
  Nest nest = {outer, sole_loop_in(outer, outer)};
  int64_t delay = nest.inner && is_plain_recurrence(fn, &nest) ? least_delay(&nest) : 0;
  if (!delay) return false;
  Builder b = build_before(fn, outer);
  if (has_checks_before(&nest)) { // which an empty inner loop would not get to make
    if (!trusts(fn, outer->site, GUESS_ENTERED)) return false;
    build_guess(&b, BUILD(&b, OP_LT, const_int(fn, 0), arg(nest.inner, 0)), GUESS_ENTERED);
  }
  Node *total = arg(outer, 0), *size = const_int(fn, block_size(fn, BAND, 3));
  Node *bands = nest_loop(fn, outer, build_ceiling_quotient(&b, total, size));
  bands->text = outer->text;
  b = build_before(fn, outer);
  go_by_fronts(fn, &nest, build_strip(&b, index_of(bands), size, total), const_int(fn, delay));
  single_out_full_fronts(fn, nest.inner, size);
  return true;
}

const Pass pass_skew = {.name = "skew", .forms = FORM_BUFFERS, .backward = true, .update = skew};
