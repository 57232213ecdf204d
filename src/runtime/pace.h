// Whether a loop's body or a function runs with its guards this time, or as plain R.
#ifndef GPUCOMPILE_PACE_H
#define GPUCOMPILE_PACE_H

#include <stdint.h>

#include <Rinternals.h>

// Running totals of what all guards have done.
typedef struct {
  double seconds;     // spent on guards, whether or not they found work
  int64_t short_runs; // of regions, so short that R may have been quicker
  int64_t prospects;  // longer runs, compilations, and work that is saving up for a build
  int64_t arrivals;   // at the guards of statements
  int64_t entries;    // calls of compiled functions
} Ledger;

extern Ledger ledger;

// Seconds, for what is too quick to be worth reading the clock.
static const double PER_ARRIVAL = 0.15e-6, PER_LOOKUP = 0.08e-6;
// A longer run of a region has paid for its launches.
static const double SHORT_RUN = 200e-6;

// The count of arrivals so far, for tests.
SEXP ffi_arrivals(void);
// An external pointer. `formals` is a list of a function's symbols, or NULL for a loop.
SEXP ffi_new_paces(SEXP formals);
// TRUE if the next iteration is to have guards. `is_awake` is NULL, or an integer flag that is
// cleared in place once the loop need not ask again.
SEXP ffi_pace_loop(SEXP paces, SEXP is_awake);
// Sets that flag, at the start of the loop.
SEXP ffi_wake_loop(SEXP paces, SEXP is_awake);
// .External2(C_pace_call, paces): TRUE if this call is to have guards.
SEXP ffi_pace_call(SEXP call, SEXP op, SEXP arguments, SEXP frame);

#endif
