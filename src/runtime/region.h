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
  int node_count;

  // Once a device is needed:
  Device *device;
  const DeviceInfo *device_info;
  Target target;
  bool shares_memory;
  Emitted emitted;
  Program *program;
  const char *fault; // why there is none
  int faults;
  int64_t retry_at; // the count of calls (Ledger) at which to build again

  // What running it has taught:
  int64_t *wanted; // by position: the size that a kernel has needed of a buffer
  int64_t fuel;    // how often an inner while loop may go round, on a device that cannot be stopped
  double seconds_left_to_r;
  int successes, replays;
} Region;

// The longest run of at most `limit` statements that can be typed. The caller protects its arena.
Region *compile_region(const Site *site, int limit, WrongGuesses wrong);
// Builds its kernels, once it has a device. Returns why that failed, or NULL.
const char *build_region(Region *region);
// The finalizer of an external pointer to a Program.
void release_program(SEXP handle);

#endif
