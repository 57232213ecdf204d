// The emitter's own state, shared by its files.
//
// Within a loop that has lanes, a UNIFORM value is still a scalar, a CONSECUTIVE one is the scalar
// of its first lane, and a VARYING one is a vector. Code runs only while some lane is active.
#ifndef GPUCOMPILE_EMITTER_H
#define GPUCOMPILE_EMITTER_H

#include "analysis/plane.h"
#include "analysis/sweep.h"
#include "emit/emit.h"

// What a work-group keeps in local memory: 30 KB at most, of the 32 that every device has.
enum { LOCAL_BINS = 2560, LOCAL_ELEMENTS = 512 };

typedef struct {
  Arena *arena;
  Func *fn;
  Text out;
  const KernelLayout *kernel;
  const Target *target;
  int indent;
  const char *all_lanes; // the mask of the loop that has lanes, which is full but in its last round
  const char *mask;      // the active lanes, or NULL outside a loop that has lanes
  int tallies;           // in this kernel
  Sweep sweep;
  Stencil stencil;
  int labels; // so far, which numbers them
} Emitter;

static inline bool is_from_host(const Emitter *e, const Node *value) {
  return !is_within(value, e->kernel->loop);
}
static inline bool is_gpu(const Emitter *e) { return e->target->lanes == 1; }
static inline bool is_gpu_grid(const Emitter *e) { return is_gpu(e) && is_grid(e->kernel->loop); }
static inline const char *item_number(const Emitter *e) {
  return is_gpu(e) ? "get_global_id(0)" : "item";
}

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
// Whether any lane fails a comparison of integers that fit in 32 bits. NULL for any other test.
const char *short_failure(const Emitter *e, const Node *test);
// To and from a word of the frame or the status.
const char *to_word(const Emitter *e, Rep rep, const char *value);
const char *from_word(const Emitter *e, Rep rep, const char *word);
// A mask that is to choose among values of this rep.
const char *mask_for(const Emitter *e, Rep rep, const char *mask);
void declare_variable(Emitter *e, Rep rep, bool is_wide, const char *name, const char *value);
// Gives a variable the value in the lanes of the mask.
void assign_under(Emitter *e, const char *mask, Rep rep, const char *name, const char *value);
// In the GPU's shape, where a 64-bit operation takes two or more.
bool fits_32_bits(const Emitter *e, const Node *integer);
// Whether it is written out where it is used, rather than given a variable.
bool is_inlined(const Node *node);
static inline bool is_wide(const Node *node) { return node->variance == VARYING; }

// memory.c
// A read's subscript, or 0 in place of one that is out of bounds.
const char *index_within_bounds(const Emitter *e, const Node *read);
const char *read_expression(const Emitter *e, const Node *read);
void emit_write(Emitter *e, const Node *write);
void emit_accumulate(Emitter *e, const Node *node);
void emit_reserve(Emitter *e, const Node *node, const Node *buffer, const Node *length);
void emit_sort(Emitter *e, const Node *sort);
void emit_move(Emitter *e, const Node *move);

// statements.c
// Up to `end`, which is NULL for the end of the block.
void emit_statements(Emitter *e, const Node *first, const Node *end);

// functions.c
// Defines the functions that a kernel needs, ahead of it.
void emit_callees(Emitter *e, const Node *loop);
void emit_invocation(Emitter *e, const Node *invoke);

// emit.c
// The work-item's own buffers, for the kernel's loop or one within it.
void declare_scratch(Emitter *e, const Node *loop);

// team.c
int job_words(const KernelLayout *grid);
// The functions for a kernel's shared grids, ahead of it.
void define_jobs(Emitter *e);
// Only the leader gets past this.
void emit_helping(Emitter *e);
// False unless the loop is one of those.
bool emit_shared_grid(Emitter *e, const Node *loop);

// grid.c
void emit_work(Emitter *e);
// False unless the loop is one that the kernel's only work-group shares.
bool emit_loop_in_group(Emitter *e, const Node *loop);

// combine.c
// Into the final values. See FEW_ITERATIONS.
void combine_lanes_in_turn(Emitter *e, const Node *loop, const char *count);
void combine_lanes_by_halves(Emitter *e, const Node *loop);
// Each work-item leaves the kernel's carries in its cells, and the group combines them in the
// first.
void leave_in_cells(Emitter *e);
void combine_cells(Emitter *e);

// tally.c
bool is_tally(const Emitter *e, const Node *buffer);
int count_tallies(const Emitter *e);
// The whole group must come to these two.
void open_tallies(Emitter *e);
void close_tallies(Emitter *e);
void emit_tally(Emitter *e, const Node *node);

// plane.c
void emit_plane(Emitter *e);
// These two are NULL for any other node.
const char *coordinate_of(const Emitter *e, const Node *node);
const char *stencil_read(const Emitter *e, const Node *read);

// tiles.c
void declare_tiles(Emitter *e);
// The expression for a read, given the one for global memory.
const char *tiled_read(const Emitter *e, const Node *read, const char *untiled);
void emit_sweep(Emitter *e);
// The indices and coordinates that the read's subscript follows must have been declared.
void fetch_into(Emitter *e, const char *cell, const Node *read);
// Around the work between barriers.
void begin_stretch(Emitter *e);
void end_stretch(Emitter *e);
// A line that opens or closes a block of a loop or an if.
void emit_brace(Emitter *e, const Node *owner, const char *line);
// The iterations of the work-item's chunk, in a kernel that has tiles.
void emit_chunk_in_step(Emitter *e);

// loops.c
typedef enum { CARRIES_START_AS_WRITTEN, CARRIES_START_AFRESH, CARRIES_RESUME } CarryStart;

// The iterations to run, as OpenCL expressions.
typedef struct {
  const char *from, *to, *stride;
  CarryStart start;
} Span;
void emit_loop(Emitter *e, const Node *loop, Span span);
// The variable that holds a carry's value after its loop.
const char *final_value(const Emitter *e, const Node *carry);
// The parts of a loop that all lanes go round together, for one that is run piece by piece.
void declare_carries(Emitter *e, const Node *loop, CarryStart start);
void emit_for(Emitter *e, const Node *loop, Span span);
// The body, and then the carries' next values, in the lanes of the mask if there is one.
void emit_round(Emitter *e, const Node *loop, const char *mask);

#endif
