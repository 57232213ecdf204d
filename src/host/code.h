// Register code: a scheduled function, flattened so that R's own thread can run it at once.
//
// It gives the bits that the kernels do. Each scalar op has the one meaning (ir/meanings.h), and a
// loop whose iterations a kernel would share among chunks and lanes keeps the same partial sums.
// runtime/execute.c runs it.
#ifndef GPUCOMPILE_HOST_CODE_H
#define GPUCOMPILE_HOST_CODE_H

#include <stdalign.h>

#include "host/forecast.h"
#include "ir/meanings.h"

// Besides these, each Meaning has an instruction, a = f(b, c, d), and each comparison two that go
// to a if f(b, c) holds or fails. Operands are registers, except that `to` is the number of an
// instruction and `loop` that of a LoopCode.
// clang-format off
#define INSTRUCTIONS(X) \
  X(MATH)        /* a = the d'th math function of b and c */ \
  X(MOVE)        /* a = b */ \
  X(MOVE_TWO)    /* and then c = d */ \
  X(JUMP)        /* to */ \
  X(IF)          /* to, b */ \
  X(UNLESS)      /* to, b */ \
  X(READ_REAL)   /* a = b[c + d] */ \
  X(READ_INT) \
  X(WRITE_REAL)  /* b[c + d] = a */ \
  X(WRITE_INT) \
  X(BUFFER)      /* a is a buffer, unless it is one already */ \
  X(RESERVE)     /* a has room for b */ \
  X(SWAP)        /* a and b */ \
  X(DRAW)        /* a = a variate of its node's distribution, given b, c and d */ \
  X(STEP)        /* the runtime does what its node says */ \
  X(ENTER)       /* to, if count c is 0 or less; index b = 0, d = true */ \
  X(NEXT)        /* to, if ++b < c; d is the cost of the round */ \
  X(REPEAT)      /* to, if b < c; d is the cost of the round */ \
  X(INVOKE)      /* to, leaving in b where to go on; d is the cost of that */ \
  X(GO_BACK)     /* to where b says */ \
  X(BEGIN)       /* to, if the loop b has nothing left for the host */ \
  X(ADVANCE)     /* to, if the loop b has another segment for the host */ \
  X(LANE)        /* a = (b - c) & d */ \
  X(LOAD_LANE)   /* a = lane c of the partial sums that b points to */ \
  X(STORE_LANE)  /* and the reverse */ \
  X(POSTPONE)    /* the a'th accumulation of loop b, of d at c, until its lanes are full */ \
  X(CATCH_UP)    /* makes those of loop b, if they are */ \
  X(BROADCAST)   /* the operands from outside loop b fill their wide registers */ \
  X(STRIP)       /* the next strip of loop b */ \
  X(ELEMENT)     /* a = element c - d of wide register b */ \
  X(BIT)         /* the same for a bool */ \
  X(TRAP)        /* at its node */ \
  X(RETURN)
// clang-format on

#define AS_COMPUTING(op, rep, ...) DO_##op##_##rep,
#define AS_JUMPING(op, rep, ...) DO_IF_##op##_##rep, DO_UNLESS_##op##_##rep,
#define AS_OTHER(name) DO_##name,
// The first are in the order of Meaning.
typedef enum {
  MEANINGS(AS_COMPUTING) COMPARISONS(AS_JUMPING) INSTRUCTIONS(AS_OTHER) OPCODE_COUNT
} HostOpcode;
#undef AS_COMPUTING
#undef AS_JUMPING
#undef AS_OTHER

typedef struct {
  HostOpcode opcode;
  int a, b, c, d;
} HostInstruction;

// A wide register holds a value for each iteration of a strip.
enum { STRIP_LENGTH = 64, WIDE_REGISTERS = 128 };

typedef struct {
  union {
    alignas(32) Scalar of[STRIP_LENGTH];
    uint64_t bits; // if the values are bools
  };
  const Scalar *values; // its own, or those of an array that it was read from
} Wide;

