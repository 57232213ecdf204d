// What the files that flatten a function share.
#ifndef GPUCOMPILE_FLATTENER_H
#define GPUCOMPILE_FLATTENER_H

#include "host/code.h"
#include "ir/evaluate.h"

enum { ZERO = 0 }; // the register

// The jumps that wait for an instruction still to come. Each holds the one before it.
typedef struct {
  int last; // 1 + its number, or 0
} Label;

typedef struct {
  Label label;
  const Node *check;
} PendingTrap;

// Where a node of a loop is computed, when the loop runs a strip at a time.
typedef enum {
  IN_SCALAR_CODE,
  AS_RAMP,     // it rises evenly with the index, so its first value and its stride describe it
  IN_STRIP,    // for all the strip at once
  BY_REDUCTION // it is a carry or a step of one, which one wide instruction stands for
} Placement;

// What is known of a node.
typedef struct {
  int copies; // how many of its users' instructions compute it for themselves; 0 if it has its own
  Placement placement;
  bool is_pinned;    // an if that has to be in scalar code
  int wide;          // 1 + its wide register, or 0
  int first, stride; // of a ramp: registers
  int entry;         // of a function: its first instruction
  int uses_left;     // by wide instructions
} Facts;

typedef struct {
  Func *fn;
  const Target *target;
  Purpose purpose;
  HostCode *code;
  Facts *facts;      // by id
  LoopCode **loops;  // by id
  bool is_in_strips; // and so `placement` counts
  LIST_OF(PendingTrap) traps;
} Flattener;

static inline Facts *facts_of(const Flattener *f, const Node *node) { return &f->facts[node->id]; }
static inline Placement placement_of(const Flattener *f, const Node *node) {
  return f->is_in_strips ? facts_of(f, node)->placement : IN_SCALAR_CODE;
}

// registers.c
int new_register(Flattener *f, Scalar first_value);
int register_for(Flattener *f, const Node *node);
// Finds what needs no register, and what can share one. Needs `users`.
void allocate_registers(Flattener *f);
// A comparison becomes part of a jump, and a sum part of an access.
bool is_absorbed(const Flattener *f, const Node *node);
// Gives each carry of a loop or phi of an if its operand of that position, all at once.
void emit_joins(Flattener *f, const Node *first, int operand);

// flatten.c
void emit_instruction(Flattener *f, const Node *node, HostInstruction instruction);
#define EMIT(f, node, ...) emit_instruction(f, node, (HostInstruction){__VA_ARGS__})
// The instruction's `a` is filled in once the label is bound.
void emit_jump(Flattener *f, Label *to, HostInstruction instruction);
void bind_label(Flattener *f, Label label);
void emit_copy(Flattener *f, int to, int from);
void jump_on(Flattener *f, const Node *condition, bool value, Label *to);
void flatten_block(Flattener *f, const Block *block);

// loops.c
LoopCode *describe_loop(Flattener *f, Node *loop);
// In fuel, for one round of a loop in strips, without the loops inside it.
int cost_of_strip(const Node *loop);
void flatten_loop(Flattener *f, LoopCode *loop);

// strips.c
// Places the loop's nodes and writes its wide instructions, if strips would be quicker.
bool plan_strips(Flattener *f, LoopCode *loop);
// The instructions that give each ramp its stride, and its first value in a strip.
void emit_strides(Flattener *f, const LoopCode *loop);
void emit_ramp_starts(Flattener *f, const LoopCode *loop);
// So that the loops within it can have strips of their own.
void forget_strips(Flattener *f, const LoopCode *loop);

#endif
