// Flags the independent loops, and gives each outermost dependent one a plan that runs as much of
// it apart as its dependence graph allows. What stays serial keeps its elements in registers.
#include "ir/tokens.h"
#include "schedule/plan.h"
#include "schedule/promote.h"

void flag_if_independent(Func *fn, Node *loop) {
  if (loop->flags & FLAG_RECURSIVE) {
    loop->text = "its recursive calls come one after another";
    return;
  }
  const Graph graph = find_dependences(fn, loop);
  loop->text = describe_dependence(&graph);
  if (loop->text) return;
  rely_on(&graph);
  loop->schedule.is_independent = true;
}

static bool runs_in_parallel(const Node *loop) {
  return loop && (is_independent(loop) || runs_in_parallel(enclosing_loop(loop)));
}

static Graph current_graph(Func *fn, Node *loop) {
  refresh_users(fn);
  return find_dependences(fn, loop);
}

static void plan_loop(Func *fn, Node *loop) {
  const Plan *plans[] = {&plan_scatter_to_gather, &plan_privatise,    &plan_wavefront,
                         &plan_warm_up,           &plan_split_before, &plan_split_after,
                         &plan_blocking,          &plan_time_skewing};
  while (loop && is_in_function(fn, loop) && is_counted(loop) && !runs_in_parallel(loop)) {
    Graph graph = current_graph(fn, loop);
    if (forward_writes(&graph)) graph = current_graph(fn, loop);
    if (!graph.edges.count || has_host_step(loop)) return;
    loop = apply_best_plan(&graph, plans, COUNT_OF(plans));
  }
}

// The loops that a plan makes are not planned again, unless it says so.
static void plan_loops(Func *fn) {
  const Nodes loops = list_loops(fn);
  find_users(fn);
  for (int i = 0; i < loops.count; i++) flag_if_independent(fn, loops.at[i]);
  for (int i = 0; i < loops.count; i++) plan_loop(fn, loops.at[i]);
  find_users(fn);
}

// The host would have to fetch the element for a loop that it launches.
static bool promote_in_kernel(const Context *context, Node *loop) {
  return loop->op == OP_LOOP && is_counted(loop) && !is_independent(loop) &&
         runs_in_parallel(loop) && promote_elements(context->fn, loop);
}

const Pass pass_parallelise = {.name = "parallelise",
                               .forms = FORM_BUFFERS,
                               .backward = true,
                               .prepare = plan_loops,
                               .update = promote_in_kernel,
                               .finish = speculate};
