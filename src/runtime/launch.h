// One launch of a kernel, shared by the files that prepare it and run it.
#ifndef GPUCOMPILE_LAUNCH_H
#define GPUCOMPILE_LAUNCH_H

#include "runtime/run.h"

enum { GPU_CHUNKS = 1 << 16 };

typedef struct {
  const KernelLayout *kernel;
  int64_t from, to; // the iterations of its loop to run
  Buffer **windows; // by shared buffer: the part [from, to) of one that is too large, or NULL
  int64_t chunks, chunk_size, items, group;
  bool has_ended; // the loop, by its condition
} Launch;

static inline int64_t *frame_words(const Run *run) { return (int64_t *)run->frame->host; }

// frame.c
// Gives the shared buffers the room that the kernel is expected to want.
void reserve_for_kernel(Run *run, const KernelLayout *k);
// Chooses the grid, and puts the frame and scratch memory on the device.
void fill_frame(Run *run, Launch *launch);

// launch.c: runs the iterations, and leaves the carries' new values in their slots.
void launch_once(Run *run, Launch *launch);

#endif
