// One attempt at a region: whether to run it, and what to do about how it ends.
#include "runtime/attempt.h"

#include <string.h>

#include "bytecode/callback.h"
#include "runtime/build.h"
#include "runtime/exposure.h"
#include "runtime/foresight.h"
#include "runtime/pace.h"

static Attempt ends(AttemptOutcome outcome) { return (Attempt){.outcome = outcome}; }

static Attempt shorten_to(int statement_count) {
  return (Attempt){.outcome = ATTEMPT_TOO_LONG, .statement_count = statement_count};
}

void report_refusal(Region *region, const Site *site, const char *reason) {
  if (region->is_refusal_known) return;
  SEXP marker = region->reading.origins.at[0].marker;
  region->deserves_note = Rf_asLogical(
      CALL_PACKAGE("record_refusal", region->report, marker, PROTECT(utf8_string(reason)),
                   Rf_ScalarLogical(region->is_reported[0]), site->frame));
  region->is_refusal_known = true;
  UNPROTECT(1);
}

// R is to run the statement that holds `trap`, with the guards inside it.
static Attempt decline(Region *region, const Site *site, const Node *trap, const char *reason) {
  int statement = region->reading.origins.at[trap->origin].statement;
  if (statement > 0) return shorten_to(statement);
  report_refusal(region, site, reason);
  return ends(ATTEMPT_DECLINED);
}

static Attempt give_up(Region *region, const Site *site, const Node *trap, const char *reason) {
  if (region->reading.origins.at[trap->origin].statement == 0) region->refusal = reason;
  return decline(region, site, trap, reason);
}

static Attempt device_failed(const Region *region, const char *fault) {
  publish_left_to_r(region, fault);
  CALL_PACKAGE("record_fault", region->report, PROTECT(utf8_string(fault)));
  UNPROTECT(1);
  return ends(ATTEMPT_LEFT_TO_R);
}

// The pending promise that a trap is for, or -1.
static int wanted_promise(const Region *region, const Node *trap) {
  for (int i = 0; trap && trap->op == OP_CHECK && trap->name && i < region->reading.lookups.count;
       i++) {
    const Lookup *lookup = &region->reading.lookups.at[i];
    if (lookup->state == FOUND_PENDING && !strcmp(symbol_text(lookup->symbol), trap->name))
      return i;
  }
  return -1;
}

static int count_pending(const Region *region) {
  int count = 0;
  for (int i = 0; i < region->reading.lookups.count; i++)
    count += region->reading.lookups.at[i].state == FOUND_PENDING;
  return count;
}

// Forcing a promise now overtakes what the run has drawn, and what it has assigned with `<<-`.
static bool may_overtake(const Run *run, Binding promise) {
  const Symbols *assigned = &run->region->reading.targets->enclosing;
  if (promise.state != BINDING_PROMISE) return !run->has_drawn;
  return !mentions(promise.value, promise.environment, assigned) &&
         (!run->has_drawn ||
          Rf_asLogical(CALL_PACKAGE("cannot_draw", promise.value, promise.environment)));
}

static Attempt force_promise(const Run *run, int at) {
  SEXP symbol = run->region->reading.lookups.at[at].symbol, home = run->found[at].environment;
  if (!may_overtake(run, peek_variable(home, symbol))) return ends(ATTEMPT_DECLINED);
  Rf_eval(symbol, home);
  return ends(ATTEMPT_FORCED);
}

// The host runs the start of the region in R's order, to see which pending promise R wants first.
static bool scout(Region *region, const Found *found, Attempt *attempt) {
  enum { MAX_STEPS = 100000 };
  Run *run = rehearse(region, found, MAX_STEPS);
  PROTECT(run->arena->owner);
  int promise = wanted_promise(region, run->trap);
  if (promise >= 0) *attempt = force_promise(run, promise);
  UNPROTECT(1);
  return promise >= 0;
}

// A region that keeps trapping gives way to the ones inside it. If the replay would be slow, R is
// left only the statement that trapped.
static Attempt replay(const Run *run, const Site *site) {
  enum { TOLERATED_REPLAYS = 3 };
  const double slow_seconds = 0.5;
  Region *region = run->region;
  const Node *trap = run->trap;
  Origin origin = region->reading.origins.at[trap->origin];
  bool is_slow = estimate_for(region, run->found).in_r > slow_seconds;
  if (origin.statement > 0 && (is_slow || trap->flags & FLAG_UNSUPPORTED))
    return shorten_to(origin.statement);
  publish_replay(run);
  region->replays++;
  if ((trap->flags & FLAG_UNSUPPORTED || has(trap, HOST)) && region->replays > region->successes)
    return give_up(region, site, trap, run->fault);
  if (trap->flags & FLAG_UNSUPPORTED) return ends(ATTEMPT_DECLINED);
  if (region->replays > region->successes + TOLERATED_REPLAYS) region->refusal = run->fault;
  if (!is_slow) return ends(ATTEMPT_LEFT_TO_R);
  CALL_PACKAGE("note_slow_replay", region->report, origin.marker, PROTECT(utf8_string(run->fault)));
  UNPROTECT(1);
  return (Attempt){.outcome = ATTEMPT_LEFT_TO_R, .statement_count = 1};
}

static Attempt misguessed(const Node *check) {
  return (Attempt){.outcome = ATTEMPT_MISGUESSED, .wrong = {check->site, check->which}};
}

