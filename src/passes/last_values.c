// Frees a loop of the variables that link its iterations only because R leaves them behind.
//
//   for i: { for k: v = f(i, k); y[i] = v }   `v` comes from the iteration before only if the inner
//                                             loop never runs. It is guessed to run.
//   for i: { w = x * i; y[i] = sum(w) }       `w` is computed again after the loop, for the last i.
//
// Otherwise each iteration would store such a vector in the same place, and its names would keep
// the loop from being a kernel at all.
#include "analysis/invariance.h"
#include "ir/tokens.h"
#include "passes/induction.h"

// Variables that an inner loop always sets

static bool is_only_used_by(const Node *carry, const Node *one, const Node *other) {
  for (int i = 0; i < carry->users.count; i++) {
    const Node *user = carry->users.at[i];
    if (user != one && user != other && user->op != OP_EXIT) return false;
  }
  return true;
}

// The if that a while loop has around it for its first test, or NULL.
static Node *first_test_of(const Node *loop) {
  Node *branch = owner_of(loop);
  bool is_test = is_int(arg(loop, 0), UNBOUNDED) && branch->op == OP_IF &&
                 loop->parent == branch->blocks[0] && !branch->blocks[1]->first;
  return is_test ? branch : NULL;
}

static const Node *phi_that_keeps(const Node *branch, const Node *value) {
  EACH_RESULT (phi, branch)
    if (arg(phi, 2) == value) return phi;
  return NULL;
}

static bool hands_on_temporary(const Node *carry, const Node *branch) {
  const Node *first = arg(carry, 0);
  return first->op == OP_CARRY && is_only_used_by(carry, NULL, NULL) &&
         is_only_used_by(first, carry, branch ? phi_that_keeps(branch, first) : NULL);
}

// A loop whose count follows an index is likely to be empty at one end.
static bool guess_entered(Func *fn, Node *loop, Node *branch) {
  Builder b = build_before(fn, branch ? branch : loop);
  b.site = loop->site;
  Node *enters = branch ? arg(branch, 0) : BUILD(&b, OP_LT, const_int(fn, 0), arg(loop, 0));
  if (is_bool(enters, true)) return true;
  if (!is_invariant(enters, enclosing_loop(loop)) || !trusts(fn, loop->site, GUESS_ENTERED))
    return false;
  build_guess(&b, enters, GUESS_ENTERED);
  return true;
}

static bool drop_first_values(Func *fn, Node *loop) {
  refresh_users(fn);
  Node *branch = first_test_of(loop);
  Builder b = build_before(fn, loop);
  bool changed = false;
  EACH_CARRY (carry, loop) {
    if (carry->rep == REP_R || !hands_on_temporary(carry, branch)) continue;
    if (!changed && !guess_entered(fn, loop, branch)) return false;
    carry->args.at[0] = is_array(carry->rep) ? build_allocate(&b, carry->rep, const_int(fn, 0))
                                             : const_scalar(fn, carry->rep, (Scalar){0});
    changed = note_case(fn, "first-value");
  }
  return changed;
}

// Vectors that are wanted only after the loop

// True if the array is at most passed on to `carry`, by ifs that go the same way every time.
static bool is_never_read(const Node *array, const Node *carry) {
  for (int i = 0; i < array->users.count; i++) {
    const Node *user = array->users.at[i];
    if (user == carry || user->op == OP_EXIT) continue;
    if (user->op != OP_PHI || is_within(arg(arg(user, 0), 0), owner_of(carry))) return false;
    if (!is_never_read(user, carry)) return false;
  }
  return true;
}

static bool depends_on_index_alone(Func *fn, Node *carry) {
  const Node *loop = owner_of(carry);
  int in_slice = new_mark(fn);
  mark_slice(arg(carry, 1), loop, in_slice);
  EACH_CARRY (other, loop)
    if (other != carry && other->mark == in_slice) return false;
  EACH_NODE_WITHIN (node, loop)
    if ((node->op == OP_INVOKE || (node->op == OP_LOOP && !is_counted(node))) &&
        depends_on_carries(fn, node, loop))
      return false; // its copy might trap, or never end
  return true;
}

static bool is_made_by_host(Func *fn, Node *carry) {
  int in_slice = new_mark(fn);
  mark_slice(arg(carry, 1), owner_of(carry), in_slice);
  EACH_NODE_WITHIN (node, owner_of(carry))
    if (node->mark == in_slice && node->op == OP_NEW_LABELS) return true;
  return false;
}

// The loop has made them all. The copy keeps those that save the value's accesses from being
// speculated.
static Nodes needless_checks(Func *fn, Node *value, const Node *loop) {
  Nodes needless = {0}, named = {0};
  variation_of(fn, value, loop);
  EACH_NODE_WITHIN (node, loop)
    for (int i = 0; node->mark == fn->last_mark && i < node->tokens.count; i++)
      PUSH(fn->arena, named, token(node, i));
  EACH_NODE_WITHIN (node, loop) {
    if (node->op != OP_CHECK) continue;
    bool is_named = false;
    for (int i = 0; i < named.count; i++) is_named |= named.at[i] == node;
    if (!is_named || depends_on_carries(fn, node, loop)) PUSH(fn->arena, needless, node);
  }
  return needless;
}

// The whole body is copied, and `dead-code` does the rest.
static Node *last_value(Func *fn, Node *carry) {
  Node *loop = owner_of(carry), *count = arg(loop, 0);
  Builder after = build_after(fn, loop);
  Node *has_run = BUILD(&after, OP_LT, const_int(fn, 0), count),
       *branch = build_if(&after, has_run);
  for (Node *around = enclosing_loop(loop);
       around && has_run->op == OP_LT && !is_within(count, around); around = enclosing_loop(around))
    hoist_out_of(has_run, around); // for the sake of doing the same to that loop
  Builder b = build_in(&after, branch->blocks[0]);
  Nodes needless = needless_checks(fn, arg(carry, 1), loop);
  int copied = new_mark(fn);
  set_copy(loop, branch, copied);
  set_copy(index_of(loop), build_plus(&b, count, -1), copied);
  EACH_CARRY (each, loop) set_copy(each, arg(each, 0), copied);
  clone_body(&b, loop, copied);
  for (int i = 0; i < needless.count; i++) remove_node(needless.at[i]->copy);
  EACH_NODE_WITHIN (node, branch) // these have been seen to end
    if (node->op == OP_INVOKE || (node->op == OP_LOOP && !is_counted(node)))
      node->flags |= FLAG_TRIAL;
  return build_phi(fn, branch, copy_of(arg(carry, 1), copied), arg(carry, 0));
}

static bool recompute(Func *fn, Node *loop) {
  if (!is_counted(loop) || has_host_step(loop)) return false;
  bool changed = false;
  EACH_RESULT (exit, loop) {
    Node *carry = arg(exit, 1);
    refresh_users(fn);
    if (!is_never_read(carry, carry) || (!is_array(exit->rep) && !is_made_by_host(fn, carry)) ||
        !depends_on_index_alone(fn, carry))
      continue;
    replace(exit, last_value(fn, carry));
    replace(carry, arg(carry, 0));
    fn->has_fresh_users = false;
    changed = note_case(fn, "recompute");
  }
  return changed;
}

bool drop_last_values(const Context *context, Node *loop) {
  const bool changed = context->loop && drop_first_values(context->fn, loop);
  context->fn->has_fresh_users &= !changed;
  return recompute(context->fn, loop) || changed;
}
