// Looks for work before anything is typed or compiled, and keeps the budget's accounts.
#include "runtime/statement.h"

#include <math.h>

#include "bytecode/callback.h"
#include "runtime/block.h"

// In the units of a workload, as measured on a processor of 3 GHz.
static const double PER_ARRIVAL = 0.15, PER_STEP = 0.02, PER_ATTEMPT = 1;
static const double PER_REGION = 2000, PER_STATEMENT = 400, PER_NAME = 100, PER_READ_NAME = 10,
                    PER_INSIDE = 2000, PER_INSIDE_NAME = 20, PER_LOOP_NAME = 100;
// A region needs this much work. With a great deal, it takes in the statements that lead up to it,
// such as `n <- nrow(x)`, since the passes can do more with what they know of sizes.
static const double LEAST_WORK = 4, GREAT_WORK = 20e3;
// In a loop of R's with this much, statements that are each too small make a region together.
static const double HOT_WORK = 100e3;
// With this much, a loop that meets a gap is compiled once more, to run in spans.
static const double SPANNED_WORK = 50e3;
// Printing is not put off for such iterations, whose own regions are large enough.
static const double LONG_ITERATION = 2e3;
// Of the work foreseen: what guards may lose; what a region is taken to gain; and what one is taken
// to be worth while it saves up for its compilation.
static const double TOLERATED_SHARE = 0.02, GAINED_SHARE = 0.5, HOPED_SHARE = 0.1;
// The most that code with a loop of unknown length counts for: at first, at each later arrival, and
// for each iteration of a loop of known length around it.
static const double FIRST_OPEN_WORK = 100e3, LATER_OPEN_WORK = 20e3, OPEN_WORK_PER_TRIP = 1e3;

enum { FEW_TRIPS = 50 };

static Choice one(Way way) { return (Choice){way, .count = 1}; }

static Choice choice_of(Attempt attempt) {
  switch (attempt.outcome) {
  case ATTEMPT_DONE: return (Choice){WAY_DONE, .count = attempt.statement_count};
  case ATTEMPT_RETURNED:
    return (Choice){WAY_RETURNED, attempt.statement_count, attempt.value,
                    .is_visible = attempt.is_visible};
  case ATTEMPT_INTERRUPTED: return (Choice){WAY_SPANS, 1, .interrupted = attempt.region};
  case ATTEMPT_LEFT_TO_R: return (Choice){WAY_PLAIN, .count = attempt.statement_count};
  default: return one(WAY_INSIDE);
  }
}

static bool has_run(Choice choice) { return choice.way == WAY_DONE || choice.way == WAY_RETURNED; }

static void renew(Statement *statement, const Budget *budget) {
  if (statement->so_far.call != budget->call) statement->so_far = (Arrivals){.call = budget->call};
}

static bool may_run_in_spans(const Statement *statement) {
  const Workload *workload = &statement->so_far.workload;
  return statement->is_resumable && workload->together >= SPANNED_WORK &&
         (!workload->prints || workload->part < LONG_ITERATION);
}

// Whether it is in code that R repeats, and that has a great deal of work in all.
static bool is_hot(const GuardedBlock *block) {
  return block->may_repeat && block->budget->patience >= TOLERATED_SHARE * HOT_WORK;
}

// For a region that starts with a statement that has next to none.
static double enough_work(const GuardedBlock *block) {
  return is_hot(block) ? 2 * LEAST_WORK : GREAT_WORK;
}

static void gauge_anew(const GuardedBlock *block, Statement *statement, SEXP frame) {
  Budget *budget = block->budget;
  Workload *workload = &statement->so_far.workload;
  int count = statement->guard.stretch ? statement->guard.extent : 1;
  bool looks_ahead = (!block->may_repeat || is_hot(block)) && !statement->so_far.leads_to_little;
  *workload = gauge_statements(budget->arena, &statement->gauge, statement->code, count,
                               looks_ahead, frame);
  if (!workload->obstacle && !may_run_in_spans(statement))
    workload->obstacle = workload->interruption;
  budget->balance -= PER_STEP * workload->steps;
  for (int i = 1; looks_ahead && i < workload->usable; i++) {
    renew(&statement[i], budget);
    statement[i].so_far.leads_to_little = workload->together < enough_work(block);
  }
}

