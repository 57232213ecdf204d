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

static inline bool has_grid(const LoopCode *loop) { return is_grid(loop->node); }

typedef struct {
  const LoopCode *loop;
  const KernelLayout *kernel;
  int64_t from, to; // the iterations of its loop to run
  Buffer **windows; // by shared buffer: the part [from, to) of one that does not fit, or NULL
  int64_t chunks, chunk_size, items, group;
  int64_t shared_grids; // of a serial kernel, by bits
  int64_t parts;        // that leave their carries: the chunks, or groups of them
  int64_t *frame;
  bool has_ended; // the loop, by its condition
} Launch;

// slices.c
// The iterations of a grid whose carries are combined before any others join them: a chunk on a
// processor, and a work-group's or a launch's on a graphics card.
int64_t segment_length(const Run *run, const LoopCode *loop);
// Learns from the time that the queued launches have taken, on a device that cannot be stopped.
void adapt_slices(Run *run, double seconds);

// windows.c
// Makes room on the device for the kernel's buffers, and gives those a window that do not fit.
// Returns how many iterations one launch may then have.
int64_t open_windows(Run *run, Launch *launch);
void launch_through_windows(Run *run, Launch *launch);

// frame.c
// The most scratch memory that a grid takes, unless one work-group needs more.
int64_t scratch_limit(const Region *region);
// Gives the shared buffers the room that the kernel is expected to want.
void reserve_for_kernel(Run *run, const Launch *launch);
// Chooses the grid, and reserves its scratch memory.
void fill_frame(Run *run, Launch *launch);
NDRange range_of(const Run *run, const Launch *launch);

// launch.c: queues the iterations, and leaves the carries' new values in their slots.
void launch_once(Run *run, Launch *launch);

#endif
