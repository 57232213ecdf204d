// What every kernel shares with the host: the first words of its frame, as in src/emit/emit.h.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

enum { FRAME_TRAP = 0, FRAME_WANTED = 1, FRAME_NEXT_CHUNK = 8 };

#define FRAME_WORD(word) ((volatile __global int *)(frame + (word)))

// The first trap is the one reported. `wanted` is the size that a buffer turned out to need.
#define TRAP(number, wanted)                                                                       \
  do {                                                                                             \
    if (atomic_cmpxchg(FRAME_WORD(FRAME_TRAP), 0, number) == 0) frame[FRAME_WANTED] = (wanted);    \
    return;                                                                                        \
  } while (0)

#ifdef __clang__
#define UNLIKELY(condition) __builtin_expect(condition, 0)
#else
#define UNLIKELY(condition) (condition)
#endif

#define TRAP_IF(condition, number)                                                                 \
  if (UNLIKELY(condition)) TRAP(number, 0)

// An iteration that R would never have reached may not end, so loops watch for traps elsewhere.
// The host stops a kernel the same way.
#define LEAVE_IF_STOPPED()                                                                         \
  if (UNLIKELY(*FRAME_WORD(FRAME_TRAP) != 0)) return

#define CLAIM_CHUNK() atomic_inc(FRAME_WORD(FRAME_NEXT_CHUNK))

#define SWAP(type, a, b)                                                                           \
  do {                                                                                             \
    __global type *spare = a;                                                                      \
    a = b;                                                                                         \
    b = spare;                                                                                     \
  } while (0)
