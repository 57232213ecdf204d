// The order of the passes.
#include "schedule/pipeline.h"

#include <string.h>

#include "ir/functions.h"
#include "ir/tokens.h"

// clang-format off
static const Pass *const lowering_passes[] = {&pass_lower, NULL};

// These show what each function comes to, and so whether to inline it.
static const Pass *const function_passes[] = {
    &pass_simplify, &pass_dead_code, &pass_fuse, &pass_simplify, &pass_simplify, &pass_dead_code, NULL};

static const Pass *const inlining_passes[] = {&pass_inline, NULL};

static const Pass *const general_passes[] = {
    &pass_simplify, &pass_dead_code,
    // Fusing a loop with its sequence shows its subscripts for what they are...
    &pass_fuse, &pass_simplify, &pass_narrow, &pass_simplify, &pass_dead_code, &pass_induction,
    &pass_simplify, &pass_hoist, &pass_simplify, &pass_dead_code,
    &pass_tape, &pass_dead_code,
    // ...and with their checks gone, more loops turn out to be alike or to be mere fills.
    &pass_temporaries, &pass_share_filters, &pass_simplify, &pass_dead_code,
    &pass_recompute, &pass_simplify, &pass_dead_code, &pass_merge_reductions, &pass_simplify,
    &pass_fuse, &pass_simplify, &pass_dead_code,
    // That brings together the sums along a matrix's rows, which may then be its only use.
    &pass_merge_reductions, &pass_simplify,
    &pass_fuse, &pass_simplify, &pass_hoist, &pass_simplify, &pass_dead_code,
    &pass_unroll, &pass_simplify, &pass_scalar_replacement, &pass_simplify, &pass_dead_code,
    &pass_narrow, &pass_simplify, &pass_hoist, &pass_simplify, &pass_dead_code,
    &pass_filter, &pass_update, &pass_dead_code, &pass_simplify,
    &pass_hoist_work, &pass_hoist, &pass_simplify, &pass_dead_code,
    &pass_labels, &pass_logic, &pass_simplify, &pass_dead_code, &pass_merge, &pass_simplify,
    &pass_partial_sort, &pass_early_exit, &pass_batch, &pass_bufferize, &pass_simplify,
    &pass_reserve, &pass_dead_code, &pass_double_buffer,
    &pass_dependence, &pass_scatter_to_gather, &pass_privatise,
    &pass_skew, &pass_promote, &pass_forward, &pass_dead_code, &pass_warm_up, &pass_fission,
    &pass_distribute, &pass_blocking, &pass_simplify, &pass_dead_code,
    &pass_extract_kernels, NULL};

static const Pass *const gpu_passes[] = {
    &pass_decide, &pass_simplify, &pass_tally, &pass_extract_kernels,
    &pass_collapse, &pass_spread, &pass_extract_kernels, &pass_prefix, &pass_keep_on_device, NULL};

static const Pass *const target_passes[] = {
    // For a processor,
    &pass_unflatten, &pass_simplify, &pass_peel, &pass_simplify, &pass_dead_code,
    &pass_extract_kernels, &pass_mirror, &pass_interchange, &pass_hoist,
    &pass_lanes, &pass_float_filter, &pass_dead_code, &pass_offset_sum,
    &pass_jam, &pass_brief_loops, &pass_simplify,
    // and for both.
    &pass_reassociate, &pass_single, &pass_dead_code,
    // This one relies on nothing being added to the ifs that it flags.
    &pass_compact, NULL};
// clang-format on

static void run_passes(Func *fn, const Target *target, const Pass *const *passes,
                       Observer *observer) {
  for (; *passes; passes++) {
    run_pass(fn, target, *passes);
    if (observer) observer(fn, (*passes)->name);
  }
}

void optimise(Func *fn, Observer *observer) {
  run_passes(fn, NULL, lowering_passes, observer);
  if (list_functions(fn).count) {
    for (const Pass *const *pass = function_passes; *pass; pass++) {
      run_pass_on_functions(fn, *pass);
      if (observer) observer(fn, "functions");
    }
    run_passes(fn, NULL, inlining_passes, observer);
  }
  run_passes(fn, NULL, general_passes, observer);
}

void specialise(Func *fn, const Target *target, Observer *observer) {
  if (target->lanes == 1) run_passes(fn, target, gpu_passes, observer);
  run_passes(fn, target, target_passes, observer);
  speculate(fn); // users run no verifier, and a pass that forgot this must not cost them a crash
}

static const Pass *find_among(const Pass *const *passes, const char *name) {
  while (*passes && strcmp((*passes)->name, name) != 0) passes++;
  return *passes;
}

const Pass *find_pass(const char *name) {
  static const Pass *const *const lists[] = {lowering_passes, inlining_passes, general_passes,
                                             gpu_passes, target_passes};
  const Pass *pass = NULL;
  for (int i = 0; !pass && i < COUNT_OF(lists); i++) pass = find_among(lists[i], name);
  return pass;
}
