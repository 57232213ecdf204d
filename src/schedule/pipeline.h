// Takes a typed function through the passes.
#ifndef GPUCOMPILE_PIPELINE_H
#define GPUCOMPILE_PIPELINE_H

#include "passes/pass.h"

extern const Pass pass_lower, pass_inline, pass_simplify, pass_dead_code, pass_tape, pass_batch,
    pass_fuse, pass_share_filters, pass_filter, pass_update, pass_double_buffer,
    pass_scatter_to_gather, pass_privatise, pass_unflatten, pass_narrow, pass_logic, pass_hoist,
    pass_hoist_work, pass_recompute, pass_merge_reductions, pass_merge, pass_bufferize,
    pass_reserve, pass_labels, pass_distribute, pass_dependence, pass_extract_kernels, pass_lanes,
    pass_blocking, pass_float_filter, pass_offset_sum, pass_reassociate, pass_single, pass_decide,
    pass_tally, pass_collapse, pass_spread, pass_keep_on_device, pass_prefix, pass_forward,
    pass_warm_up, pass_mirror, pass_fission, pass_promote, pass_interchange, pass_early_exit,
    pass_unroll, pass_scalar_replacement, pass_induction, pass_partial_sort, pass_peel, pass_skew,
    pass_temporaries, pass_brief_loops, pass_compact, pass_jam;

// Called after each pass.
typedef void Observer(Func *fn, const char *stage);

// Takes a typed function to loops over buffers, cut into kernels.
void optimise(Func *fn, Observer *observer);
bool can_be_single(const Func *fn);
// The rest, which is put off until a device is needed.
void specialise(Func *fn, const Target *target, Observer *observer);
// After that: whether twice the lanes would keep a processor busier.
bool wants_more_lanes(const Func *fn);
// NULL if there is no pass of that name.
const Pass *find_pass(const char *name);

#endif
