// Register code as the processor's own instructions, which saves the cost of dispatch.
//
// Machine code does only the simple instructions, and the usual case of those. For anything else it
// returns to the executor, which does that one instruction and comes back. So it calls nothing and
// has no stack frame, and no R error ever unwinds through it.
#ifndef GPUCOMPILE_NATIVE_H
#define GPUCOMPILE_NATIVE_H

#include "host/code.h"

typedef struct {
  int64_t fuel;
  Wide *wide;
} NativeState;

// Runs from one instruction, and gives the number of the one that is left to the executor.
typedef int NativeEntry(Scalar *registers, NativeState *state);

// One for each instruction, or NULL if this processor or system has none. The arena keeps them.
NativeEntry *const *translate_to_native(Arena *arena, const HostCode *code);
bool can_be_native(HostOpcode opcode);

#endif