// One operation on a whole strip. Operands are wide registers, unless they are called plain.
typedef enum {
  WIDE_COMPUTE,     // a = meaning(b, c, d)
  WIDE_EVALUATE,    // the same for a costly node, and only for the iterations that take part
  WIDE_CHOOSE_BITS, // a select among bools
  WIDE_MATH,        // a = its node's function of b and c
  WIDE_RAMP,        // a = the plain b, rising by the plain c
  WIDE_READ_RAMP,   // a = elements of the buffer d, at such a ramp
  WIDE_VIEW_RAMP,   // the same without a copy, if the doubles are neighbours
  WIDE_WRITE_RAMP,  // the reverse of a read
  WIDE_GATHER,      // a = elements of the buffer d, at b
  WIDE_SCATTER,     // and the reverse
  WIDE_ACCUMULATE,  // the same, adding to what is there
  WIDE_SKIP,        // on to the a'th instruction, if the mask holds nowhere
  WIDE_CHECK,       // traps unless b, where c
  WIDE_SEEK,     // skips the scalar code until its node holds of b and the plain a, its operand c
  WIDE_SEEK_BIT, // the same, until b holds
  WIDE_COPY,     // a = b
  // For a loop within the strip's, whose index is the plain b and whose count is the plain c:
  WIDE_ENTER,  // on to the a'th instruction if it is empty; d is its number
  WIDE_AGAIN,  // back to the a'th unless it has ended; d is the cost of a round
  WIDE_LINEAR, // a = meaning(b, c, d), all plain: where a ramp starts in this round
  // In these, a and c are carries: plain registers, or places among the ordered ones if d is true.
  WIDE_REDUCE,      // a = meaning(a, b), for each iteration in turn
  WIDE_COMPENSATED, // a is a sum of b, and c the sum of its rounding errors
  WIDE_OFFSET_SUM   // the same, for a total that is larger than any term (passes/sums.c)
} WideOpcode;

typedef struct {
  WideOpcode opcode;
  int a, b, c, d;
  Meaning meaning;
  const Node *node;
  int mask; // 1 + the register that says which iterations take part, or 0 for all
} WideInstruction;

typedef LIST_OF(WideInstruction) WideInstructions;

typedef struct {
  int wide, plain;
  bool is_bool;
} Broadcast;

typedef struct {
  const Node *node;
  bool is_uniform; // every lane adds to the one element
} Accumulation;

typedef struct LoopCode LoopCode;

struct LoopCode {
  const Node *node;
  const LoopCode *outer;
  int number;
  // Registers. The host runs a segment of the iterations at a time, up to `end`.
  int count, index, end, is_reached, strip_start, strip_end;
  // An iteration's lane is its distance from the segment's first, under the mask.
  int from, mask, lane;
  int partials;    // the first of a register for each ordered carry
  int least_chunk; // iterations that are worth the cost of a chunk
  Nodes ordered;   // the carries whose last bits depend on the order of the iterations
  LIST_OF(Accumulation) postponed; // likewise
  LIST_OF(Broadcast) broadcasts;
  WideInstructions strip;
  int wide_count;        // of the registers that it uses
  LoopForecast forecast; // of a kernel
};

// -1 if it is not one of them.
static inline int place_among_ordered(const LoopCode *loop, const Node *carry) {
  int place = loop->ordered.count - 1;
  while (place >= 0 && loop->ordered.at[place] != carry) place--;
  return place;
}

typedef struct {
  LIST_OF(HostInstruction) instructions;
  LIST_OF(const Node *) nodes; // for each instruction, or NULL
  LIST_OF(Scalar) registers;   // as a run starts; the first is always 0
  int *register_of;            // by a node's id
  LIST_OF(LoopCode *) loops;   // outer ones first
  int strip_length;
} HostCode;

typedef enum {
  FOR_HOST,     // to run a function that has not been specialised, and so has no kernels
  FOR_EITHER,   // to launch a loop's kernel or run it on the host, as the runtime chooses
  FOR_LAUNCHING // to launch even the shortest
} Purpose;

// FOR_HOST needs no target. The function's nodes must stay as they are while the code is used.
HostCode *flatten(Func *fn, const Target *target, Purpose purpose);

#endif
