// One attempt at a region: whether to run it, and what to do about how it ends.
#include "runtime/attempt.h"

#include <string.h>

#include "bytecode/callback.h"
#include "bytecode/describe.h"
#include "runtime/blockers.h"
#include "runtime/build.h"
#include "runtime/choice.h"
#include "runtime/exposure.h"
#include "runtime/job.h"
#include "runtime/net.h"
#include "runtime/output.h"

static Attempt ends(AttemptOutcome outcome) { return (Attempt){.outcome = outcome}; }

static Attempt shorten_to(int statement_count) {
  return (Attempt){.outcome = ATTEMPT_TOO_LONG, .statement_count = statement_count};
}

void report_refusal(Region *region, SEXP frame, const char *reason) {
  if (region->is_refusal_known) return;
  SEXP marker = region->reading.origins.at[0].marker;
  region->deserves_note = Rf_asLogical(
      CALL_PACKAGE("record_refusal", region->report, marker, PROTECT(utf8_string(reason)),
                   Rf_ScalarLogical(region->is_reported[0]), frame, blamed_marker(region, reason)));
  region->is_refusal_known = true;
  UNPROTECT(1);
}

// R is to run the statement that holds `trap`, with the guards inside it.
static Attempt decline(Region *region, const Site *site, const Node *trap, const char *reason) {
  int statement = region->reading.origins.at[trap->origin].statement;
  if (statement > 0) return shorten_to(statement);
  region->culprit = trap;
  report_refusal(region, site->frame, reason);
  return ends(ATTEMPT_DECLINED);
}

static Attempt give_up(Region *region, const Site *site, const Node *trap, const char *reason) {
  if (region->reading.origins.at[trap->origin].statement == 0) region->refusal = reason;
  return decline(region, site, trap, reason);
}

static void report_fault(const Region *region, const char *fault, bool runs_in_r) {
  CALL_PACKAGE("record_fault", region->report, PROTECT(utf8_string(fault)),
               Rf_ScalarLogical(runs_in_r));
  UNPROTECT(1);
}

static Attempt device_failed(const Region *region, const char *fault) {
  publish_left_to_r(region, fault);
  report_fault(region, fault, true);
  return ends(ATTEMPT_LEFT_TO_R);
}

// The guard has seen only a few elements of each series.
static bool has_types_throughout(const Region *region, const Found *found) {
  const Lookups *lookups = &region->reading.lookups;
  for (int i = 0; i < lookups->count; i++)
    if (lookups->at[i].type.kinds & KINDS_LISTS &&
        !has_type_throughout(found[i].value, lookups->at[i].type))
      return false;
  return true;
}

// The host runs the start of the region, for so many additions. The caller protects the run's
// arena.
static Run *rehearse(Region *region, const Found *found, int64_t additions) {
  Run *run = run_new(region, found);
  PROTECT(run->arena->owner);
  run->poll_limit = additions / FUEL_BETWEEN_POLLS;
  run_region(run, LAUNCH_NEVER);
  UNPROTECT(1);
  return run;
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
  enum { MOST_ADDITIONS = 200000 };
  Run *run = rehearse(region, found, MOST_ADDITIONS);
  PROTECT(run->arena->owner);
  int promise = wanted_promise(region, run->trap);
  if (promise >= 0) *attempt = force_promise(run, promise);
  UNPROTECT(1);
  return promise >= 0;
}

// A gap stands for code that cannot be compiled, such as `cat()` under an `if`. The region is kept
// for inputs that do not lead there, for as long as they make up for the time lost on the others.
static Attempt meet_gap(const Run *run, const Site *site, Forecast forecast) {
  const double tolerated_share = 0.1, tolerated_seconds = 1e-3;
  Region *region = run->region;
  if (site->role != ROLE_PLAIN && region->reading.origins.at[run->trap->origin].statement == 0) {
    region->interruption = run->fault;
    region->culprit = run->trap;
    return (Attempt){.outcome = ATTEMPT_INTERRUPTED, .region = region};
  }
  if (run->status && !(fraction_done(run) < tolerated_share) &&
      region->reading.origins.at[run->trap->origin].statement == 0)
    publish_replay(run);
  region->lost_on_gaps += fmax(run->seconds - tolerated_share * forecast.compiled, 0);
  bool loses = region->lost_on_gaps > tolerated_seconds + region->successes * forecast.compiled;
  return (loses ? give_up : decline)(region, site, run->trap, run->fault);
}

