// Moves out of a loop what does not depend on the iteration, and the checks that follow its index.
//
// A trap discards all that the region has done, so a check may run early. It must not run when its
// loop would not, so it applies only when the count is positive.
#include "passes/hoist.h"

#include "ir/affine.h"
#include "ir/tokens.h"
#include "passes/pass.h"

static bool has_operands_outside(const Node *node, const Node *loop) {
  for (int i = 0; i < node->args.count; i++)
    if (is_within(arg(node, i), loop)) return false;
  return true;
}

// a <= b holds throughout if it holds at the end of the loop where b - a is least.
static Node *worst_case(Builder *b, const Node *condition, const Node *loop) {
  if ((condition->op != OP_LE && condition->op != OP_LT) || arg(condition, 0)->rep != REP_INT ||
      !is_counted(loop))
    return NULL;
  Affine slack = affine_difference(arg(condition, 1), arg(condition, 0)),
         index = affine_of(index_of(loop));
  if (!affine_follows_index(&slack, loop)) return NULL;
  int64_t slope = affine_factor(&slack, index_of(loop));
  affine_add(&slack, &index, -slope);
  Affine last = affine_difference(arg(loop, 0), const_int(b->fn, 1));
  if (slope < 0) affine_add(&slack, &last, slope);
  return slack.overflowed ? NULL
                          : BUILD(b, condition->op, const_int(b->fn, 0), build_affine(b, &slack));
}

static bool hoist_check(Func *fn, Node *check, Node *loop) {
  Builder b = build_before(fn, loop);
  if (is_within(arg(check, 1), loop)) return false;
  if (check->name && has_host_step(loop)) return false; // it may force a promise
  // A call into R must be made before the trap that ends its path, to learn what it gives.
  if (is_bool(arg(check, 0), false) && contains_op(loop, OP_EVALUATE)) return false;
  Node *condition =
      is_within(arg(check, 0), loop) ? worst_case(&b, arg(check, 0), loop) : arg(check, 0);
  if (!condition) return false;
  check->args.at[0] = condition;
  check->args.at[1] =
      BUILD(&b, OP_AND, arg(check, 1), BUILD(&b, OP_LT, const_int(fn, 0), arg(loop, 0)));
  hoist_out_of(check, loop);
  return true;
}

static bool hoist_from(Func *fn, Block *block, Node *loop) {
  bool changed = false, always_runs = block->owner == loop;
  EACH_NODE (node, block) {
    if (node->op == OP_IF) {
      for (int arm = 0; arm < 2; arm++) changed |= hoist_from(fn, node->blocks[arm], loop);
    } else if (node->op == OP_CHECK) {
      changed |= always_runs && hoist_check(fn, node, loop);
    } else if ((has(node, PURE) || (node->op == OP_LOAD && always_runs)) &&
               has_operands_outside(node, loop)) {
      hoist_out_of(node, loop);
      changed = true;
    }
  }
  return changed;
}

static bool is_moved_within(const Node *buffer, const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_MOVE && (arg(node, 0) == buffer || arg(node, 1) == buffer)) return true;
  return false;
}

// The amount has not been checked yet, and may never have been wanted.
static Node *if_possible(Builder *b, Node *amount, const Node *loop) {
  Node *is_wanted = BUILD(b, OP_AND, BUILD(b, OP_LT, const_int(b->fn, 0), arg(loop, 0)),
                          BUILD(b, OP_LE, amount, const_int(b->fn, MAX_LENGTH)));
  return BUILD(b, OP_SELECT, is_wanted, amount, const_int(b->fn, 0));
}

// Room does no harm, and iterations that need not make it may be independent.
static bool hoist_reserves(Func *fn, Node *loop) {
  Nodes invariant = {0};
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_RESERVE && !is_within(arg(node, 0), loop) &&
        !is_within(arg(node, 1), loop) && !is_moved_within(arg(node, 0), loop))
      PUSH(fn->arena, invariant, node);
  Builder b = build_before(fn, loop);
  for (int i = 0; i < invariant.count; i++) {
    Node *reserve = invariant.at[i];
    reserve->args.at[1] = if_possible(&b, arg(reserve, 1), loop);
    hoist_out_of(reserve, loop);
  }
  return invariant.count && note_case(fn, "reserve");
}

// Vector work that left its loop too soon would be stored, where it might have been fused.
static bool hoist(const Context *context, Node *loop) {
  Func *fn = context->fn;
  if (loop->op != OP_LOOP) return false;
  bool changed = context->phase == PHASE_FUSED && hoist_work(fn, loop);
  changed |= hoist_from(fn, loop->blocks[0], loop);
  if (context->phase == PHASE_FUSED) changed |= hoist_labels(fn, loop);
  if (context->phase != PHASE_BUFFERS) return changed;
  changed |= hoist_reserves(fn, loop);
  return hoist_copies(fn, loop) || changed;
}

const Pass pass_hoist = {
    .name = "hoist", .enters_functions = true, .update = hoist, .finish = speculate};
