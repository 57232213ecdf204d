// A run of statements, compiled for the types that it met.
#ifndef GPUCOMPILE_REGION_H
#define GPUCOMPILE_REGION_H

#include "bytecode/read.h"
#include "device/device.h"
#include "emit/emit.h"
#include "host/native.h"

// What becomes of a region that meets a gap in its first statement (runtime/spans.h).
typedef enum {
  ROLE_PLAIN,     // R runs the statement
  ROLE_RESUMABLE, // it is a loop, and is run in spans
  ROLE_SPAN       // a shorter one is tried
} Role;

// Statements that follow one another in a block, each with a guard (R/guard.R).
typedef struct {
  SEXP stretch; // what R knows of them
  int first;    // the guard's place among them
  SEXP frame;
  double most_effort; // that one compilation may take, in the units of the budget
  Role role;
  double least_in_r; // seconds, for so many statements. Their syntax shows what fusion hides.
  int usable;
  FixedSizes sizes;             // that the region is to be for
  const struct Region *general; // if there are any: the region for all sizes
  bool may_fix_sizes;           // if those are none
  double *profiled;             // the budget's, or NULL
  struct Printing *printing;    // that a span has put off, or NULL
} Site;

typedef struct Builds Builds;
typedef struct Row Row;

typedef struct {
  double seconds, additions;
} Timing;

// What is known of one kernel.
typedef struct {
  Timing on_host;
  int64_t polls;     // that have timed the host
  Timing launched;   // by the launches that are still too short to judge
  int slow_launches; // in a row: slower than the host would have been
  double trusted_at; // the host's seconds, when there were last few enough of those
  bool is_wanted;
} KernelDemand;

// The last runs in a row that were slower than R's forecast.
typedef struct {
  int runs;
  double seconds, least_ratio;
} Doubt;

typedef struct {
  Doubt doubt;
  uint64_t tried, lost; // a bit for each size of work
} Net;

// Which device runs its kernels (runtime/choice.h).
typedef struct {
  bool is_known;
  bool has_choice; // between these two, by their indices
  int card, processor;
  bool prefers_processor; // which has decided its shape
  bool has_left_card;     // after a failure
  bool is_on_card;
  int resets; // of the device, when the region took it
  const char *reason;
  SEXP shown; // the device and the reason, for gpuExplain(); or NULL
} Placing;

typedef struct Region {
  Arena *arena;
  Reading reading;
  SEXP report, statements;
  int statement_count;
  const char *refusal;                  // why the first statement stays in R, or NULL
  Symbols left_to_r;                    // calls that the vocabulary has refused (bytecode/pure.c)
  const char *interruption;             // the cause of the last gap that its loop met
  const Node *culprit;                  // of that or of the refusal, or NULL
  SEXP strict_gaps;                     // NULL unless it has a loop of a strict function
  bool is_refusal_known, deserves_note; // if R then turns out to be slow
  bool has_work;                        // a loop, or a call of BLAS
  bool calls_r, awaits_result;          // for a pure function; and does not know what one gives
  bool draws_on_stream;                 // R's own
  bool has_gaps;                        // paths that lead to code that cannot be compiled
  bool *is_reported;                    // by origin: it has a loop or vector arithmetic
  bool is_specialised;
  bool is_interpreted, starts_on_host; // for tests: nothing is built, or every loop is handed over
  bool always_fixes_sizes;             // for tests too
  int node_count;
  Nodes inputs, endings; // the latter are its outputs and warnings, and the key that it draws

  // In the units of the budget:
  double effort;     // what compiling it has cost
  double stake;      // what a call must be ready to spend on it
  bool is_cut_short; // the call was not, so the passes have not run

  FixedSizes small_sizes;  // of the last attempt
  RegionForecast forecast; // if it has work or gaps
  const HostCode *forecast_code, *code;
  NativeEntry *const *native; // of `code`, or NULL
  Row *rows;                  // by origin: kept by accounts.c

  // Kept by target.c and choice.c:
  Placing placing;
  Target target;
  bool shares_memory;

  // Kept by build.c:
  Builds *builds;
  Device *device; // once a kernel is ready
  const DeviceInfo *device_info;
  const char *fault; // why one could not be built

  // What running it has taught:
  int64_t *wanted; // by position: the size that a kernel has needed of a buffer
  int64_t fuel;    // how often an inner while loop may go round, on a device that cannot be stopped
  KernelDemand *kernels; // by a loop's number
  double host_seconds;   // in all those
  double lost_on_gaps;   // seconds
  Net net;
  int successes, replays;
  const char *replay_cause; // of the last, and how many statements it left to R, or 0 for all
  int replayed_count;
  bool is_rehearsed;
} Region;

// The longest run of at most `limit` statements that can be typed. The caller protects its arena.
Region *compile_region(const Site *site, int limit, WrongGuesses wrong);
// Runs the passes that depend on the shape.
void specialise_region(Region *region);
// For the function as it now stands.
const HostCode *code_of(Region *region);

#endif