// A condition that the code is ready for is no rarity, and R must be the one to signal it. Once the
// function has met one, the regions that R then comes to expect it too, for a while.
static bool is_expected_condition(const Region *region, const Node *trap) {
  enum { WARY_RUNS = 8 };
  SEXP has_met = Rf_install("has_met_condition");
  if (trap->op != OP_CHECK || trap->which != GUESS_NONE || !trap->text) return false;
  if (region->successes >= WARY_RUNS) return false;
  if (region->reading.expects_conditions && !region->successes)
    Rf_defineVar(has_met, Rf_ScalarLogical(true), region->report);
  return R_existsVarInFrame(region->report, has_met);
}

// If the replay would be slow, R is left only the statement that trapped.
static Attempt replay(const Run *run, const Site *site, Forecast forecast) {
  const double slow_seconds = 0.5;
  Region *region = run->region;
  const Node *trap = run->trap;
  Origin origin = region->reading.origins.at[trap->origin];
  bool is_slow = forecast.in_r > slow_seconds;
  if (origin.statement > 0 && is_slow) return shorten_to(origin.statement);
  publish_replay(run);
  region->replays++;
  if (has(trap, HOST) && region->replays > region->successes)
    return give_up(region, site, trap, run->fault);
  region->replay_cause = run->fault;
  if (!is_slow) return ends(ATTEMPT_LEFT_TO_R);
  CALL_PACKAGE("note_slow_replay", region->report, origin.marker, PROTECT(utf8_string(run->fault)));
  UNPROTECT(1);
  return (Attempt){.outcome = ATTEMPT_LEFT_TO_R, .statement_count = 1};
}

static bool checks_a_guess(const Region *region, const Node *node) {
  return node->op == OP_CHECK && node->which != GUESS_NONE &&
         trusts(region->reading.fn, node->site, node->which);
}

static Attempt misguessed(const Node *check) {
  return (Attempt){.outcome = ATTEMPT_MISGUESSED, .wrong = {check->site, check->which, NULL}};
}

static Attempt after_trap(const Run *run, const Site *site, Forecast forecast) {
  Region *region = run->region;
  const Node *trap = run->trap;
  // Among several, a parallel loop does not say which R would have forced first.
  int promise = count_pending(region) == 1 ? wanted_promise(region, trap) : -1;
  if (promise >= 0) return force_promise(run, promise);
  if (checks_a_guess(region, trap)) return misguessed(trap);
  if (run->new_result)
    return (Attempt){.outcome = ATTEMPT_MISGUESSED,
                     .wrong = {trap->site, GUESS_RESULT, run->new_result}};
  if (trap->flags & FLAG_UNSUPPORTED) return meet_gap(run, site, forecast);
  if (is_expected_condition(region, trap)) return give_up(region, site, trap, run->fault);
  return replay(run, site, forecast);
}

// The host raises warnings once all the work is done, which is too late for a handler that looks at
// the frame or changes what the region has read.
static void check_warnings(Run *run, SEXP frame) {
  const Node *warning = first_warning(run);
  if (warning && may_handlers_interfere(run->region, frame))
    trap_at(run, warning, "a handler of its warning may change what comes after");
}

// Whatever takes over from a device that has failed keeps its shape, and so gives the same bits.
static Launching after_failure(const Run *run, Launching launching) {
  return recover_from(run->region, run->fault) ? launching : LAUNCH_NEVER;
}

static Attempt print_and_commit(const Run *run, const Site *site) {
  if (!site->printing || print_logs(run, site->printing, site->frame))
    return commit(run, site->frame);
  publish_left_to_r(run->region, "what it prints has to be printed at once");
  return ends(ATTEMPT_DECLINED);
}

