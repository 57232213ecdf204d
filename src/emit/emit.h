// From kernels in the IR to OpenCL C.
//
// A kernel's arguments are its frame, the run's status, its scratch memory and the buffers that it
// shares with the host. The frame is an array of 64-bit words that holds all its other inputs, so
// that no number of variables can exhaust the room for arguments. The status is what it answers in.
#ifndef GPUCOMPILE_EMIT_H
#define GPUCOMPILE_EMIT_H

#include "schedule/pipeline.h"

enum {
  STATUS_TRAP = 0,      // 1 + the position of the node that trapped
  STATUS_WANTED = 1,    // the size that it wanted for its buffer
  STATUS_HAS_ENDED = 2, // a serial loop, by its condition
  STATUS_BEHIND = 3,    // and the next: an earlier launch has trapped
  STATUS_TICKET = 8,    // the chunks claimed; in a cache line of its own, since it changes often
  STATUS_QUEUES = 16,   // on a CPU: a line that names their threads, and a line for each
  MOST_QUEUES = 16,
  WORDS_IN_LINE = 8,
  STATUS_AFTER_QUEUES = STATUS_QUEUES + WORDS_IN_LINE * (1 + MOST_QUEUES)
};

// Where the carries start that each part of the iterations leaves in the status.
static inline int first_result(const Target *target) {
  return target->lanes == 1 ? STATUS_QUEUES : STATUS_AFTER_QUEUES;
}

enum {
  FRAME_TURN, // 0 and 1 by turns
  FRAME_FROM, // the iterations to run
  FRAME_TO,
  FRAME_FUEL,
  FRAME_CHUNKS,
  FRAME_CHUNK_SIZE,
  FRAME_SHARED_GRIDS = FRAME_CHUNK_SIZE, // in a serial kernel: a bit for each that is to be shared
  FRAME_FIRST_COLUMN = FRAME_CHUNK_SIZE, // in a plane
  FRAME_FIRST_TICKET,
  FRAME_ITEM_BYTES, // of scratch memory
  FRAME_SCALARS
};

// The lanes of a chunk, or of a loop with no more iterations than this, are combined in turn, which
// for such a loop is the order that it was written in. Any others are combined by halves.
enum { FEW_ITERATIONS = 8 };

enum { ARGUMENTS_BEFORE_SHARED = 3, GPU_GROUP = 128 };
enum { RECTANGLE_ROWS = 16 }; // of a plane's work-group, unless the plane is narrow

typedef struct KernelLayout {
  const char *name;
  const char *source; // a program of its own, but for the library that it calls
  Node *loop;
  Node *rows;              // if it is launched as a plane (analysis/plane.h), or else NULL
  Nodes scalars;           // computed outside the loop
  Nodes shared;            // buffers from outside it
  const bool *is_written;  // for each of those
  Nodes scratch;           // buffers of which each work-item has its own, or each lane if VARYING
  Nodes carries;           // which come in the frame, and are left in the status
  bool combines_in_groups; // rather than leave the carries of each chunk
  const struct KernelLayout *grids; // that a serial kernel can share among threads (team.c)
  int grid_count, job_words;        // the most that any of them takes in the status
} KernelLayout;

// A work-item that left by a check would miss its barriers.
static inline bool is_one_group(const KernelLayout *k) {
  return k->loop->schedule.rounds == ROUNDS_IN_GROUP && !contains_op(k->loop, OP_CHECK);
}

static inline int first_job_word(const Target *target, const KernelLayout *k) {
  return first_result(target) + k->carries.count;
}

// The size, which the start of its window follows.
static inline int size_word(const KernelLayout *k, int shared) {
  return FRAME_SCALARS + k->scalars.count + 2 * shared;
}
// The size, which the offset in bytes follows.
static inline int scratch_word(const KernelLayout *k, int scratch) {
  return size_word(k, k->shared.count) + 2 * scratch;
}
// A loop's carries are consecutive nodes.
static inline int carry_number(const KernelLayout *k, const Node *carry) {
  return carry->position - k->carries.at[0]->position;
}
static inline int carries_word(const KernelLayout *k) { return scratch_word(k, k->scratch.count); }
static inline int frame_size(const KernelLayout *k) { return carries_word(k) + k->carries.count; }
// Every device has room for 1024 bytes of arguments. A larger frame is passed in a buffer.
static inline bool is_frame_an_argument(const KernelLayout *k) {
  return frame_size(k) + ARGUMENTS_BEFORE_SHARED + k->shared.count <= 1024 / 8;
}

typedef LIST_OF(KernelLayout) KernelLayouts;

// Numbers the nodes by `position`, which the function must keep from then on.
KernelLayouts emit_kernels(Func *fn, const Target *target);
// Whether a kernel can be given just the part of a buffer that its iterations are numbered by.
bool can_have_window(const Node *loop, const Node *buffer);

#endif
