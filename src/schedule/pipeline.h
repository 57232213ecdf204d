// Takes a typed function through the passes.
#ifndef GPUCOMPILE_PIPELINE_H
#define GPUCOMPILE_PIPELINE_H

#include "passes/pass.h"

extern const Pass pass_lower, pass_inline, pass_simplify, pass_dead_code, pass_fuse, pass_merge,
    pass_narrow, pass_induction, pass_hoist, pass_tape, pass_unroll, pass_scalar_replacement,
    pass_logic, pass_idioms, pass_bufferize, pass_parallelise, pass_extract_kernels, pass_fill_gpu,
    pass_unflatten, pass_peel, pass_tile, pass_vectorise, pass_sums, pass_reassociate,
    pass_keep_on_device, pass_single, pass_shape_loops;

// Called after each pass.
typedef void Observer(Func *fn, const char *stage);

// Takes a typed function to loops over buffers, cut into kernels.
void optimise(Func *fn, Observer *observer);
bool can_be_single(const Func *fn, bool divides_exactly);
// The rest, which is put off until a device is needed.
void specialise(Func *fn, const Target *target, Observer *observer);
// After that: whether twice the lanes would keep a processor busier.
bool wants_more_lanes(const Func *fn);
// Whether a grid's work-groups combine their items' carries, which takes room in local memory.
bool combines_in_groups(const Target *target, const Node *loop);
enum { MOST_SHARED_GRIDS = 32 };
// Those that a serial kernel can share among threads, in order.
Nodes shared_grids(Arena *arena, const Node *kernel);
// NULL if there is no pass of that name.
const Pass *find_pass(const char *name);

#endif
