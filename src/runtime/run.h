// One run of a region: the host's side of it, shared by the files that carry it out.
//
// A run changes nothing that R can see. Its outputs are handed over only if it gets to the end.
#ifndef GPUCOMPILE_RUN_H
#define GPUCOMPILE_RUN_H

#include "runtime/clock.h"
#include "runtime/copies.h"
#include "runtime/region.h"

// An array of the run, which is an R vector from the start.
typedef struct {
  SEXP vector;                      // NULL while the size is 0
  SEXP holder;                      // a list of one, which keeps a vector of our own alive
  Copies own, *data;                // which are its own, unless they are those of a gpuArray()
  bool holds_words;                 // for the runtime itself, so never floats
  bool is_in_use, is_being_written; // by a kernel that is queued
  bool is_spoken_for;               // an input, or already part of an output
} Buffer;

typedef union {
  Scalar scalar;
  Buffer *buffer;
  SEXP object; // NULL for a variable that is to be left as it is
} Slot;

// Strings whose handles run from `first`, or an object whose attributes that handle stands for.
typedef struct {
  int64_t first;
  SEXP object;
} LabelBlock;

// Draws that wait for a kernel (passes/tape.c).
typedef struct {
  const Node *name;
  Buffer *cells;
  int64_t claimed;
} Tape;

enum { MAX_TAPE = 1 << 27 };
#define TOO_MANY_DRAWS "it draws too many of R's random numbers to keep; try `rng = \"parallel\"`"

typedef enum { WHERE_UNKNOWN, WHERE_R, WHERE_HOST, WHERE_SERIAL, WHERE_PARALLEL } Where;

// What happened to one statement.
typedef struct {
  Where where;
  const char *reason;
  int weight; // of the evidence for those two
  int launches;
  double seconds;
} Account;

// Of the outermost loop that the host is at.
typedef struct {
  const Node *loop;
  int64_t issued; // iterations
  double started_at;
  int updates; // of the bar
} Progress;

typedef enum { RUN_GOING, RUN_TRAPPED, RUN_MUST_RESTART, RUN_FAILED, RUN_OUT_OF_STEPS } RunState;

typedef struct {
  const Node *loop;
  uint32_t first_ticket, tickets; // one for each chunk, on a processor
} Queued;

typedef struct {
  Arena *arena;
  Region *region;
  const Found *found;
  bool always_offloads;
  Slot *slots; // by position
  LIST_OF(Buffer *) buffers;
  LIST_OF(LabelBlock) labels;
  SEXP strings; // those that have codes, or NULL
  LIST_OF(Tape) tapes;
  bool has_resident_input;
  Progress progress;
  bool has_drawn; // from R's stream
  Buffer *frame, *status, *scratch;
  Account *accounts;                  // by origin
  bool *is_accounted;                 // by position
  int64_t steps, step_limit;          // with a limit, the host runs the kernels' code itself
  LIST_OF(Queued) queued;             // kernels that have not been waited for
  double launched_at, queued_seconds; // when the first of them was, and how long they should take
  bool turn;                          // of the last launch
  uint32_t tickets;                   // that they will have taken
  RunState state;
  const Node *trap;
  const char *fault; // or the cause of the trap
} Run;

static inline Slot *slot_of(const Run *run, const Node *node) {
  return &run->slots[node->position];
}
static inline Scalar scalar_of(const Run *run, const Node *node) {
  return is_const(node) ? node->value : slot_of(run, node)->scalar;
}
static inline int64_t integer_of(const Run *run, const Node *node) {
  return scalar_of(run, node).integer;
}
static inline Buffer *buffer_of(const Run *run, const Node *node) {
  return slot_of(run, node)->buffer;
}

// run.c
// The caller protects the run's arena.
Run *run_new(Region *region, const Found *found, bool always_offloads);
// The device or the memory has let the run down.
void fail(Run *run, const char *fault);
// The node has met something that compiled code does not handle.
void trap_at(Run *run, const Node *node, const char *cause);
// Notes a failure of the device unless `succeeded`, which it returns.
bool device_did(Run *run, bool succeeded);

// plan.c: runs the region, and then releases its buffers, even if an R error unwinds.
void run_plan(Run *run);

// buffers.c
Buffer *buffer_new(Run *run, Rep rep);
// For what the runtime itself tells a kernel.
Buffer *buffer_of_words(Run *run);
Buffer *buffer_for_input(Run *run, SEXP vector, Rep rep);
void buffer_reserve(Run *run, Buffer *buffer, int64_t size);
Scalar buffer_read(Run *run, Buffer *buffer, int64_t at);
void buffer_write(Run *run, Buffer *buffer, int64_t at, Scalar value);
// Gives the first elements these values, and the rest none.
void buffer_replace(Run *run, Buffer *buffer, const void *elements, int64_t count);
void buffer_to_host(Run *run, Buffer *buffer);
Memory *buffer_to_device(Run *run, Buffer *buffer);
void buffer_release(Buffer *buffer);
// Hands the vector to R, leaving it on the device if an input was kept there.
SEXP buffer_as_result(Run *run, Buffer *buffer);

// objects.c: the ops that take R objects apart and put them together.
Slot run_object_op(Run *run, const Node *node);

// stream.c
// A key for parallel draws, from R's stream, which does not move on until PutRNGstate().
int64_t draw_key(void);
Scalar run_stream_op(Run *run, const Node *node);
SEXP tape_vector(Run *run, const Node *node);

// algebra.c
void run_call(Run *run, const Node *call);

// progress.c
void note_progress(Run *run, const Node *loop, int64_t issued);
// Lets R look for an interrupt, and shows a long run's progress.
void take_a_break(Run *run);
void hide_progress(Run *run);

// fill.c: whether the host has done the loop itself.
bool fills_on_host(Run *run, const Node *loop);

// slices.c
void launch(Run *run, const Node *loop);

// launch.c
void finish_launches(Run *run);
// Of the chunks launched so far, as far as the host can see.
double share_done(const Run *run);
// Stops them instead.
void abandon_launches(Run *run);

// estimate.c
typedef struct {
  double in_r, on_device;
  double draws; // the most that one loop nest takes from R's stream
} Seconds;
Seconds estimate_region(Run *run);
// For a run that was seen to take this many steps on the host.
Seconds estimate_steps(int64_t steps);
// False unless the node is a number that can be had from the inputs before the run.
bool peek_input(Run *run, const Node *node, Scalar *value);
double seconds_per_iteration(Run *run, const Node *loop);
// Whether a processor would be quicker than a graphics card, whatever the overall size.
bool is_mostly_serial(Run *run);
bool stepping_pays(Run *run, const Node *loop);
// A value that is computed within the loop, before the loop has run.
int64_t estimate_integer(Run *run, const Node *loop, const Node *value);

// accounts.c
void account_for_loop(Run *run, const Node *loop, bool is_launched);
void account_for_call(Run *run, const Node *call, double seconds);
void publish_accounts(const Run *run);
void publish_left_to_r(const Region *region, const char *reason);
void publish_replay(const Run *run);

#endif
