// Computes a loop's temporary vector again after the loop, for the last iteration only.
//
// R leaves every variable of a loop's body behind. If later code may read a vector, each iteration
// would have to store it in the same place, which would keep the loop from being parallel. The
// vector's names would keep it from being a kernel at all.
#include "analysis/recurrence.h"
#include "ir/tokens.h"
#include "passes/pass.h"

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

static bool is_named_within(const Node *check, const Node *owner) {
  for (const Node *node = check; node; node = following(node, owner))
    for (int i = 0; i < node->tokens.count; i++)
      if (token(node, i) == check) return true;
  return false;
}

// The loop has made them all. The copy keeps those that save its accesses from being speculated.
static Nodes needless_checks(Func *fn, const Node *loop) {
  Nodes needless = {0};
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_CHECK &&
        (!is_named_within(node, loop) || depends_on_carries(fn, node, loop)))
      PUSH(fn->arena, needless, node);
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
  Nodes needless = needless_checks(fn, loop);
  int copied = new_mark(fn);
  set_copy(loop, branch, copied);
  set_copy(index_of(loop), build_plus(&b, count, -1), copied);
  EACH_CARRY (each, loop) set_copy(each, arg(each, 0), copied);
  clone_body(&b, loop, copied);
  for (int i = 0; i < needless.count; i++) remove_node(needless.at[i]->copy);
  EACH_NODE_WITHIN (node, branch)
    if (node->op == OP_INVOKE) node->flags |= FLAG_TRIAL;
  return build_phi(fn, branch, copy_of(arg(carry, 1), copied), arg(carry, 0));
}

static bool recompute(const Context *context, Node *loop) {
  if (loop->op != OP_LOOP || !is_counted(loop) || has_host_step(loop)) return false;
  EACH_RESULT (exit, loop) {
    Node *carry = arg(exit, 1);
    if (!is_never_read(carry, carry)) continue;
    if (!is_array(exit->rep) && !is_made_by_host(context->fn, carry)) continue;
    if (!depends_on_index_alone(context->fn, carry)) continue;
    Node *value = last_value(context->fn, carry);
    replace(exit, value);
    replace(carry, arg(carry, 0));
    find_users(context->fn);
  }
  return true;
}

const Pass pass_recompute = {.name = "recompute",
                             .forms = FORM_ARRAYS,
                             .prepare = find_users,
                             .update = recompute,
                             .finish = speculate};