// A loop of unknown length may end at once, and in a nest of them the guesses multiply.
static void temper_guesses(Arrivals *so_far) {
  Workload *workload = &so_far->workload;
  if (!workload->has_open_loop) return;
  double most = so_far->has_been_open ? LATER_OPEN_WORK : FIRST_OPEN_WORK;
  if (workload->has_known_trips) most += OPEN_WORK_PER_TRIP * workload->trips;
  workload->work = fmin(workload->work, most);
  workload->together = fmin(workload->together, most);
  so_far->has_been_open = true;
}

// R's own compiler takes most of it, but only once for each statement.
static bool affords_region(Statement *statement, Budget *budget) {
  const Workload *workload = &statement->so_far.workload;
  // A statement inside one that has been refused mostly calls the same helpers.
  double unread = fmax(workload->callee_size - budget->callee_size, workload->callee_size / 4.0);
  double cost = PER_REGION + PER_NAME * unread + PER_READ_NAME * workload->steps;
  for (int i = 0; i < workload->usable; i++) {
    renew(&statement[i], budget);
    if (!statement[i].so_far.is_read) cost += PER_STATEMENT + PER_NAME * statement[i].size;
  }
  if (!affords(budget, cost, workload, &statement->so_far.work)) return false;
  for (int i = 0; i < workload->usable; i++) statement[i].so_far.is_read = true;
  budget->callee_size = fmax(budget->callee_size, workload->callee_size);
  return true;
}

// A statement that no region has been tried for still has its row in gpuExplain().
static void explain(GuardedBlock *block, Statement *statement, bool has_work, SEXP frame) {
  const Workload *workload = &statement->so_far.workload;
  if (!workload->has_loop && !workload->has_vector) return;
  Explained due = has_work ? EXPLAINED_LARGE : EXPLAINED_SMALL;
  if (statement->explained < due && statement->guard.count == 0) {
    SEXP position = PROTECT(Rf_ScalarInteger(statement->position)),
         obstacle = workload->obstacle ? workload->obstacle : R_NilValue;
    statement->deserves_note = Rf_asLogical(CALL_PACKAGE(
        "record_untried", block->recipe, position, Rf_ScalarLogical(has_work), obstacle, frame));
    statement->explained = due;
    UNPROTECT(1);
  }
  if (statement->deserves_note && has_work) start_slow_work(block->budget);
}

void explain_interruption(GuardedBlock *block, Statement *statement, SEXP frame) {
  statement->so_far.workload.obstacle = statement->so_far.workload.interruption;
  explain(block, statement, true, frame);
}

static Choice attempt_if_afforded(GuardedBlock *block, Statement *statement, SEXP frame) {
  Budget *budget = block->budget;
  Guard *guard = &statement->guard;
  double work = statement->so_far.workload.together;
  Attempt attempt;
  guard->role = may_run_in_spans(statement) ? ROLE_RESUMABLE : ROLE_PLAIN;
  statement->so_far.work += work;
  guard->sure_work = statement->so_far.workload.sure_work;
  const bool prints = statement->so_far.workload.prints;
  if (prints || !attempt_guard(guard, budget, frame, false, &attempt)) {
    if (!affords_region(statement, budget)) {
      budget->balance += HOPED_SHARE * work;
      explain(block, statement, true, frame);
      return one(WAY_INSIDE);
    }
    guard->usable = statement->so_far.workload.usable;
    guard->most_effort = most_effort(budget, &statement->so_far.workload, statement->so_far.work);
    if (prints) return one(WAY_SPANS);
    double waived = budget->waived;
    attempt_guard(guard, budget, frame, true, &attempt);
    if (!has_run(choice_of(attempt))) budget->spent += waived;
  }
  Choice choice = choice_of(attempt);
  // The forecast has seen which arms are taken and how long the inner loops are.
  if (has_run(choice))
    gain(budget, GAINED_SHARE * fmin(work, 1e6 * attempt.seconds_in_r));
  else
    budget->balance -= PER_ATTEMPT;
  return choice;
}

static bool has_work(const GuardedBlock *block, const Workload *workload) {
  return workload->together >= (workload->has_start ? LEAST_WORK : enough_work(block)) ||
         may_be_long(workload);
}

