// One launch of a kernel, shared by the files that prepare it and run it.
#ifndef GPUCOMPILE_LAUNCH_H
#define GPUCOMPILE_LAUNCH_H

#include "runtime/build.h"
#include "runtime/run.h"

static inline int64_t round_up(int64_t n, int64_t unit) { return (n + unit - 1) / unit * unit; }

// The most chunks that a grid is cut into. On a GPU that has to be whole work-groups.
static inline int64_t most_chunks(const Region *region) {
  const Func *fn = region->reading.fn;
  return region->target.lanes > 1 ? block_size(fn, 512, 3) : block_size(fn, 1 << 18, GPU_GROUP);
}

typedef struct {
  const LoopCode *loop;
  const KernelLayout *kernel;
  int64_t from, to; // the iterations of its loop to run
  Buffer **windows; // by shared buffer: the part [from, to) of one that is too large, or NULL
  int64_t chunks, chunk_size, items, group;
  int64_t parts; // that leave their carries: the chunks, or groups of them
  int64_t *frame;
  bool has_ended; // the loop, by its condition
} Launch;

// slices.c
// The iterations of a grid whose carries are combined before any others join them: a chunk on a
// processor, and a launch on a graphics card.
int64_t segment_length(const Run *run, const LoopCode *loop);

// frame.c
// Gives the shared buffers the room that the kernel is expected to want.
void reserve_for_kernel(Run *run, const Launch *launch);
// Chooses the grid, and reserves its scratch memory.
void fill_frame(Run *run, Launch *launch);

// launch.c: queues the iterations, and leaves the carries' new values in their slots.
void launch_once(Run *run, Launch *launch);

#endif
