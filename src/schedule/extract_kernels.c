// Decides which loops become kernels.
//
// An independent loop that the host reaches is spread over a grid. A dependent one is a kernel of
// one work-item. If it has parallel work inside, the host can also step it, launching that work
// each time round; which is quicker depends on sizes, so the runtime chooses.
#include "ir/tokens.h"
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

static bool is_small_work(const Node *node) {
  if (node->blocks[0])
    return !is_kernel(node) && !contains_op(node, OP_LOOP) && !contains_op(node, OP_RESERVE) &&
           !contains_op(node, OP_MOVE) && !contains_op(node, OP_SORT_WITHIN) &&
           !has_host_step(node);
  return is_scalar_op(node->op) || node->op == OP_READ || node->op == OP_WRITE ||
         node->op == OP_CHECK || node->op == OP_PHI || node->op == OP_EXIT;
}

static bool writes(const Node *node) { return node->op == OP_WRITE || contains_op(node, OP_WRITE); }

static bool is_used_beyond(const Node *node, const Node *last) {
  for (int i = 0; i < node->users.count; i++) {
    const Node *user = node->users.at[i];
    if (user->position > last_within(last)->position || user->position < node->position)
      return true;
  }
  return false;
}

// The last write of the small work from `first`, if no value of all that is wanted afterwards.
static Node *end_of_stretch(Node *first) {
  Node *last = NULL;
  for (Node *node = first; node && is_small_work(node); node = node->next)
    if (writes(node)) last = node;
  for (const Node *node = first; last && node != last->next; node = node->next)
    if (is_used_beyond(node, last)) return NULL;
  return last;
}

// If the host made a time loop's odd assignments, such as `u[1] <- u[2]`, it would wait for a
// graphics card and copy an element at each step.
static bool keep_on_device(const Context *context, Node *loop) {
  if (!is_for_gpu(context) || loop->schedule.runner != RUNS_EITHER) return false;
  find_users(context->fn);
  for (Node *node = loop->blocks[0]->first; node; node = node->next) {
    Node *last = is_join(node) ? NULL : end_of_stretch(node);
    if (!last) continue;
    Builder b = build_before(context->fn, node);
    b.origin = loop->origin;
    Node *kernel = build_loop(&b, const_int(b.fn, 1));
    kernel->schedule.runner = RUNS_SERIAL;
    kernel->text = loop->text;
    while (kernel->blocks[0]->last != last) place(kernel->next, kernel->blocks[0], NULL);
    node = kernel;
    note_case(b.fn, "keep-on-device");
  }
  return false;
}

const Pass pass_extract_kernels = {.name = "extract-kernels",
                                   .forms = FORM_BUFFERS,
                                   .check = is_newly_reached_by_host,
                                   .rewrite = extract_kernel,
                                   .update = keep_on_device,
                                   .finish = speculate};
