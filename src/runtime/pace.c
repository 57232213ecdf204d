// Keeps guards from costing more than a small share of the code that they stand in.
//
// Guards that have lost more than they have gained (budget.h) rest, for longer each time. The pass
// after a rest is a probe, which wakes all the guards inside it to see whether the work has grown.
#include "runtime/pace.h"

#include <math.h>

Ledger ledger;

// An odd rest would have every probe fall on the same side of `i %% 2`.
enum { FIRST_REST = 6, GROWTH = 4, LONGEST_REST = 508 };

static const double LEAST_PATIENCE = 1.5, MOST_CREDIT = 1000;

SEXP ffi_arrivals(void) { return Rf_ScalarReal((double)ledger.arrivals); }

bool is_resting(Pace *pace, Budget *budget) {
  if (pace->call != budget->call) {
    double credit = fmin(fmax(budget->patience, LEAST_PATIENCE), MOST_CREDIT);
    *pace = (Pace){.call = budget->call, .credit = credit};
  }
  end_pass(pace, budget);
  if (budget->probe && pace->probe != budget->probe) pace->probe = budget->probe, pace->rests = 0;
  if (pace->rests == 0) return false;
  pace->rests--;
  return true;
}

void begin_pass(Pace *pace, Budget *budget) {
  pace->is_open = true;
  pace->balance = budget->balance;
  pace->is_probe = pace->rest > 0 && !budget->probe;
  if (pace->is_probe) pace->probe = budget->probe = ++budget->probes;
}

void end_pass(Pace *pace, Budget *budget) {
  if (!pace->is_open || pace->call != budget->call) return;
  pace->is_open = false;
  if (pace->is_probe) budget->probe = 0;
  pace->credit = fmin(pace->credit + budget->balance - pace->balance, MOST_CREDIT);
  if (pace->credit >= 0)
    pace->rest = 0;
  else
    pace->rest = pace->rest ? (int)fmin(GROWTH * pace->rest, LONGEST_REST) : FIRST_REST;
  pace->rests = pace->rest;
  pace->credit = fmax(pace->credit, 0);
}

bool is_recheck_due(int *passes) {
  enum { FIRST_PASSES = 4, STRIDE = 17 };
  if (++*passes <= FIRST_PASSES) return true;
  if (*passes < FIRST_PASSES + STRIDE) return false;
  *passes = FIRST_PASSES;
  return true;
}
