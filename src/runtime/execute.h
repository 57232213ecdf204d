// The host executor, and the files that do its longer instructions.
#ifndef GPUCOMPILE_EXECUTE_H
#define GPUCOMPILE_EXECUTE_H

#include "runtime/run.h"

// Runs the run's code from its start.
void execute(Run *run);

// steps.c
// Does what touches R. Gives its rough cost in additions.
int64_t run_step(Run *run, const Node *node);
// For an element that is not at hand.
Scalar read_slowly(Run *run, const Node *access, Buffer *buffer, int64_t at);
void write_slowly(Run *run, const Node *access, Buffer *buffer, int64_t at, Scalar value);
void accumulate_slowly(Run *run, const Node *access, int64_t at, Scalar term);

// segments.c
// Both give true if they have opened a segment for the host to run.
bool begin_loop(Run *run, const LoopCode *loop);
bool advance_loop(Run *run, const LoopCode *loop);

// partials.c
// Around a segment: gives each lane its share of the ordered carries, and puts the shares together.
void open_lanes(Run *run, const LoopCode *loop, bool is_chunk);
void close_lanes(Run *run, const LoopCode *loop, bool is_chunk);
void postpone(Run *run, const LoopCode *loop, int accumulation, int64_t at, double term);
void catch_up(Run *run, const LoopCode *loop);

// wide.c
void broadcast(const Run *run, const LoopCode *loop, Wide *wide);
// Gives the fuel that its inner loops leave.
int64_t run_strip(Run *run, const LoopCode *loop, Wide *wide, int64_t fuel);

// handover.c
// Whether the loop's kernel is to run it from the start.
bool launches_at_once(Run *run, const LoopCode *loop);
// In additions.
int64_t fuel_between_polls(const Run *run);
// Looks for interrupts and finished builds. Gives the fuel until the next poll.
int64_t poll_host(Run *run);

#endif
