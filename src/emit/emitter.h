// The emitter's own state, shared by its files.
//
// Within a loop that has lanes, a UNIFORM value is still a scalar, a CONSECUTIVE one is the scalar
// of its first lane, and a VARYING one is a vector. Code runs only while some lane is active.
#ifndef GPUCOMPILE_EMITTER_H
#define GPUCOMPILE_EMITTER_H

#include "emit/emit.h"

typedef struct {
  Arena *arena;
  Func *fn;
  Text out;
  const KernelLayout *kernel;
  const Target *target;
  int indent;
  const char *all_lanes; // the mask of the loop that has lanes, which is full but in its last round
  const char *mask;      // the active lanes, or NULL outside a loop that has lanes
} Emitter;

#define FORMAT(e, ...) arena_format((e)->arena, __VA_ARGS__)
// A line that ends with `{` indents what follows, up to a line that starts with `}`.
void emit_line(Emitter *e, const char *line);
#define LINE(e, ...) emit_line(e, FORMAT(e, __VA_ARGS__))

// expressions.c
const char *variable_of(const Emitter *e, const Node *node);
const char *type_name(const Emitter *e, Rep rep, bool is_wide);
const char *literal(const Emitter *e, Rep rep, Scalar value);
const char *value_of(const Emitter *e, const Node *node);
const char *wide_value_of(const Emitter *e, const Node *node);
const char *value_as(const Emitter *e, const Node *node, bool is_wide);
const char *expression_for(const Emitter *e, const Node *node);
// To and from a word of the frame or the status.
const char *to_word(const Emitter *e, Rep rep, const char *value);
const char *from_word(const Emitter *e, Rep rep, const char *word);
// A mask that is to choose among values of this rep.
const char *mask_for(const Emitter *e, Rep rep, const char *mask);
void declare_variable(Emitter *e, Rep rep, bool is_wide, const char *name, const char *value);
// Gives a variable the value in the lanes of the mask.
void assign_under(Emitter *e, const char *mask, Rep rep, const char *name, const char *value);
// Whether it is written out where it is used, rather than given a variable.
bool is_inlined(const Node *node);
static inline bool is_wide(const Node *node) { return node->variance == VARYING; }

// memory.c
const char *read_expression(const Emitter *e, const Node *read);
void emit_write(Emitter *e, const Node *write);
void emit_accumulate(Emitter *e, const Node *node);
void emit_reserve(Emitter *e, const Node *node, const Node *buffer, const Node *length);
void emit_move(Emitter *e, const Node *move);

// statements.c
void emit_block(Emitter *e, const Block *block);

// combine.c
void combine_lanes(Emitter *e, const Node *loop);
// Each work-item leaves the kernel's carries in its cells, and the group combines them in the
// first.
void leave_in_cells(Emitter *e);
void combine_cells(Emitter *e);

// loops.c
typedef enum { CARRIES_START_AS_WRITTEN, CARRIES_START_AFRESH, CARRIES_RESUME } CarryStart;

// The iterations to run, as OpenCL expressions.
typedef struct {
  const char *from, *to, *stride;
  CarryStart start;
} Span;
void emit_loop(Emitter *e, const Node *loop, Span span);
Span whole_span(const Emitter *e, const Node *loop);
// The variable that holds a carry's value after its loop.
const char *final_value(const Emitter *e, const Node *carry);

#endif
