// The order of the passes. After any that changes something, `simplify` and `dead-code` tidy up.
#include "schedule/pipeline.h"

#include <string.h>

#include "ir/functions.h"
#include "ir/tokens.h"

// clang-format off
static const Pass *const lowering[] = {&pass_lower, NULL};
static const Pass *const tidying[] = {&pass_simplify, &pass_dead_code, NULL};

// These show what each function comes to, and so whether to inline it.
static const Pass *const on_functions[] = {
    &pass_simplify, &pass_dead_code, &pass_fuse, &pass_simplify, &pass_simplify, &pass_dead_code, NULL};
static const Pass *const inlining[] = {&pass_inline, NULL};

static const Pass *const fusing[] = {
    // Fusing a loop with its sequence shows its subscripts for what they are...
    &pass_fuse, &pass_narrow, &pass_induction, &pass_hoist, &pass_tape,
    // ...and with their checks gone, more loops turn out to be alike or to be mere fills.
    &pass_induction, &pass_merge, &pass_fuse,
    // That brings together the sums along a matrix's rows, which may then be its only use.
    &pass_merge, &pass_fuse, &pass_hoist,
    &pass_unroll, &pass_scalar_replacement, &pass_narrow, &pass_hoist, &pass_merge, NULL};

static const Pass *const fused[] = {
    &pass_fuse, &pass_hoist, &pass_logic, &pass_merge,
    // Merged nests bring their inner loops together, and then read a matrix in one place.
    &pass_merge, &pass_fuse, &pass_idioms, &pass_bufferize, NULL};

static const Pass *const on_buffers[] = {
    &pass_hoist, &pass_parallelise, &pass_extract_kernels, NULL};

static const Pass *const for_gpu[] = {
    &pass_simplify, &pass_extract_kernels, &pass_fill_gpu, &pass_extract_kernels, NULL};

static const Pass *const for_cpu[] = {
    &pass_unflatten, &pass_peel, &pass_extract_kernels, &pass_tile, &pass_extract_kernels,
    &pass_hoist, &pass_vectorise, &pass_sums, NULL};

// Folding would take the checks that these add for needless.
static const Pass *const finishing[] = {
    &pass_reassociate, &pass_keep_on_device, &pass_single, &pass_dead_code, &pass_shape_loops, NULL};
// clang-format on

typedef struct {
  Func *fn;
  const Target *target;
  Observer *observer;
} Pipeline;

static bool run_observed(const Pipeline *p, Phase phase, const Pass *pass) {
  const bool changed = run_pass(p->fn, p->target, phase, pass);
  if (p->observer) p->observer(p->fn, pass->name);
  return changed;
}

static void run_passes(const Pipeline *p, Phase phase, const Pass *const *passes) {
  for (; *passes; passes++) run_observed(p, phase, *passes);
}

static void run_and_tidy(const Pipeline *p, Phase phase, const Pass *const *passes) {
  for (; *passes; passes++)
    if (run_observed(p, phase, *passes)) run_passes(p, phase, tidying);
}

void optimise(Func *fn, Observer *observer) {
  const Pipeline p = {fn, NULL, observer};
  run_passes(&p, PHASE_FUSING, lowering);
  if (list_functions(fn).count) {
    for (const Pass *const *pass = on_functions; *pass; pass++) {
      run_pass_on_functions(fn, *pass);
      if (observer) observer(fn, "functions");
    }
    run_passes(&p, PHASE_FUSING, inlining);
  }
  run_passes(&p, PHASE_FUSING, tidying);
  run_and_tidy(&p, PHASE_FUSING, fusing);
  run_and_tidy(&p, PHASE_FUSED, fused);
  run_and_tidy(&p, PHASE_BUFFERS, on_buffers);
}

void specialise(Func *fn, const Target *target, Observer *observer) {
  const Pipeline p = {fn, target, observer};
  run_and_tidy(&p, PHASE_BUFFERS, target->lanes == 1 ? for_gpu : for_cpu);
  run_passes(&p, PHASE_BUFFERS, finishing);
  speculate(fn); // users run no verifier, and a pass that forgot this must not cost them a crash
}

static const Pass *find_among(const Pass *const *passes, const char *name) {
  while (*passes && strcmp((*passes)->name, name) != 0) passes++;
  return *passes;
}

const Pass *find_pass(const char *name) {
  static const Pass *const *const lists[] = {lowering,   tidying, inlining, fusing,   fused,
                                             on_buffers, for_gpu, for_cpu,  finishing};
  const Pass *pass = NULL;
  for (int i = 0; !pass && i < COUNT_OF(lists); i++) pass = find_among(lists[i], name);
  return pass;
}
