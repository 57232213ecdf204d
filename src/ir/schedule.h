// How a loop's iterations are run. `parallelise` and the passes after it fill this in.
#ifndef GPUCOMPILE_IR_SCHEDULE_H
#define GPUCOMPILE_IR_SCHEDULE_H

#include <stdbool.h>

// Who runs the loop, if the host gets to it.
typedef enum {
  RUNS_INLINE,  // nothing is decided, or it is part of a kernel
  RUNS_STEPPED, // the host, which launches the kernels within
  RUNS_SERIAL,  // a kernel of one work-item
  RUNS_EITHER,  // one of those two, as the sizes decide
  RUNS_GRID     // a kernel that shares the iterations among work-items
} Runner;

// How a work-item goes through its share.
typedef enum {
  ROUNDS_SINGLE,
  ROUNDS_TILED,      // on a GPU: a sweep whose reads go through local memory
  ROUNDS_PLANAR,     // on a GPU: a grid that is launched in two dimensions
  ROUNDS_IN_GROUP,   // on a GPU: a serial kernel whose independent loops one work-group shares
  ROUNDS_ROLLED,     // on a GPU: singly, and the driver's compiler is not to unroll it
  ROUNDS_LANES,      // on a CPU: several at once, in a vector register
  ROUNDS_UNMASKED,   // and the rounds that fill the lanes have a copy of the body
  ROUNDS_OVERLAPPING // and those may overlap, so as to be aligned and to end full
} Rounds;

typedef struct {
  bool is_independent; // they may run in any order
  Runner runner;
  Rounds rounds;
  bool is_shared; // a grid: among threads, even when a loop around it is a serial kernel
} Schedule;

// For the text of the IR. Null-terminated, and without the first of each.
extern const char *const runner_names[], *const rounds_names[];

#endif
