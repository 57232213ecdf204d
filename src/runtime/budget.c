// Decides what compilation is worth.
//
// What has been spent on it and not yet won back may come to a share of the work in sight, and an
// allowance besides. The allowance is a bet that the function will be called again and again, which
// the first call has to make because it must do as the later ones will. It is about all that a
// first call can lose.
#include "runtime/budget.h"

#include <math.h>

#include "bytecode/callback.h"
#include "device/clock.h"
#include "runtime/handle.h"

static const double SHARE = 0.2;
static const double TRIFLE = 0.08; // a share so small that it is not counted as spent
static const double MOST_ALLOWANCE = 60e3;
static const double LONGEST_ODDS = 250; // how often the work would have to come to repay the bet
// Work whose size is only guessed may be any size. The best such bets are on loops.
static const double GUESS_ALLOWANCE = 15e3, LOOP_ALLOWANCE = 100e3;
// A region that has been read is finished, unless it turns out so large as to break this.
static const double CEILING = 130e3, LEAST_EFFORT = 40e3;

SEXP ffi_new_budget(SEXP report) {
  Arena *arena = arena_new();
  PROTECT(arena->owner);
  Budget *budget = NEW(arena, Budget, 1);
  *budget = (Budget){.arena = arena,
                     .report = arena_keep(arena, report),
                     .is_paced = Rf_asLogical(member(report, "is_paced")),
                     .always_offloads = Rf_asLogical(member(report, "always_offloads"))};
  SEXP handle = budget_handle(budget, budget);
  UNPROTECT(1);
  return handle;
}

Budget *budget_of(SEXP report) { return R_ExternalPtrAddr(member(report, "budget")); }

SEXP budget_handle(const Budget *budget, void *data) {
  return owning_pointer(data, budget->arena->owner);
}

static int stack_height(void) {
  PROTECT_INDEX height;
  PROTECT_WITH_INDEX(R_NilValue, &height);
  UNPROTECT(1);
  return height;
}

void open_accounts(Budget *budget, SEXP frame) {
  *budget = (Budget){.arena = budget->arena,
                     .report = budget->report,
                     .is_paced = budget->is_paced,
                     .always_offloads = budget->always_offloads,
                     .call = budget->call + 1,
                     .is_running = true,
                     .frame = frame,
                     .stack = stack_height()};
}

// A call that ends in a jump leaves its accounts open. Nothing can catch that unseen, since any
// context of R's would show in error messages. So R is asked for its frames, once in each call.
bool is_nested(Budget *budget, SEXP frame) {
  if (!budget->is_running || stack_height() <= budget->stack) return false;
  if (budget->is_reentered) return true;
  for (SEXP cell = CALL_PACKAGE("active_frames", NULL); cell != R_NilValue; cell = CDR(cell))
    budget->is_reentered |= CAR(cell) == budget->frame && CAR(cell) != frame;
  return budget->is_reentered;
}

static double allowance(const Workload *workload, double work) {
  double least = workload->has_open_loop                     ? LOOP_ALLOWANCE
                 : workload->is_guess && workload->has_parts ? GUESS_ALLOWANCE
                                                             : 0;
  return fmax(fmin(LONGEST_ODDS * work, MOST_ALLOWANCE), least);
}

bool affords(Budget *budget, double cost, const Workload *workload, double *work) {
  budget->waived = 0;
  if (cost <= TRIFLE * *work) {
    budget->waived = cost;
    *work -= cost / TRIFLE;
    return true;
  }
  // A bet on an earlier loop should not shut out work that would clearly repay its cost.
  double allowed = cost <= SHARE * *work ? CEILING : allowance(workload, *work);
  if (budget->spent + cost > allowed + SHARE * *work) return false;
  budget->spent += cost;
  return true;
}

// Work that is sure to come is saved by compiling it, so all of it counts.
double most_effort(const Budget *budget, const Workload *workload, double work) {
  double credit = fmax(SHARE * work, workload->has_open_loop ? 0 : workload->together);
  return fmax(CEILING + credit - budget->spent, LEAST_EFFORT);
}

void gain(Budget *budget, double amount) {
  budget->balance += amount;
  budget->spent = fmax(budget->spent - amount, 0);
}

void start_slow_work(Budget *budget) {
  if (budget->in_r_since == 0) budget->in_r_since = seconds_now();
}

void note_if_slow(Budget *budget) {
  const double slow_seconds = 0.1;
  if (budget->in_r_since <= 0 || seconds_now() - budget->in_r_since < slow_seconds) return;
  budget->in_r_since = -1;
  CALL_PACKAGE("note_slow_work", budget->report);
}