static Choice attempt_if_worth(GuardedBlock *block, Statement *statement, SEXP frame) {
  Budget *budget = block->budget;
  bool is_large = !budget->is_too_small && has_work(block, &statement->so_far.workload);
  if (!is_large || statement->so_far.workload.obstacle) {
    explain(block, statement, is_large, frame);
    return one(WAY_INSIDE);
  }
  if (is_resting(&statement->guard_pace, budget)) return one(WAY_INSIDE);
  begin_pass(&statement->guard_pace, budget);
  Choice choice = attempt_if_afforded(block, statement, frame);
  end_pass(&statement->guard_pace, budget);
  return choice;
}

static bool affords_inside(Statement *statement, Budget *budget) {
  const Workload *workload = &statement->so_far.workload;
  if (budget->is_too_small) return false;
  if (workload->part < LEAST_WORK && !(workload->is_guess && workload->has_parts)) return false;
  statement->so_far.inside_work += workload->work;
  // A light loop is compiled whole, both with guards and without.
  double per_name =
      statement->syntax == SYNTAX_LOOP && !statement->is_heavy ? PER_LOOP_NAME : PER_INSIDE_NAME;
  if (!statement->so_far.is_inside_made)
    statement->so_far.is_inside_made = affords(budget, PER_INSIDE + per_name * statement->size,
                                               workload, &statement->so_far.inside_work);
  if (!statement->so_far.is_inside_made) budget->balance += HOPED_SHARE * workload->work;
  budget->patience = TOLERATED_SHARE * workload->work;
  return statement->so_far.is_inside_made;
}

// An `if` starts no region, since the arm that is not taken would be compiled for nothing.
static Choice choose_by_budget(GuardedBlock *block, Statement *statement, SEXP frame) {
  Budget *budget = block->budget;
  budget->balance -= PER_ARRIVAL;
  if (statement->syntax == SYNTAX_IF || statement->syntax == SYNTAX_BRACES) return one(WAY_INSIDE);
  renew(statement, budget);
  // Gauging is there to find work. Where there is some, a region will judge it better.
  if (!has_work(block, &statement->so_far.workload) || is_recheck_due(&statement->so_far.arrivals))
    gauge_anew(block, statement, frame);
  temper_guesses(&statement->so_far);
  Choice choice =
      statement->guard.stretch ? attempt_if_worth(block, statement, frame) : one(WAY_INSIDE);
  if (choice.way != WAY_INSIDE) return choice;
  if (!affords_inside(statement, budget)) return one(WAY_PLAIN);
  return one(statement->syntax == SYNTAX_LOOP && statement->so_far.workload.trips <= FEW_TRIPS
                 ? WAY_BRIEF
                 : WAY_INSIDE);
}

static bool only_printing_interrupts(Statement *statement, Budget *budget, SEXP frame) {
  if (!statement->is_resumable) return false;
  Workload *workload = &statement->so_far.workload;
  *workload = gauge_statements(budget->arena, &statement->gauge, statement->code, 1, false, frame);
  return workload->prints && !workload->obstacle && workload->part < LONG_ITERATION;
}

// Everything is tried, but a guard that keeps finding nothing to do looks less and less often.
static Choice choose_regardless(Statement *statement, Budget *budget, SEXP frame) {
  enum { TOLERATED_ATTEMPTS = 16 };
  budget->patience = TOLERATED_ATTEMPTS * PER_ATTEMPT;
  if (only_printing_interrupts(statement, budget, frame)) return one(WAY_SPANS);
  if (is_resting(&statement->guard_pace, budget)) return statement->idle_choice;
  begin_pass(&statement->guard_pace, budget);
  Attempt attempt;
  statement->guard.role = statement->is_resumable ? ROLE_RESUMABLE : ROLE_PLAIN;
  attempt_guard(&statement->guard, budget, frame, true, &attempt);
  Choice choice = choice_of(attempt);
  if (!has_run(choice)) statement->idle_choice = choice.way == WAY_SPANS ? one(WAY_INSIDE) : choice;
  budget->balance += has_run(choice) ? TOLERATED_ATTEMPTS * PER_ATTEMPT : -PER_ATTEMPT;
  end_pass(&statement->guard_pace, budget);
  return choice;
}

Choice choose_way(GuardedBlock *block, Statement *statement, SEXP frame) {
  ledger.arrivals++;
  if (block->budget->is_paced) return choose_by_budget(block, statement, frame);
  return statement->guard.stretch ? choose_regardless(statement, block->budget, frame)
                                  : one(WAY_INSIDE);
}
