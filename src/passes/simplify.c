// Folds what can be folded, shares equal nodes, uses what is known where a node stands (facts.c),
// and flattens ifs that are decided or small.
//
// A node's `users` are those visited so far, which are marked, so they are where an equal node or a
// fact is found.
#include "analysis/facts.h"
#include "ir/affine.h"
#include "ir/fold.h"
#include "passes/nest.h"
#include "passes/pass.h"
#include "passes/premises.h"
#include "passes/sums.h"

static void forget_users(Func *fn) {
  new_mark(fn);
  EACH_NODE_OF (node, fn) node->users.count = 0;
}

static bool are_equal(const Node *a, const Node *b) {
  if (a->op != b->op || a->which != b->which || a->args.count != b->args.count) return false;
  if ((a->flags ^ b->flags) & (FLAG_TRIAL | FLAG_ARGUMENT)) return false;
  if (has(a, COMMUTES) && a->rep != REP_REAL && arg(a, 0) == arg(b, 1) && arg(a, 1) == arg(b, 0))
    return true;
  for (int i = 0; i < a->args.count; i++)
    if (arg(a, i) != arg(b, i)) return false;
  return true;
}

static Node *find_equal(const Node *node) {
  if (!has(node, PURE) && node->op != OP_LOAD && node->op != OP_CHECK && node->op != OP_PHI &&
      node->op != OP_BOX && node->op != OP_INVOKE)
    return NULL;
  const Node *rarest = NULL;
  for (int i = 0; i < node->args.count; i++)
    if (!is_const(arg(node, i)) && (!rarest || arg(node, i)->users.count < rarest->users.count))
      rarest = arg(node, i);
  for (int i = 0; rarest && i < rarest->users.count; i++)
    if (are_equal(rarest->users.at[i], node) && precedes(rarest->users.at[i], node))
      return rarest->users.at[i];
  return NULL;
}

// Stores at other constant subscripts are passed over.
static Node *value_just_stored(const Node *node) {
  enum { REACH = 40 };
  if (node->op != OP_LOAD) return NULL;
  const Node *store = arg(node, 0), *at = arg(node, 1);
  for (int i = 0; i < REACH && store->op == OP_STORE; i++, store = arg(store, 0)) {
    if (arg(store, 1) == at) return arg(store, 2);
    if (!is_const(at) || !is_const(arg(store, 1))) break;
  }
  return NULL;
}

// A sum that only ever adds -1, 0 or 1 rounds nothing away, and needs no partner.
static Node *error_of_counting(Func *fn, const Node *node) {
  if (node->op != OP_ADD_ERROR) return NULL;
  Node *total = arg(node, 0), *zero = const_real(fn, 0);
  if (total->op != OP_CARRY || arg(total, 0) != zero || !partner_of(total)) return NULL;
  Node *next = arg(total, 1), *error = partner_of(total);
  if (next->op != OP_ADD || arg(next, 0) != total || arg(next, 1) != arg(node, 1) ||
      !is_sign(arg(node, 1)))
    return NULL;
  total->args.count = 2;
  error->args.at[1] = error;
  return zero;
}

// Puts constants for the operands that are known conditions, and tells whether there were any.
static bool apply_facts(Func *fn, Node *node) {
  bool changed = false;
  for (int i = 0; i < node->args.count && node->op != OP_CARRY; i++)
    for (int value = 0; value < 2 && arg(node, i)->rep == REP_BOOL && !is_const(arg(node, i));
         value++) {
      Node *fact = fact_for(arg(node, i), value, node);
      if (!fact) continue;
      add_premise(fn, node, fact);
      node->args.at[i] = const_bool(fn, value);
      changed = true;
    }
  return changed;
}

// Likewise for the integers that have been checked to equal simpler ones.
static bool apply_equalities(Func *fn, Node *node) {
  bool changed = false;
  for (int i = 0; i < node->args.count && node->op != OP_CARRY; i++) {
    Node *check = fact_for_value(arg(node, i), node);
    if (!check) continue;
    add_premise(fn, node, check);
    node->args.at[i] = arg(arg(check, 0), arg(arg(check, 0), 0) == arg(node, i));
    changed = true;
  }
  note_value(node);
  return changed;
}

static Node *fold_by_fact(Func *fn, Node *node) {
  Node *bound = fact_for_bound(node), *divisor = fact_for_divisor(node);
  add_premise(fn, node, bound ? bound : divisor);
  if (divisor) return arg(arg(node, 0), node->op == OP_MOD ? 0 : 2);
  return bound ? const_bool(fn, true) : NULL;
}

// For a node that the walk has yet to come to.
static void replace_ahead(Func *fn, Node *node, Node *by) {
  inherit_premises(fn, node);
  replace(node, by);
}

