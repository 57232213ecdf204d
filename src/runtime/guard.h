// The guard of a statement, which finds or compiles the region that starts there.
#ifndef GPUCOMPILE_GUARD_H
#define GPUCOMPILE_GUARD_H

#include "runtime/attempt.h"
#include "runtime/budget.h"

enum { MAX_REGIONS = 24 }; // for one statement; further combinations of types stay in R

typedef struct {
  SEXP stretch;     // the statements that have guards, one after another (R/guard.R)
  int position;     // of this one among them
  int extent;       // how many a region may take
  int usable;       // and how many of those are worth reading
  double sure_work; // of those
  Role role;
  struct Printing *printing;
  SEXP kept; // a list of the regions' arenas
  Region *regions[MAX_REGIONS];
  double efforts[MAX_REGIONS]; // what compiling each has cost, besides R's share
  uint32_t settled;            // the efforts with these bits are final, so every call pays the same
  double most_effort;          // that one compilation may take in this call
  int count;
  int64_t call;  // of the budget, in which the regions
  uint32_t used; // with these bits have fitted
  uint32_t paid; // and those with these have been charged for
  int traps;     // how many more of their runs in that call have been replayed than have not
  int spared;    // replays that were foregone conclusions
} Guard;

// Runs the region that fits the values in the frame. Unless it `may_add` to those that this call
// has used, it is false if none of them fits. The caller protects the attempt's value at once.
bool attempt_guard(Guard *guard, Budget *budget, SEXP frame, bool may_add, Attempt *attempt);

#endif
