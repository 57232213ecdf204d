// Gives each nest that is a processor's kernel its plans for order, tiles and tables.
#include "ir/tokens.h"
#include "schedule/plan.h"

static void tile(Func *fn, Node *loop) {
  const Plan *plans[] = {is_grid(loop) ? &plan_mirror : NULL,
                         is_grid(loop) ? &plan_interchange : NULL, &plan_precompute};
  while (loop) {
    refresh_users(fn);
    loop = apply_best_plan(&(Graph){.fn = fn, .loop = loop}, plans, COUNT_OF(plans));
  }
}

static void tile_kernels(Func *fn) {
  const Nodes loops = list_loops(fn);
  for (int i = 0; i < loops.count; i++)
    if (is_kernel(loops.at[i]) && contains_op(loops.at[i], OP_LOOP)) tile(fn, loops.at[i]);
}

const Pass pass_tile = {
    .name = "tile", .forms = FORM_BUFFERS, .prepare = tile_kernels, .finish = speculate};
