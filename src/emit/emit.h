// From kernels in the IR to OpenCL C.
//
// A kernel's arguments are its frame, its scratch memory and the buffers that it shares with the
// host. The frame is an array of 64-bit words that holds everything else, so that no number of
// variables can exhaust the room for arguments.
#ifndef GPUCOMPILE_EMIT_H
#define GPUCOMPILE_EMIT_H

#include "passes/pass.h"

enum {
  FRAME_TRAP = 0,       // 1 + the position of the node that trapped
  FRAME_WANTED = 1,     // the size that it wanted for its buffer
  FRAME_HAS_ENDED = 2,  // a serial loop, by its condition
  FRAME_NEXT_CHUNK = 8, // in a cache line of its own, since it changes often
  FRAME_FROM = 16,      // the iterations to run
  FRAME_TO,
  FRAME_FUEL,
  FRAME_CHUNKS,
  FRAME_CHUNK_SIZE,
  FRAME_ITEM_BYTES, // of scratch memory
  FRAME_SCALARS
};

typedef struct {
  const char *name;
  Node *loop;
  Nodes scalars; // computed outside the loop
  Nodes shared;  // buffers from outside it
  Nodes scratch; // buffers of which each work-item has its own, or each lane if VARYING
  Nodes carries; // which come in the frame, and which each chunk of iterations leaves there
} KernelLayout;

// The size, which the start of its window follows.
static inline int size_word(const KernelLayout *k, int shared) {
  return FRAME_SCALARS + k->scalars.count + 2 * shared;
}
// The size, which the offset in bytes follows.
static inline int scratch_word(const KernelLayout *k, int scratch) {
  return size_word(k, k->shared.count) + 2 * scratch;
}
static inline int results_word(const KernelLayout *k) { return scratch_word(k, k->scratch.count); }

typedef struct {
  const char *source; // without the library that it calls
  LIST_OF(KernelLayout) kernels;
} Emitted;

// Numbers the nodes by `position`, which the function must keep from then on.
Emitted emit_kernels(Func *fn, const Target *target);
// Whether a kernel can be given just the part of a buffer that its iterations are numbered by.
bool can_have_window(const Node *loop, const Node *buffer);

#endif