// Gives false if the region has to start again, as `launching` then says.
static bool run_once(Run *run, const Site *site, Launching *launching, Forecast forecast,
                     Attempt *attempt) {
  Region *region = run->region;
  if (*launching != LAUNCH_NEVER) renew_kernels(region);
  run_region(run, *launching);
  if (!region->successes) check_limits(); // which may have passed while it was compiled
  if (run->state == RUN_GOING) check_warnings(run, site->frame);
  if (run->state == RUN_GOING || run->status) publish_accounts(run);
  if (site->profiled) *site->profiled += publish_times(run);
  publish_device(run);
  if (run->state == RUN_MUST_RESTART) return false;
  if (run->state == RUN_DEVICE_FAILED && *launching != LAUNCH_NEVER) {
    *launching = after_failure(run, *launching);
    return false;
  }
  if (run->state == RUN_GOING && site->role != ROLE_SPAN && !site->printing)
    compare_with_r(run, site, forecast);
  *attempt = run->state == RUN_GOING     ? print_and_commit(run, site)
             : run->state == RUN_TRAPPED ? after_trap(run, site, forecast)
                                         : device_failed(region, run->fault);
  if (run->wants_kernels && region->fault) report_fault(region, region->fault, false);
  return true;
}

static Attempt run_to_an_end(Run *first, const Site *site, Launching launching, Forecast forecast) {
  const Launching wanted = launching;
  Attempt attempt = {0};
  for (Run *run = first;; run = run_new(first->region, first->found)) {
    PROTECT(run->arena->owner);
    run->wants_kernels = launching != wanted;
    bool has_ended = run_once(run, site, &launching, forecast, &attempt);
    arena_release(run->arena);
    UNPROTECT(1);
    if (has_ended) return attempt;
  }
}

// Saves waiting for a build of code that will end in R, or whose guess the sizes already refute.
static bool fails_in_rehearsal(Region *region, const Site *site, const Found *found,
                               Forecast forecast, Attempt *attempt) {
  enum { MOST_ADDITIONS = 2000000 }; // a small part of the time of a build
  if (region->is_rehearsed) return false;
  const Run *run = rehearse(region, found, MOST_ADDITIONS);
  PROTECT(run->arena->owner);
  const Node *trap = run->trap;
  bool fails = trap && (checks_a_guess(region, trap) ? !enclosing_loop(trap)
                                                     : trap->flags & FLAG_UNSUPPORTED ||
                                                           is_expected_condition(region, trap));
  if (fails) *attempt = after_trap(run, site, forecast);
  region->is_rehearsed = !fails;
  UNPROTECT(1);
  return fails;
}

// The host has no single precision, so there the choice of a kernel has to rest on counts too.
static Launching launching_for(const Region *region, Forecast forecast, bool always_offloads) {
  const double worth_waiting = 5e-3;
  if (region->is_interpreted) return LAUNCH_NEVER;
  if (region->starts_on_host) return LAUNCH_PARTWAY;
  if (always_offloads) return LAUNCH_ALWAYS;
  if (!region->target.is_single) return LAUNCH_WHEN_BUILT;
  return forecast.in_r > worth_waiting ? LAUNCH_ALWAYS : LAUNCH_NEVER;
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
        region, site->frame,
        arena_format(region->arena, "the method `%s()` is defined", symbol_text(method)));
  return ends(ATTEMPT_DECLINED);
}

// R is to raise that error, at its own statement.
static bool assigns_locked_variable(const Run *run) {
  const Lookups *lookups = &run->region->reading.lookups;
  for (int i = 0; i < lookups->count; i++)
    if (lookups->at[i].is_assigned &&
        R_BindingIsLocked(lookups->at[i].symbol, run->found[i].environment))
      return true;
  return false;
}

