// Decides which loops become kernels.
//
// An independent loop that the host reaches is spread over a grid. A dependent one is a kernel of
// one work-item. If it has parallel work inside, the host can also step it, launching that work
// each time round; which is quicker depends on sizes, so the runtime chooses.
#include "passes/nest.h"
#include "passes/pass.h"

// Not worth a launch, let alone a build.
static bool is_tiny(const Node *loop) {
  enum { MAX_COUNT = 16 };
  return !(loop->flags & FLAG_WRITTEN) && arg(loop, 0)->range.high <= MAX_COUNT &&
         !can_be_long(loop);
}

static bool has_parallel_work(const Node *loop) {
  EACH_NODE_WITHIN (inner, loop)
    if (is_independent(inner) && can_be_long(inner)) return true;
  return false;
}

// Lanes may add into one element, but work-items only into copies of their own (privatise.c), or by
// a graphics card's atomics, which are for integers.
static bool can_be_grid(const Context *context, const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_ACCUMULATE && !starts_own_copy(loop, arg(node, 0)) &&
        !(is_for_gpu(context) && arg(node, 0)->rep == REP_INTS))
      return false;
  return is_independent(loop);
}

// A graphics card's tally has one part (privatise.c), and the loops in that are its kernels.
static bool is_lone_part(const Context *context, const Node *loop) {
  return is_for_gpu(context) && is_int(arg(loop, 0), 1) && contains_op(loop, OP_ACCUMULATE);
}

static bool is_newly_reached_by_host(const Context *context, const Node *node) {
  if (node->op != OP_LOOP || (context->loop && !may_be_stepped(context->loop))) return false;
  return node->schedule.runner == RUNS_INLINE || (is_grid(node) && is_lone_part(context, node));
}

static Runner runner_for(const Context *context, const Node *loop) {
  if (is_tiny(loop) || has_host_step(loop)) return RUNS_STEPPED;
  if (can_be_grid(context, loop)) return RUNS_GRID;
  return has_parallel_work(loop) ? RUNS_EITHER : RUNS_SERIAL;
}

static bool extract_kernel(const Context *context, Node *loop) {
  if (is_grid(loop))
    reschedule(loop, (Schedule){.runner = RUNS_STEPPED});
  else
    loop->schedule.runner = runner_for(context, loop);
  return false; // only the schedule has changed
}

const Pass pass_extract_kernels = {.name = "extract-kernels",
                                   .forms = FORM_BUFFERS,
                                   .check = is_newly_reached_by_host,
                                   .rewrite = extract_kernel};