// The accesses that named the check, the loop or the if are left with its premises.
static void discharge(Func *fn, Node *node) { replace(node, const_bool(fn, true)); }

static void keep_one_arm(Func *fn, Node *branch, int arm) {
  EACH_RESULT (phi, branch) replace_ahead(fn, phi, arg(phi, 1 + arm));
  EACH_NODE (node, branch->blocks[arm]) hoist_out_of(node, branch);
  discharge(fn, branch);
}

static void remove_empty_loop(Func *fn, Node *loop) {
  EACH_RESULT (exit, loop) {
    Node *carry = arg(exit, 1);
    replace_ahead(fn, exit,
                  carry->op == OP_CARRY && owner_of(carry) == loop ? arg(carry, 0) : carry);
  }
  remove_node(loop);
}

static void inline_only_iteration(Func *fn, Node *loop) {
  EACH_RESULT (exit, loop)
    replace_ahead(fn, exit,
                  owner_of(arg(exit, 1)) == loop && arg(exit, 1)->op == OP_CARRY
                      ? arg(arg(exit, 1), 1)
                      : arg(exit, 1));
  EACH_NODE (node, loop->blocks[0]) {
    if (node->op == OP_INDEX || node->op == OP_CARRY)
      replace_ahead(fn, node, node->op == OP_INDEX ? const_int(fn, 0) : arg(node, 0));
    else
      hoist_out_of(node, loop);
  }
  discharge(fn, loop);
}

static bool never_fires(const Node *node) {
  if (node->op == OP_WARN) return is_bool(arg(node, 0), false);
  return node->op == OP_CHECK && (is_bool(arg(node, 0), true) || is_bool(arg(node, 1), false));
}

static bool remove_if_decided(Func *fn, Node *node) {
  if (node->op == OP_IF && is_const(arg(node, 0)))
    keep_one_arm(fn, node, !arg(node, 0)->value.integer);
  else if (node->op == OP_LOOP && arg(node, 0)->range.high <= 0)
    remove_empty_loop(fn, node);
  else if (node->op == OP_LOOP && is_int(arg(node, 0), 1) && !(node->flags & FLAG_WRITTEN) &&
           contains_op(node, OP_LOOP) && node->schedule.rounds != ROUNDS_IN_GROUP)
    inline_only_iteration(fn, node);
  else if (never_fires(node))
    discharge(fn, node);
  return !node->parent;
}

static bool simplify(const Context *context, Node *node) {
  Func *fn = context->fn;
  node->mark = fn->last_mark;
  inherit_premises(fn, node);
  tidy_tokens(fn, node);
  bool changed = apply_facts(fn, node);
  changed |= apply_equalities(fn, node);
  if (remove_if_decided(fn, node)) return true;
  if (node->rep == REP_INT) node->range = find_range(node);
  Node *simpler = fold(fn, node);
  if (node->op == OP_BY_DEVICE && is_for_gpu(context)) simpler = arg(node, 1);
  if (!simpler) simpler = value_just_stored(node);
  if (!simpler) simpler = error_of_counting(fn, node);
  if (!simpler) simpler = fold_by_fact(fn, node);
  if (!simpler) simpler = find_equal(node);
  if (simpler) {
    replace(node, simpler);
    return true;
  }
  for (int i = 0; i < node->args.count; i++)
    if (!is_const(arg(node, i))) PUSH(fn->arena, arg(node, i)->users, node);
  return changed;
}

// Few values are NaN, so the arm for the others may as well always run.
static bool is_worth_flattening(const Node *branch) {
  enum { MAX_COST = 16 };
  int cost = 0;
  EACH_NODE_WITHIN (node, branch) {
    if (!is_scalar_op(node->op) && node->op != OP_CHECK) return false;
    if (arg(branch, 0)->op != OP_UNORDERED || node->parent == branch->blocks[0])
      cost += node_cost(node);
  }
  EACH_RESULT (phi, branch)
    if (is_array(phi->rep)) return false;
  return cost <= MAX_COST;
}

// if (c) a else b  =>  select(c, a, b)
static bool flatten_if(const Context *context, Node *branch) {
  if (branch->op != OP_IF || !is_worth_flattening(branch)) return false;
  Builder b = build_before(context->fn, branch);
  EACH_NODE_WITHIN (node, branch) node->mark = 0; // to be visited again
  run_both_arms(context->fn, branch);
  EACH_RESULT (phi, branch)
    replace_ahead(context->fn, phi, BUILD(&b, OP_SELECT, arg(branch, 0), arg(phi, 1), arg(phi, 2)));
  remove_node(branch);
  return true;
}

const Pass pass_simplify = {.name = "simplify",
                            .enters_functions = true,
                            .repeats = true,
                            .prepare = forget_users,
                            .rewrite = simplify,
                            .update = flatten_if};
