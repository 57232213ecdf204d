// Looks ahead, so as not to build or launch a region that is too small or that will end in R
// anyway. R can always run the statements, so only speed depends on being right.
#include "runtime/foresight.h"

#include <math.h>

#include "ir/evaluate.h"
#include "runtime/pace.h"

enum { STEPS_BEFORE_BUILDING = 1000000 }; // a small part of the time of a build
static const double CLEAR_GAIN = 1.5;     // what the estimates must promise before one

Run *rehearse(Region *region, const Found *found, int64_t max_steps) {
  Run *run = run_new(region, found, false);
  PROTECT(run->arena->owner);
  double started = seconds_now();
  run->step_limit = max_steps;
  run_plan(run);
  ledger.seconds += seconds_now() - started;
  UNPROTECT(1);
  return run;
}

// A condition that the code is ready for is no rarity, and R must be the one to signal it. Once the
// function has met one, the regions that R then comes to look out for it too, for a while.
const Node *rehearsed_gap(Region *region, const Found *found) {
  enum { WARY_RUNS = 8 };
  SEXP has_met = Rf_install("has_met_condition");
  bool is_first = !region->device && !region->fault;
  bool is_wary = (is_first && region->reading.expects_conditions) ||
                 (region->successes < WARY_RUNS && R_existsVarInFrame(region->report, has_met));
  if (!is_wary && !(is_first && region->has_gaps)) return NULL;
  const Node *trap = rehearse(region, found, STEPS_BEFORE_BUILDING)->trap;
  if (!trap || trap->op != OP_CHECK || trap->which != GUESS_NONE) return NULL;
  if (trap->flags & FLAG_UNSUPPORTED) return trap;
  if (!is_wary || !trap->text) return NULL;
  Rf_defineVar(has_met, Rf_ScalarLogical(true), region->report);
  return trap;
}

Seconds estimate_for(Region *region, const Found *found) {
  double started = seconds_now();
  Run *run = run_new(region, found, false);
  PROTECT(run->arena->owner);
  Seconds seconds = estimate_region(run);
  ledger.seconds += seconds_now() - started;
  UNPROTECT(1);
  return seconds;
}

static bool has_open_ended_loop(const Region *region) {
  EACH_NODE_OF (node, region->reading.fn)
    if (node->op == OP_LOOP && is_int(arg(node, 0), UNBOUNDED) && !enclosing_loop(node))
      return true;
  return false;
}

// Only running a `while` loop tells how long it is. One that outlasts the rehearsal may be endless.
static Seconds estimate_before_building(Region *region, const Found *found) {
  Seconds guessed = estimate_for(region, found);
  if (guessed.in_r <= guessed.on_device || !has_open_ended_loop(region)) return guessed;
  const Run *run = rehearse(region, found, STEPS_BEFORE_BUILDING);
  return run->state == RUN_OUT_OF_STEPS ? (Seconds){.in_r = INFINITY} : estimate_steps(run->steps);
}

// A build pays once the time that was lost for want of it would have covered a part of it.
bool pays(Region *region, const Found *found) {
  const double seconds_before_building = 0.02 + 1e-4 * region->node_count;
  Seconds seconds = (region->device ? estimate_for : estimate_before_building)(region, found);
  if (seconds.in_r <= seconds.on_device * (region->device ? 1 : CLEAR_GAIN)) return false;
  region->seconds_left_to_r += seconds.in_r - seconds.on_device;
  if (region->seconds_left_to_r >= seconds_before_building) return true;
  ledger.prospects++;
  return false;
}

// A node that has one of these marks has been looked at. If it is known, `value` holds it.
typedef struct {
  Run *run;
  int known, unknown;
} Forecast;

static bool is_known(const Forecast *f, Node *node);