static Attempt run_compiled(Run *run, const Site *site, Forecast forecast, bool always_offloads) {
  Region *region = run->region;
  if (!has_types_throughout(region, run->found)) return ends(ATTEMPT_MISTYPED);
  if (assigns_locked_variable(run)) return ends(ATTEMPT_LEFT_TO_R);
  SEXP method = method_in_the_way(region, site->frame, run->found);
  if (method) return yield_to_method(region, site, method);
  if (region->reading.drops_variables && is_frame_exposed(region, site, run->found)) {
    keep_all_variables(site);
    return shorten_to(region->statement_count);
  }
  if (!choose_device(run, forecast)) return ends(ATTEMPT_MISTYPED);
  if (!region->is_specialised) specialise_region(region);
  Launching launching = launching_for(region, forecast, always_offloads);
  Attempt attempt;
  if (launching == LAUNCH_ALWAYS &&
      fails_in_rehearsal(region, site, run->found, forecast, &attempt))
    return attempt;
  attempt = run_to_an_end(run, site, launching, forecast);
  attempt.seconds_in_r = forecast.in_r;
  if (attempt.outcome == ATTEMPT_DONE || attempt.outcome == ATTEMPT_RETURNED)
    region->is_refusal_known = false;
  return attempt;
}

// Work that is over before its kernels are built is all the host's, on the first call. R often
// takes twice its forecast, and for a clear gain later it is taken to.
static bool loses_during_build(Forecast forecast) {
  const double build_seconds = 1;
  const double tolerated_ratio = 2 * forecast.compiled < forecast.in_r ? 2 : 1.25;
  return forecast.in_r < build_seconds && forecast.on_host > tolerated_ratio * forecast.in_r;
}

// Compiled code rounds sums and math functions differently from R, so only counts may decide this.
static bool pays(Region *region, const Site *site, Forecast forecast) {
  const double per_method = 20e-9;
  const double saved = forecast.in_r - forecast.compiled - region->forecast.entry;
  return saved > 0 && !forecast.may_be_dwarfed && !loses_during_build(forecast) &&
         saved > per_method * count_methods(region->arena, &region->reading.dispatch, site->frame);
}

// What lies behind a gap was not read, and may be work for the guards inside.
static Attempt leave_to_r(const Region *region) {
  return ends(region->has_gaps ? ATTEMPT_DECLINED : ATTEMPT_LEFT_TO_R);
}

static Attempt run_if_it_pays(Run *run, const Site *site, bool always_offloads) {
  Region *region = run->region;
  refuse_strict_gaps(region, site->frame);
  Forecast forecast = forecast_run(run);
  if (region->statement_count >= site->usable)
    forecast.in_r = fmax(forecast.in_r, site->least_in_r);
  if (run->trap) return decline(region, site, run->trap, run->fault);
  if (!region->has_work) return leave_to_r(region);
  if (site->may_fix_sizes && !region->awaits_result && has_sizes_to_fix(run, forecast))
    return (Attempt){.outcome = ATTEMPT_SHORT_LOOPS, .region = region};
  // With a parallel stream, R would draw other numbers. A strict loop runs at any size.
  bool has_lost = has_lost_to_r(region, forecast);
  if (always_offloads || region->reading.draw_count || site->role == ROLE_SPAN ||
      region->strict_gaps || region->awaits_result || (pays(region, site, forecast) && !has_lost))
    return run_compiled(run, site, forecast, always_offloads);
  publish_left_to_r(region, has_lost ? "R was measured to be quicker"
                                     : "too little work to pay for compiled code");
  return leave_to_r(region);
}

Attempt attempt_region(Region *region, const Site *site, const Found *found, bool always_offloads) {
  Attempt attempt;
  if (count_pending(region) && !has_types_throughout(region, found)) return ends(ATTEMPT_MISTYPED);
  if (count_pending(region) && scout(region, found, &attempt)) return attempt;
  if (!region->forecast_code) return leave_to_r(region);
  Run *run = run_new(region, found);
  PROTECT(run->arena->owner);
  attempt = run_if_it_pays(run, site, always_offloads);
  if (run->state == RUN_GOING) arena_give_back(run->arena); // a fault's text may outlive its run
  UNPROTECT(1);
  return attempt;
}
