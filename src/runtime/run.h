// One run of a region: the host's side of it, shared by the files that carry it out.
//
// A run leaves nothing changed that R can see. Its outputs are handed over only if it gets to the
// end.
#ifndef GPUCOMPILE_RUN_H
#define GPUCOMPILE_RUN_H

#include "device/clock.h"
#include "runtime/copies.h"
#include "runtime/region.h"

typedef struct Codes Codes;
typedef struct Loan Loan;
typedef struct View View;

// An array of the run, which is an R vector from the start.
typedef struct {
  // So many elements are at hand, for the host executor to take without asking.
  int64_t readable, writable;
  union {
    double *reals;
    int *ints;
  };
  SEXP vector;                      // NULL while the size is 0
  SEXP holder;                      // a list of one, which keeps a vector of our own alive
  Copies own, *data;                // which are its own, unless they are those of a gpuArray()
  bool holds_words;                 // for the runtime itself, so never floats
  bool is_in_use, is_being_written; // by a kernel that is queued
  bool is_spoken_for;               // an input, or already part of an output
  View *view;                       // what it is read from, while it has no elements of its own
  int64_t view_reads;
  Loan *loan; // while its elements are those of a variable
} Buffer;

typedef union {
  Scalar scalar;
  Buffer *buffer;
  Scalar *partials; // of an ordered carry, lane by lane
  SEXP object;      // NULL for a variable that is to be left as it is
} Slot;

// Strings whose handles run from `first`, or an object whose attributes that handle stands for.
typedef struct {
  int64_t first;
  SEXP object;
} LabelBlock;

typedef enum { WHERE_UNKNOWN, WHERE_R, WHERE_HOST, WHERE_SERIAL, WHERE_PARALLEL } Where;

// What happened to one statement.
typedef struct {
  Where where;
  const char *reason;
  int weight; // of the evidence for those two
  int launches;
  double seconds;         // in kernels, and in BLAS
  double seconds_on_host; // in loops that could be kernels
} Account;

typedef struct {
  const LoopCode *loop; // the outermost that the host is at
  double started_at;
  int updates; // of the bar
} Progress;

// An accumulation that waits for the other lanes.
typedef struct {
  bool is_due;
  int64_t at;
  double term;
} Postponed;

// What the host knows of a loop that runs in segments.
typedef struct {
  bool is_stepped, is_launched;
  bool is_long;            // see FEW_ITERATIONS
  int64_t width, capacity; // the lanes in use, and those that there is room for
  Scalar *totals;          // of the ordered carries, before the segment
  Postponed *postponed;    // lane by lane
  // Additions, on a device that cannot be stopped: that one launch may have, and in the queue.
  double allowance, queued_work;
} LoopState;

// The loop that the host is running in place of its kernel, if any.
typedef struct {
  const LoopCode *loop;
  double polled_at, seconds;
  int64_t polled_index;
  bool hands_over; // at the end of the segment
} StandIn;

typedef enum {
  LAUNCH_NEVER,
  LAUNCH_WHEN_BUILT,
  LAUNCH_ALWAYS, // waiting for the build
  LAUNCH_PARTWAY // as well, but the host starts each loop: for tests
} Launching;

enum { FUEL_BETWEEN_POLLS = 1 << 15 };

typedef enum {
  RUN_GOING,
  RUN_TRAPPED,
  RUN_MUST_RESTART,
  RUN_FAILED,        // for lack of R's memory
  RUN_DEVICE_FAILED, // so another device, or the host, may yet do it
  RUN_OUT_OF_STEPS
} RunState;

typedef struct {
  const LoopCode *loop;
  double work;                    // additions, by the forecast
  uint32_t first_ticket, tickets; // one for each chunk, on a processor
} Queued;

typedef struct {
  Arena *arena;
  Region *region;
  const Found *found;
  const HostCode *code;
  NativeEntry *const *native; // or NULL
  Slot *slots;                // its registers
  LoopState *states;          // by a loop's number
  Launching launching;
  bool wants_kernels, awaits_build; // the host has done work for which a kernel is on its way
  StandIn stand_in;
  LIST_OF(Buffer *) buffers;
  LIST_OF(LabelBlock) labels;
  Codes *codes; // of strings, or NULL
  LIST_OF(Loan *) loans;
  bool has_resident_input;
  bool has_collected; // R's garbage, to make room on the device
  Progress progress;
  bool has_drawn;      // from R's stream
  SEXP seed;           // `.Random.seed` as it was; once the run has ended, as the draws left it
  SEXP kept;           // by a node's position: see keep_for_node()
  const Node *boxing;  // the argument of a call into R that is being put together, or NULL
  const Node *calling; // that R is evaluating, or NULL
  Type *new_result;    // what the call that trapped is now known to give, or NULL
  Buffer *frame, *status, *scratch;
  Account *accounts;         // by origin
  int64_t polls, poll_limit; // only a rehearsal has a limit
  LIST_OF(Queued) queued;    // kernels that have not been waited for
  double launched_at;        // when the first of them was
  double queued_slices;      // how long they should take
  bool turn;                 // of the last launch
  uint32_t tickets;          // that they will have taken
  RunState state;
  double seconds; // that it took, without waiting for builds
  const Node *trap;
  const char *fault; // or the cause of the trap
} Run;

