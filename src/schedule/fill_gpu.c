// Gives a graphics card enough work-items when the outermost parallel loop may be short.
//
// Independent loops that hold nothing but one another become one loop over all their iterations,
// in the order that keeps neighbouring work-items on neighbouring elements. A loop that holds more,
// such as a sum, is copied, and where it is short the host steps the copy and launches what is in
// it.
#include "analysis/access.h"
#include "analysis/cost.h"
#include "ir/tokens.h"
#include "schedule/plan.h"

enum { MAX_NEST = 3 };

// From the innermost, but for the one to run fastest. A last value depends on the order.
static int find_nest(Node *root, Node **loops) {
  int depth = 1, fastest = 0;
  loops[0] = root;
  for (Node *loop = nested_in(root, root); loop && depth < MAX_NEST; loop = nested_in(loop, root)) {
    for (int i = depth++; i > 0; i--) loops[i] = loops[i - 1];
    loops[0] = loop;
  }
  for (int i = 1; i < depth && !has_carries(root); i++)
    if (count_unit_strides(root, loops[i]) > count_unit_strides(root, loops[fastest])) fastest = i;
  Node *first = loops[fastest];
  loops[fastest] = loops[0];
  loops[0] = first;
  return depth;
}

// Each inner loop is left with one iteration, or none if it had none.
static bool collapse(Func *fn, Node *root) {
  Node *loops[MAX_NEST], *counts[MAX_NEST], *one = const_int(fn, 1), *total = one;
  int depth = find_nest(root, loops);
  if (depth == 1 || contains_op(root, OP_ACCUMULATE)) return false;
  Builder before = build_before(fn, root);
  for (int i = 0; i < depth; i++) {
    counts[i] = BUILD(&before, OP_MAX, arg(loops[i], 0), one);
    total = BUILD(&before, OP_MUL, total, loops[i] == root ? arg(root, 0) : counts[i]);
  }
  Node *old_index = recount(fn, root, total), *rest = index_of(root);
  Builder b = build_at_start(fn, root);
  for (int i = 0; i < depth; i++) {
    Node *index = i + 1 < depth ? BUILD(&b, OP_MOD, rest, counts[i]) : rest;
    rest = BUILD(&b, OP_QUOTIENT, rest, counts[i]);
    if (loops[i] == root)
      replace(old_index, index);
    else
      replace(recount(fn, loops[i], BUILD(&before, OP_MIN, arg(loops[i], 0), one)), index);
  }
  return note_case(fn, "collapse");
}

static bool has_long_parallel_loop(const Node *loop) {
  EACH_NODE (inner, loop->blocks[0])
    if (is_independent(inner) && !is_within(arg(inner, 0), loop) && can_be_long(inner)) return true;
  return false;
}

// Only the lanes of one work-item may accumulate side by side.
static bool can_be_stepped(const Node *loop) {
  return has_long_parallel_loop(loop) && !contains_op(loop, OP_ACCUMULATE);
}

// A launch costs as much as some thousands of a work-item's iterations.
static Node *is_too_short(Builder *b, const Node *loop) {
  const double work_per_launch = 16000;
  Node *count = BUILD(b, OP_TO_REAL, arg(loop, 0));
  Node *launches = BUILD(b, OP_MUL, count, const_real(b->fn, work_per_launch));
  return BUILD(b, OP_LT, BUILD(b, OP_MUL, launches, count),
               build_cost(&(Model){.b = *b, .root = loop}, loop));
}

static bool spread(Func *fn, Node *loop) {
  if (enclosing_loop(loop) || !can_be_stepped(loop)) return false;
  Builder b = build_before(fn, loop);
  Node *stepped = version_loop(fn, loop, is_too_short(&b, loop));
  reschedule(stepped, (Schedule){.runner = RUNS_STEPPED});
  stepped->text = "it is too short to fill the device, so the loops in it are launched";
  return note_case(fn, "spread");
}

static bool is_long_serial_kernel(const Node *node) {
  return is_kernel(node) && !is_grid(node) && !enclosing_loop(node) && is_counted(node) &&
         has_carries(node) && can_be_long(node);
}

// A work-item has 255 registers of 32 bits. With more carries than these, the benchmarks spilled.
static bool would_spill(const Node *kernel) {
  enum { MOST_CARRIES = 32 };
  for (const Node *node = kernel; node; node = following(node, kernel)) {
    int carries = 0;
    if (node->op == OP_LOOP)
      EACH_CARRY (carry, node) carries++;
    if (carries > MOST_CARRIES) return true;
  }
  return false;
}

static bool leave_to_host(Func *fn, Node *loop) {
  loop->schedule.runner = RUNS_STEPPED;
  loop->text = "it hands on more values than one of a graphics card's work-items has room for";
  return note_case(fn, "host");
}

static bool fill_gpu(const Context *context, Node *loop) {
  if (!is_for_gpu(context)) return false;
  if (is_kernel(loop) && !is_grid(loop) && would_spill(loop))
    return leave_to_host(context->fn, loop);
  if (is_long_serial_kernel(loop)) return scan_in_parallel(context->fn, loop);
  if (!is_grid(loop)) return false;
  const bool is_collapsed = collapse(context->fn, loop);
  return spread(context->fn, loop) || is_collapsed;
}

const Pass pass_fill_gpu = {.name = "fill-gpu",
                            .forms = FORM_BUFFERS,
                            .backward = true,
                            .update = fill_gpu,
                            .finish = speculate};
