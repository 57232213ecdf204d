// Frees a loop of a variable that an inner loop always sets before anything reads it.
//
//   for i: { for k: v = f(i, k); y[i] = v }
//
// `v` is left from the iteration before only if the inner loop never runs. It is guessed to run.
#include "passes/pass.h"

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

static bool drop_first_values(const Context *context, Node *loop) {
  Func *fn = context->fn;
  if (loop->op != OP_LOOP || !context->loop) return false;
  refresh_users(fn);
  Node *branch = first_test_of(loop);
  Builder b = build_before(fn, loop);
  bool changed = false;
  EACH_CARRY (carry, loop) {
    if (carry->rep == REP_R || !hands_on_temporary(carry, branch)) continue;
    if (!changed && !guess_entered(fn, loop, branch)) return false;
    carry->args.at[0] = is_array(carry->rep) ? build_allocate(&b, carry->rep, const_int(fn, 0))
                                             : const_scalar(fn, carry->rep, (Scalar){0});
    changed = true;
  }
  return changed;
}

const Pass pass_temporaries = {
    .name = "temporaries", .forms = FORM_ARRAYS, .update = drop_first_values};
