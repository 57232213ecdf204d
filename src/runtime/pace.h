// Whether code that is run again and again has its guards this time, or rests them and runs plain.
#ifndef GPUCOMPILE_PACE_H
#define GPUCOMPILE_PACE_H

#include "runtime/budget.h"

// Running totals for all compiled functions.
typedef struct {
  int64_t arrivals; // at statements that have guards
  int64_t entries;  // calls of compiled functions
} Ledger;

extern Ledger ledger;

// A pass is one run of the code: a statement, the body of a loop or that of a function.
typedef struct {
  int64_t call, probe; // of the budget, when it was last used
  double credit;       // what its guards may still lose
  double balance;      // the budget's, when the pass began
  int rest, rests;     // the passes in the last rest, and how many of them are still to come
  int large_passes;    // in a row, of a function
  bool is_open, is_probe;
} Pace;

// Whether this pass is to be plain.
bool is_resting(Pace *pace, Budget *budget);
// A pass with guards stands between these two. If an error or a jump leaves it open, the next one
// closes it.
void begin_pass(Pace *pace, Budget *budget);
void end_pass(Pace *pace, Budget *budget);

// Counts a pass of code that was last seen to have work. True if it is time to look again.
bool is_recheck_due(int *passes);

// The count of arrivals so far, for tests.
SEXP ffi_arrivals(void);

#endif
