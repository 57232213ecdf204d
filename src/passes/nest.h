// Tools for the passes that split a loop, or reorder a nest.
#ifndef GPUCOMPILE_NEST_H
#define GPUCOMPILE_NEST_H

#include "ir/build.h"

// Puts a loop inside a new one, which hands its carries on from each run of it to the next.
Node *nest_loop(Func *fn, Node *loop, Node *count);
// The loop around an independent one takes its place, as a kernel and in the forecasts.
void hand_schedule_to(Node *outer, Node *loop);
// Keeps only that the user wrote the loop, if so.
void reschedule(Node *loop, Schedule schedule);
// Gives a loop another count and a new index. The caller replaces the old index, which is returned.
Node *recount(Func *fn, Node *loop, Node *count);
// Makes a loop run only `count` of its iterations, from `first`.
void restrict_loop(Func *fn, Node *loop, Node *first, Node *count);
// Puts a loop in the first arm of a new if, which is returned. Otherwise its carries stay as they
// are.
Node *run_only_if(Func *fn, Node *loop, Node *condition);
// Gives a copy of the loop, which runs in its place if the condition holds.
Node *version_loop(Func *fn, Node *loop, Node *condition);
// The loop that ends this one's body, if what comes before it may just as well be
// repeated. Its count is known outside `root`.
Node *sole_loop_in(const Node *loop, const Node *root);
// That, if it is independent.
Node *nested_in(const Node *loop, const Node *root);
// Moves what comes before `inner` in the body of `outer`, but for its carries, to the start of it.
void sink_prelude(Func *fn, Node *outer, Node *inner);
// After the loop's index and carries.
Builder build_at_start(Func *fn, Node *loop);
Node *build_ceiling_quotient(Builder *b, Node *dividend, Node *divisor);
// Some consecutive iterations.
typedef struct {
  Node *first, *count;
} Strip;
// Strip `number` of `total` iterations, from 0. All but the last have this size.
Strip build_strip(Builder *b, Node *number, Node *size, Node *total);
// Saves a value in each iteration of one loop, and gives it back in that iteration of a later one.
// Neither may have more than `room`.
Node *pass_between(Builder *early, Builder *late, Node *value, Node *room);
// Moves the scalar operations and the checks of an if in front of it. A check still applies only
// under its condition.
void run_both_arms(Func *fn, Node *branch);
// Copies the scalar operations and the reads by which a loop computes a value, as clone_node()
// does.
Node *copy_slice(Builder *b, Node *value, const Node *loop, int copied);
// A size that suits the device, which is not chosen yet.
Node *build_by_device(Func *fn, int64_t on_cpu, int64_t on_gpu);

#endif
