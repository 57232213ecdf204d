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

// A nest that is bound by its reads. Its tables are then each iteration's own, which packs the rows
// that the lanes go along.
static bool is_dense_nest_in_grid(const Node *loop) {
  enum { MOST_COST = 10 };
  const Node *around = enclosing_loop(loop);
  if (!around || !is_grid(around) || !can_be_long(loop)) return false;
  EACH_NODE_WITHIN (inner, loop)
    if (inner->op == OP_LOOP && cost_of_iteration(inner) > MOST_COST) return false;
  return contains_op(loop, OP_LOOP);
}

static void tile_kernels(Func *fn) {
  const Nodes loops = list_loops(fn);
  for (int i = 0; i < loops.count; i++)
    if (is_kernel(loops.at[i]) && contains_op(loops.at[i], OP_LOOP)) tile(fn, loops.at[i]);
  const Nodes planned = list_loops(fn);
  for (int i = 0; i < planned.count; i++)
    if (is_dense_nest_in_grid(planned.at[i])) tile(fn, planned.at[i]);
}

const Pass pass_tile = {
    .name = "tile", .forms = FORM_BUFFERS, .prepare = tile_kernels, .finish = speculate};
