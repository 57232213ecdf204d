// A run of statements, compiled for the types that it met.
#ifndef GPUCOMPILE_REGION_H
#define GPUCOMPILE_REGION_H

#include "bytecode/read.h"
#include "device/device.h"
#include "emit/emit.h"

// Statements that follow one another in a block, each with a guard (R/guard.R).
typedef struct {
  SEXP stretch; // what R knows of them
  int first;    // the guard's place among them
  SEXP frame;
} Site;

typedef struct Builds Builds;

typedef struct {
  Arena *arena;
  Reading reading;
  SEXP report, statements;
  int statement_count;
  const char *refusal;                  // why the first statement stays in R, or NULL
  bool is_refusal_known, deserves_note; // if R then turns out to be slow
  bool has_work;                        // some loop is worth a kernel
  bool draws_on_stream;                 // R's own
  bool has_gaps;                        // paths that lead to code that cannot be compiled
  bool *is_reported;                    // by origin: it has a loop or vector arithmetic
  bool is_interpreted; // the host runs the kernels' code itself, so nothing is built
  bool is_specialised;
  int node_count;

  // From choose_shape():
  Target target;
  bool shares_memory, prefers_processor;

  // Kept by build.c:
  Builds *builds;
  Device *device; // once a kernel is ready
  const DeviceInfo *device_info;
  const char *fault; // why one could not be built

  // What running it has taught:
  int64_t *wanted; // by position: the size that a kernel has needed of a buffer
  int64_t fuel;    // how often an inner while loop may go round, on a device that cannot be stopped
  double seconds_left_to_r;
  int successes, replays;
} Region;

// The longest run of at most `limit` statements that can be typed. The caller protects its arena.
Region *compile_region(const Site *site, int limit, WrongGuesses wrong);
// Runs the passes that depend on the shape.
void specialise_region(Region *region, bool is_mostly_serial);

#endif
