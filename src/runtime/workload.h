// How much work R code is about to do, judged from its syntax and the sizes of its variables.
#ifndef GPUCOMPILE_WORKLOAD_H
#define GPUCOMPILE_WORKLOAD_H

#include "runtime/sizes.h"

// Work is counted in about the microseconds that R would take, and never read from a clock.
typedef struct {
  double work;
  double part;          // the same, but with only one iteration if the code is a loop
  double trips;         // of that loop
  double together;      // with those that follow and would go well in one region with it
  double sure_work;     // of that, what lies outside loops and ifs and is no guess
  int usable;           // how many statements that is
  SEXP obstacle;        // the name of a function of R's that it is sure to call and that cannot be
                        // compiled, or NULL
  SEXP interruption;    // the same, but only now and then, as for a line of progress
  bool prints;          // in every iteration, which is an interruption too
  int steps;            // that gauging it took
  int callee_size;      // about how many names there are in the user's functions that they call
  bool is_guess;        // some length or count that matters is not known yet
  bool has_open_loop;   // a `while` or the like, or a `for` over a length that is guessed
  bool has_known_trips; // it is a loop, and `trips` is no guess
  bool has_start;       // enough work of its own to start a region
  bool has_loop, has_vector, has_unknown_call;
  bool has_parts; // a loop, a block or a function of the user's, which could have guards
} Workload;

// The last workload found for some code, which holds for as long as the same sizes are seen.
typedef struct {
  bool is_made, looks_ahead;
  Sightings seen;
  Workload workload;
} Gauge;

// Whether it is a loop that may take any time at all.
bool may_be_long(const Workload *workload);
// For the first of `count` statements that are to run in `frame`. Unless it `looks_ahead`, the
// others count only if that has some work.
Workload gauge_statements(Arena *arena, Gauge *gauge, const SEXP *statements, int count,
                          bool looks_ahead, SEXP frame);
// Whether `code` is sure to do less than `limit` work.
bool is_surely_below(Arena *arena, Gauge *gauge, SEXP code, double limit, SEXP frame);

#endif
