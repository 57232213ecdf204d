// Chooses, in each nest, the independent loops whose iterations go into the lanes of a vector.
//
// An outer loop puts all that it contains into lanes, but may turn neighbouring reads into gathers.
// An inner one keeps them together, but pays to combine its lanes each time it ends. A rough cost
// with an assumed count decides. Where other sizes might decide otherwise, as for three columns or
// a vector of four, the loop gets a second version and the sizes choose as it starts.
#include "schedule/vectorise.h"
#include "analysis/cost.h"
#include "analysis/variance.h"
#include "ir/functions.h"
#include "passes/nest.h"

// Whether giving the loop lanes divides its cost by more than this.
static Node *gains_from_lanes(Model m, Node *loop, double factor) {
  Node *with = BUILD(&m.b, OP_MUL, build_cost_with_lanes(&m, loop), const_real(m.b.fn, factor));
  return BUILD(&m.b, OP_LT, with, build_cost(&m, loop));
}

// Lanes can accumulate only into a buffer that they share.
static bool accumulates_privately(const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_ACCUMULATE && is_within(arg(node, 0), loop)) return true;
  return false;
}

// Lanes that went round an inner loop together would add their doubles in an order that the host
// cannot follow. That does not arise if each has a copy of its own to add into.
static bool accumulates_out_of_order(const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_ACCUMULATE && arg(node, 0)->rep == REP_REALS &&
        enclosing_loop(node) != loop && !starts_own_copy(loop, arg(node, 0)))
      return true;
  return false;
}

// The lanes would visit most arms of a long switch(), and their masks are very slow to build.
static bool branches_too_deeply(const Node *loop) {
  enum { MOST_DEPTH = 32 };
  return depth_of_ifs(loop->blocks[0]) > MOST_DEPTH;
}

// Each version is a kernel of its own, so only the one that runs is built.
static bool deserves_second_version(const Node *loop) {
  enum { MOST_NODES = 2000 };
  bool has_rival = false;
  EACH_NODE_WITHIN (inner, loop) {
    has_rival |= inner->op == OP_SORT_WITHIN && !is_const(arg(inner, SORT_LENGTH));
    has_rival |= has_lanes(inner) && !is_within(arg(inner, 0), loop) && can_be_long(inner);
  }
  return is_grid(loop) && has_rival && size_within(loop) <= MOST_NODES;
}

// Lanes are chosen for a sort only once its length is known.
static bool sorts_blindly(const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_SORT_WITHIN && !is_const(arg(node, SORT_LENGTH)) &&
        (is_within(arg(node, SORT_LENGTH), loop) || !deserves_second_version(loop)))
      return true;
  return false;
}

static bool choose_lanes(const Context *context, Node *loop) {
  const double clear_loss = 0.6; // the model is rough, and outer lanes let other passes do more
  Model m = {build_before(context->fn, loop), context->target->lanes, NULL};
  if (m.lanes == 1 || !is_independent(loop) || may_be_stepped(loop) || sorts_blindly(loop) ||
      accumulates_privately(loop) || accumulates_out_of_order(loop) || branches_too_deeply(loop) ||
      !is_bool(gains_from_lanes(m, loop, 1), true))
    return false;
  if (deserves_second_version(loop)) {
    m.root = loop;
    version_loop(m.b.fn, loop, BUILD(&m.b, OP_NOT, gains_from_lanes(m, loop, clear_loss)));
  }
  EACH_NODE_WITHIN (inner, loop) inner->schedule.rounds = ROUNDS_SINGLE;
  loop->schedule.rounds = ROUNDS_LANES;
  return true;
}

// A running best is recognised only where it is assigned in one place.
static bool may_continue_reduction(const Node *loop) {
  for (const Node *around = enclosing_loop(loop); around; around = enclosing_loop(around))
    if (is_grid(around) && has_carries(around)) return has_carries(loop);
  return false;
}

// A vector that is not full is slow to read and write, which a small body would feel.
static bool may_be_brief(const Node *loop) {
  enum { MOST_COST = 32 };
  return has_lanes(loop) && enclosing_loop(loop) && !contains_op(loop, OP_LOOP) &&
         !contains_op(loop, OP_ACCUMULATE) && !is_const(arg(loop, 0)) &&
         !may_continue_reduction(loop) && cost_of_iteration(loop) <= MOST_COST;
}

static void add_scalar_version(Func *fn, Node *loop) {
  enum { FEWEST_LANES = 8 };
  Builder b = build_before(fn, loop);
  Node *is_brief = BUILD(&b, OP_LT, arg(loop, 0), const_int(fn, block_size(fn, FEWEST_LANES, 4)));
  Node *scalar = version_loop(fn, loop, is_brief);
  owner_of(scalar)->flags |= FLAG_RARE; // the forecasts matter only when it is not brief
  const Runner launched = fn->always_offloads ? RUNS_SERIAL : RUNS_STEPPED;
  reschedule(scalar, (Schedule){.runner = is_kernel(loop) ? launched : RUNS_INLINE});
  note_case(fn, "brief-loop");
}

static void tune_lanes(Func *fn) {
  const Nodes loops = list_loops(fn);
  for (int i = 0; i < loops.count; i++) {
    if (may_be_brief(loops.at[i])) add_scalar_version(fn, loops.at[i]);
    if (has_lanes(loops.at[i])) narrow_integers(fn, loops.at[i]);
  }
  for (int i = loops.count - 1; i >= 0; i--) jam(fn, loops.at[i]);
}

static bool vectorise(const Context *context, Node *owner) {
  return owner->op == OP_LOOP ? choose_lanes(context, owner) : compact(context, owner);
}

const Pass pass_vectorise = {.name = "vectorise",
                             .forms = FORM_BUFFERS,
                             .backward = true,
                             .update = vectorise,
                             .finish = tune_lanes};
