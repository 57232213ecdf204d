// What a guard does with a region that fits the values in its frame.
#ifndef GPUCOMPILE_ATTEMPT_H
#define GPUCOMPILE_ATTEMPT_H

#include "runtime/run.h"

typedef enum {
  ATTEMPT_DONE,        // the frame is as R would have left it
  ATTEMPT_RETURNED,    // and the function returns `value`
  ATTEMPT_LEFT_TO_R,   // R is to run the region's statements, with no further guards
  ATTEMPT_DECLINED,    // R is to run the first statement, whose inner guards may do better
  ATTEMPT_INTERRUPTED, // by a gap, unless the site's role is plain
  // The rest call for another attempt.
  ATTEMPT_MISTYPED,    // another region applies, for the type in a list or for the other device
  ATTEMPT_FORCED,      // a promise has been forced, so another region applies
  ATTEMPT_SHORT_LOOPS, // one for the region's `small_sizes` would be quicker
  ATTEMPT_TOO_LONG,    // only the first `statement_count` statements are to be tried
  ATTEMPT_MISGUESSED   // the region must be compiled again without `wrong`
} AttemptOutcome;

typedef struct {
  AttemptOutcome outcome;
  SEXP value; // unprotected
  bool is_visible;
  WrongGuess wrong;
  Region *region;      // that was interrupted, or has the short loops
  double seconds_in_r; // by the forecast, if the region has run
  int statement_count; // or 0 for the whole region
} Attempt;

// Runs a region whose lookups gave `found`, if that pays and is possible.
Attempt attempt_region(Region *region, const Site *site, const Found *found, bool always_offloads);
// Tells R that the region's first statement stays there, and why, unless it knows.
void report_refusal(Region *region, SEXP frame, const char *reason);

// commit.c: for a run that has got to its end.
// That it has to raise, or NULL.
const Node *first_warning(const Run *run);
Attempt commit(const Run *run, SEXP frame);

#endif
