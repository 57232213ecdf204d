// The ways to run a nest other than as it was written, and the choice among them.
#ifndef GPUCOMPILE_PLAN_H
#define GPUCOMPILE_PLAN_H

#include <math.h>

#include "analysis/cost.h"
#include "analysis/dependence.h"
#include "passes/nest.h"
#include "passes/pass.h"

#define NO_PLAN INFINITY

typedef struct {
  const char *name;
  // What one iteration would then cost (analysis/cost.h), or NO_PLAN if the nest does not allow it.
  double (*estimate)(const Graph *graph);
  // Gives the loop that is left to be planned again, or NULL.
  Node *(*apply)(const Graph *graph);
} Plan;

// For a dependent loop.
extern const Plan plan_privatise, plan_scatter_to_gather, plan_wavefront, plan_time_skewing,
    plan_warm_up, plan_split_before, plan_split_after, plan_blocking;
// For a processor's kernel. The first two need it to be a grid.
extern const Plan plan_mirror, plan_interchange, plan_precompute;

// For a graphics card's serial kernel, if its carries are running totals. Tells whether they are.
bool scan_in_parallel(Func *fn, Node *loop);

// Or else gives it the reason why not. Needs `users`.
void flag_if_independent(Func *fn, Node *loop);
// Applies the cheapest of the plans, if it is clearly cheaper than the loop as it stands, and puts
// NULL in its place. Gives what that plan gives, or NULL.
Node *apply_best_plan(const Graph *graph, const Plan **plans, int count);

#endif