// The loop whose iterations a value counts, or NULL.
static const Node *counted_loop(const Node *node) {
  if (node->op == OP_INDEX) return arg(node, 0);
  if (node->op == OP_CARRY) {
    const Node *next = arg(node, 1);
    bool steps = next->op == OP_ADD && arg(next, 0) == node && is_const(arg(next, 1));
    return steps ? enclosing_loop(node) : NULL;
  }
  bool is_shifted = node->op == OP_TO_REAL || (node->op == OP_ADD && is_const(arg(node, 1)));
  return is_shifted ? counted_loop(arg(node, 0)) : NULL;
}

// `i %% 100` is taken to be 0, as it will be sooner or later in a loop that is long enough.
static bool comes_round(const Forecast *f, const Node *modulus) {
  const Node *loop = counted_loop(arg(modulus, 0));
  if (!loop || !is_known(f, arg(loop, 0)) || !is_known(f, arg(modulus, 1))) return false;
  Scalar period = arg(modulus, 1)->value;
  return (double)arg(loop, 0)->value.integer >=
         (modulus->rep == REP_REAL ? period.real : (double)period.integer);
}

static bool work_out(const Forecast *f, Node *node) {
  Scalar operands[MAX_SCALAR_OPERANDS] = {{0}};
  if (node->op == OP_PHI) {
    Node *condition = arg(arg(node, 0), 0);
    if (!is_known(f, condition)) return false;
    Node *chosen = arg(node, condition->value.integer ? 1 : 2);
    if (!is_known(f, chosen)) return false;
    node->value = chosen->value;
  } else if (node->op == OP_MOD && comes_round(f, node)) {
    node->value = (Scalar){0};
  } else if (is_scalar_op(node->op)) {
    for (int i = 0; i < node->args.count; i++) {
      if (!is_known(f, arg(node, i))) return false;
      operands[i] = arg(node, i)->value;
    }
    node->value = evaluate(node, operands);
  } else {
    return peek_input(f->run, node, &node->value);
  }
  return true;
}

static bool is_known(const Forecast *f, Node *node) {
  if (is_const(node)) return true;
  if (node->mark != f->known && node->mark != f->unknown)
    node->mark = work_out(f, node) ? f->known : f->unknown;
  return node->mark == f->known;
}

static bool is_known_as(const Forecast *f, Node *condition, bool wanted) {
  return is_known(f, condition) && (condition->value.integer != 0) == wanted;
}

static bool is_reached(const Forecast *f, const Node *node) {
  const Node *owner = node->parent->owner;
  if (!owner) return true;
  bool enters = owner->op == OP_IF ? is_known_as(f, arg(owner, 0), node->parent == owner->blocks[0])
                                   : !is_known_as(f, arg(owner, 0), false);
  return enters && is_reached(f, owner);
}

typedef bool KindOfCheck(const Region *region, const Node *node);

static const Node *foreseen_trap(Region *region, const Found *found, KindOfCheck *is_wanted) {
  Func *fn = region->reading.fn;
  Forecast f = {.run = run_new(region, found, false), .known = new_mark(fn)};
  f.unknown = new_mark(fn);
  PROTECT(f.run->arena->owner);
  const Node *trap = NULL;
  EACH_NODE_OF (node, fn)
    if (!trap && is_wanted(region, node) && is_known_as(&f, arg(node, 0), false) &&
        is_known_as(&f, arg(node, 1), true) && is_reached(&f, node))
      trap = node;
  UNPROTECT(1);
  return trap;
}

static bool is_gap(const Region *region, const Node *node) {
  (void)region;
  return node->flags & FLAG_UNSUPPORTED;
}

bool checks_a_guess(const Region *region, const Node *node) {
  return node->op == OP_CHECK && node->which != GUESS_NONE &&
         trusts(region->reading.fn, node->site, node->which);
}

const Node *foreseen_gap(Region *region, const Found *found) {
  return foreseen_trap(region, found, is_gap);
}

const Node *foreseen_wrong_guess(Region *region, const Found *found) {
  return foreseen_trap(region, found, checks_a_guess);
}
