// What every kernel shares with the host: the first words of the run's status, as in
// src/emit/emit.h. A kernel has a label, `stopped`, to leave by, since it may owe its group a
// barrier.

#ifndef SINGLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#pragma OPENCL FP_CONTRACT OFF

enum { STATUS_TRAP = 0, STATUS_WANTED = 1, STATUS_TICKET = 8 };

#define STATUS_WORD(word) ((volatile __global uint *)(status + (word)))

// The first trap is the one reported. `wanted` is the size that a buffer turned out to need.
#define TRAP(number, wanted)                                                                       \
  do {                                                                                             \
    if (atomic_cmpxchg(STATUS_WORD(STATUS_TRAP), 0, number) == 0)                                  \
      status[STATUS_WANTED] = (wanted);                                                            \
    goto stopped;                                                                                  \
  } while (0)

#ifdef __clang__
#define UNLIKELY(condition) __builtin_expect(condition, 0)
#else
#define UNLIKELY(condition) (condition)
#endif

#define TRAP_IF(condition, number)                                                                 \
  if (UNLIKELY(condition)) TRAP(number, 0)

// An iteration that R would never have reached may not end, and a kernel may be queued behind one
// that trapped, so they watch for traps elsewhere. The host stops a kernel the same way.
#define LEAVE_IF_STOPPED()                                                                         \
  if (UNLIKELY(*STATUS_WORD(STATUS_TRAP) != 0)) goto stopped

// Claims the next chunks, as [x, y). A thread takes less of what is left each time, so that it has
// long stretches of memory to itself and yet all end together. The tickets run on from one launch
// to the next, so that the host need not reset them.
static inline uint2 claim_chunks(__global long *status, uint first_ticket, uint chunks) {
  for (;;) {
    uint ticket = *STATUS_WORD(STATUS_TICKET), next = ticket - first_ticket;
    uint share = (chunks - next + 3 * get_global_size(0) - 1) / (3 * get_global_size(0));
    if (!share || atomic_cmpxchg(STATUS_WORD(STATUS_TICKET), ticket, ticket + share) == ticket)
      return (uint2)(next, next + share);
  }
}

#define SWAP(type, a, b)                                                                           \
  do {                                                                                             \
    __global type *spare = a;                                                                      \
    a = b;                                                                                         \
    b = spare;                                                                                     \
  } while (0)