static Attempt after_trap(const Run *run, const Site *site) {
  Region *region = run->region;
  const Node *trap = run->trap;
  // Among several, a parallel loop does not say which R would have forced first.
  int promise = count_pending(region) == 1 ? wanted_promise(region, trap) : -1;
  if (promise >= 0) return force_promise(run, promise);
  return checks_a_guess(region, trap) ? misguessed(trap) : replay(run, site);
}

// The host raises warnings once all the work is done, which is too late for a handler that looks at
// the frame or changes what the region has read.
static void check_warnings(Run *run, SEXP frame) {
  EACH_NODE (node, &run->region->reading.fn->body) {
    if (node->op != OP_WARN || !integer_of(run, node)) continue;
    if (may_handlers_interfere(run->region, frame))
      trap_at(run, node, "a handler of its warning may change what comes after");
    return;
  }
}

static Attempt run_region(Region *region, const Site *site, const Found *found,
                          bool always_offloads) {
  for (;;) {
    Run *run = run_new(region, found, always_offloads);
    PROTECT(run->arena->owner);
    run_plan(run);
    if (run->state == RUN_GOING) check_warnings(run, site->frame);
    publish_accounts(run);
    bool must_restart = run->state == RUN_MUST_RESTART;
    Attempt attempt = {0};
    if (run->state == RUN_GOING)
      attempt = commit(run, site->frame);
    else if (run->state == RUN_FAILED)
      attempt = device_failed(region, run->fault);
    else if (!must_restart)
      attempt = after_trap(run, site);
    arena_release(run->arena);
    UNPROTECT(1);
    if (!must_restart) return attempt;
  }
}

static const char *build_kernels(Region *region, const Found *found) {
  if (!region->is_specialised) {
    Run *run = run_new(region, found, false);
    PROTECT(run->arena->owner);
    specialise_region(region, is_mostly_serial(run));
    UNPROTECT(1);
  }
  return await_kernels(region);
}

// An inlined helper would find methods from its own environment.
static SEXP method_in_the_way(Region *region, SEXP frame, const Found *found) {
  Reading *reading = &region->reading;
  SEXP method = find_method(region->arena, &reading->dispatch, frame);
  for (int i = 0; !method && i < reading->lookups.count; i++)
    if (reading->lookups.at[i].formals && !reading->lookups.at[i].encloses_frame)
      method = find_local_method(&reading->dispatch, R_ClosureEnv(found[i].value));
  return method;
}

// Halving the region finds the statements that have nothing to do with the method.
static Attempt yield_to_method(Region *region, const Site *site, SEXP method) {
  if (region->statement_count > 1) return shorten_to(region->statement_count / 2);
  if (!region->is_refusal_known)
    report_refusal(
        region, site,
        arena_format(region->arena, "the method `%s()` is defined", symbol_text(method)));
  return ends(ATTEMPT_DECLINED);
}

static Attempt keep_all_variables(const Region *region, const Site *site) {
  Rf_defineVar(Rf_install("is_exposed"), Rf_ScalarLogical(TRUE), site->stretch);
  return shorten_to(region->statement_count);
}

static Attempt offload(Region *region, const Site *site, const Found *found, bool always_offloads) {
  SEXP method = method_in_the_way(region, site->frame, found);
  if (method) return yield_to_method(region, site, method);
  if (region->reading.drops_variables && is_frame_exposed(region, site, found))
    return keep_all_variables(region, site);
  const Node *trap = rehearsed_gap(region, found);
  if (trap) return give_up(region, site, trap, trap->text);
  trap = region->device ? NULL : foreseen_wrong_guess(region, found);
  if (trap) return misguessed(trap);
  const char *fault = region->is_interpreted ? NULL : build_kernels(region, found);
  if (fault) return device_failed(region, fault);
  region->is_refusal_known = false;
  double started = seconds_now();
  Attempt attempt = run_region(region, site, found, always_offloads);
  *(seconds_now() - started < SHORT_RUN ? &ledger.short_runs : &ledger.prospects) += 1;
  return attempt;
}

// What lies behind a gap was not read, and may be work for the guards inside.
static Attempt leave_to_r(const Region *region) {
  return ends(region->has_gaps ? ATTEMPT_DECLINED : ATTEMPT_LEFT_TO_R);
}

Attempt attempt_region(Region *region, const Site *site, const Found *found, bool always_offloads) {
  Attempt forcing;
  if (count_pending(region) && scout(region, found, &forcing)) return forcing;
  const Node *gap = region->has_gaps ? foreseen_gap(region, found) : NULL;
  if (gap) return decline(region, site, gap, gap->text);
  if (region->draws_on_stream && estimate_for(region, found).draws > MAX_TAPE) {
    publish_left_to_r(region, TOO_MANY_DRAWS);
    return ends(ATTEMPT_DECLINED);
  }
  if (!region->has_work) return leave_to_r(region);
  // Which stream a seed gives must not depend on the calls before.
  if (always_offloads || region->reading.draw_count || pays(region, found))
    return offload(region, site, found, always_offloads);
  publish_left_to_r(region,
                    region->draws_on_stream
                        ? "too little work but drawing R's random numbers; try `rng = \"parallel\"`"
                        : "too little work to pay for a kernel");
  return leave_to_r(region);
}
