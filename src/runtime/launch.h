// One launch of a kernel, shared by the files that prepare it and run it.
#ifndef GPUCOMPILE_LAUNCH_H
#define GPUCOMPILE_LAUNCH_H

#include "runtime/run.h"

enum { GPU_CHUNKS = 1 << 18 };

typedef struct {
  const KernelLayout *kernel;
  int64_t from, to; // the iterations of its loop to run
  Buffer **windows; // by shared buffer: the part [from, to) of one that is too large, or NULL
  int64_t chunks, chunk_size, items, group;
  int64_t parts; // that leave their carries: the chunks, or groups of them
  int64_t *frame;
  bool has_ended; // the loop, by its condition
} Launch;

// frame.c
// Gives the shared buffers the room that the kernel is expected to want.
void reserve_for_kernel(Run *run, const KernelLayout *k);
// Chooses the grid, and reserves its scratch memory.
void fill_frame(Run *run, Launch *launch);

// launch.c: queues the iterations, and leaves the carries' new values in their slots.
void launch_once(Run *run, Launch *launch);

#endif