static inline Slot *slot_of(const Run *run, const Node *node) {
  return &run->slots[run->code->register_of[node->id]];
}
static inline int64_t *register_at(const Run *run, int number) {
  return &run->slots[number].scalar.integer;
}
static inline LoopState *state_of(const Run *run, const LoopCode *loop) {
  return &run->states[loop->number];
}
static inline Scalar *partials_of(const Run *run, const LoopCode *loop, int ordered_carry) {
  return run->slots[loop->partials + ordered_carry].partials;
}
static inline int64_t lane_of(const Run *run, const LoopCode *loop) {
  return (*register_at(run, loop->index) - *register_at(run, loop->from)) &
         *register_at(run, loop->mask);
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
Run *run_new(Region *region, const Found *found);
typedef struct {
  double in_r, compiled, on_host; // seconds
  bool may_be_dwarfed;            // by what its inputs cost
  double work, span, elements;    // as in RegionForecast
} Forecast;
Forecast forecast_run(Run *run);
// Call after that. Sets the region's `small_sizes`, and tells whether compiling for them would pay.
bool has_sizes_to_fix(const Run *run, Forecast forecast);
// Runs the region's code, and then releases its buffers, even if an R error unwinds.
void run_region(Run *run, Launching launching);
// R's memory has let the run down.
void fail(Run *run, const char *fault);
// The device has, or cannot do what the run needs.
void fail_on_device(Run *run, const char *fault);
// The node has met something that compiled code does not handle.
void trap_at(Run *run, const Node *node, const char *cause);
// Notes a failure of the device unless `succeeded`, which it returns.
bool device_did(Run *run, bool succeeded);

// buffers.c
Buffer *buffer_new(Run *run, Rep rep);
// For what the runtime itself tells a kernel.
Buffer *buffer_of_words(Run *run);
Buffer *buffer_for_input(Run *run, const View *view, Rep rep);
// Copies what a view shows into a buffer that has elements of its own.
void buffer_fill(Run *run, Buffer *buffer, View *view);
// A new buffer takes over an input's elements.
void buffer_borrow(Run *run, Buffer *buffer, const Buffer *input);
// The same with a copy. False for an input that is not plainly in the host's memory.
bool buffer_copy(Run *run, Buffer *buffer, const Buffer *input);
// Gives a buffer that has a view or a loan elements of its own.
void buffer_make_plain(Run *run, Buffer *buffer);
void buffer_reserve(Run *run, Buffer *buffer, int64_t size);
Scalar buffer_read(Run *run, Buffer *buffer, int64_t at);
void buffer_write(Run *run, Buffer *buffer, int64_t at, Scalar value);
// Gives the first elements these values, and the rest none.
void buffer_replace(Run *run, Buffer *buffer, const void *elements, int64_t count);
void buffer_to_host(Run *run, Buffer *buffer);
Memory *buffer_to_device(Run *run, Buffer *buffer);
// What buffer_to_device() would take.
double seconds_to_send(const Run *run, const Buffer *buffer);
void buffer_release(Buffer *buffer);
// Hands the vector to R, leaving it on the device if an input was kept there.
SEXP buffer_as_result(Run *run, Buffer *buffer);

// objects.c: the ops that take R objects apart and put them together.
Slot run_object_op(Run *run, const Node *node);

// stream.c
// A key for parallel draws, from R's stream, which does not move on until PutRNGstate().
int64_t draw_key(void);
// Call before a draw. False if the run has trapped instead.
bool open_stream(Run *run, const Node *draw);
void close_stream(Run *run);
typedef double Generator(double a, double b, double c);
extern Generator *const generators[]; // by Distribution
void draw_into(Run *run, const Node *draws);

// algebra.c
void run_call(Run *run, const Node *call);

// progress.c
// Of the outermost loop; NA where the end is not in sight.
double fraction_done(const Run *run);
// Lets R look for an interrupt, and shows a long run's progress.
void take_a_break(Run *run);
void hide_progress(Run *run);

// handover.c: how long the host has had to wait for one.
void note_launch(Run *run, const LoopCode *loop, Timing timing);

// slices.c
// Whether a single iteration would keep a card busy for so long that it might be reset.
bool is_beyond_card(const Run *run, const LoopCode *loop);
// From the iteration that its index has come to.
void launch(Run *run, const LoopCode *loop);

// launch.c
void finish_launches(Run *run);
// Of the chunks launched so far, as far as the host can see.
double share_done(const Run *run);
// Stops them instead.
void abandon_launches(Run *run);

// accounts.c
void account_for_kernel(Run *run, const LoopCode *loop);
void account_for_call(Run *run, const Node *call, double seconds);
void publish_accounts(Run *run);
// Charges the region's statements with what was measured under them (R/profile.R). Gives the total.
double publish_times(const Run *run);
void publish_left_to_r(const Region *region, const char *reason);
void publish_replay(const Run *run);

#endif
