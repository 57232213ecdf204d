// Type inference to a fixed point.
//
// Types start at "unreached" and only widen, and the lattice is finite, so each loop is walked
// until its carries settle: `s <- 0L; for (v in x) s <- s + v` takes two rounds when x is double.
// The arm of an if is reached only once its condition may select it, which is how the vocabulary
// branches on types at no cost. A refusal holds for one round only, since a variable that has no
// value in the first may have one in the second.
#include "infer/infer.h"

#include "infer/instances.h"
#include "infer/rules.h"
#include "ir/build.h"
#include "ir/recursion.h"

typedef struct {
  Func *fn;
  Map *instances;
  bool prunes; // on the last walk, when nothing changes any more
} Inference;

typedef struct {
  bool runs_on;        // some path gets to the end
  const Node *blocker; // what is unsupported on the normal course
} Outcome;

static Outcome infer_block(const Inference *in, Block *block);

static bool widen(const Inference *in, Node *node, Type type) {
  // The columns of a data frame that has gained some, when they are taken as a list.
  const bool has_grown = !is_join(node) && has_more_fields(type, *node->type);
  Type wider = has_grown ? type : type_join(in->fn->arena, *node->type, type);
  bool changed = !type_equal(wider, *node->type);
  *node->type = wider;
  return changed;
}

static Node *nothing(const Inference *in) { return const_r(in->fn, type_of(0, 0)); }

static void prune_from(const Inference *in, Node *node) {
  for (Node *next; in->prunes && node; node = next) {
    next = node->next;
    replace(node, nothing(in));
  }
}

// On the last walk, a trap takes the place of all that follows in the block.
static Outcome refused(const Inference *in, Builder b, Typing typing) {
  if (!in->prunes) return (Outcome){false, NULL};
  Node *trap = build_bare(&b, typing.is_error ? OP_R_STOP : OP_R_UNSUPPORTED, REP_R);
  trap->text = typing.refusal;
  trap->site = b.site;
  if (b.before && b.before->op == OP_R_VARIABLE) trap->name = b.before->name;
  prune_from(in, b.before);
  // A variable without a value may be a promise, which the runtime then forces.
  bool ends_region = !typing.is_error || (!b.block->owner && !trap->name);
  return (Outcome){false, ends_region ? trap : NULL};
}

static const Typing bad_condition = {.refusal = "a condition is not logical or numeric"};

static bool may_select(Type condition, int arm) {
  return !condition.constant || condition.may_be_na || (condition.value == 0) == arm;
}

static Outcome infer_if(const Inference *in, Node *branch) {
  Type condition = *arg(branch, 0)->type;
  if (!is_only(condition.kinds, KINDS_VECTOR))
    return refused(in, build_before(in->fn, branch), bad_condition);
  Outcome arms[2] = {{0}};
  for (int arm = 0; arm < 2; arm++) {
    if (may_select(condition, arm))
      arms[arm] = infer_block(in, branch->blocks[arm]);
    else
      prune_from(in, branch->blocks[arm]->first);
    EACH_RESULT (phi, branch) {
      if (arms[arm].runs_on)
        widen(in, phi, *arg(phi, 1 + arm)->type);
      else if (in->prunes)
        phi->args.at[1 + arm] = nothing(in);
    }
  }
  // An arm is the normal course if it is marked so, or if the other cannot be.
  Outcome outcome = {arms[0].runs_on || arms[1].runs_on, NULL};
  if (branch->flags & FLAG_LIKELY || !may_select(condition, 1))
    outcome.blocker = arms[0].blocker;
  else if (!outcome.runs_on || !may_select(condition, 0))
    outcome.blocker = arms[1].blocker ? arms[1].blocker : arms[0].blocker;
  return outcome;
}

static Outcome infer_body(const Inference *in, Node *loop) {
  Outcome body = infer_block(in, loop->blocks[0]);
  if (body.runs_on && !is_only(arg(loop, 1)->type->kinds, KINDS_VECTOR))
    body = refused(in, (Builder){in->fn, loop->blocks[0], NULL, loop->origin, 0}, bad_condition);
  if (!body.runs_on && in->prunes) {
    loop->args.at[1] = const_r(in->fn, type_constant(KIND_LOGICAL, true));
    EACH_CARRY (carry, loop) carry->args.at[1] = carry;
  }
  return body;
}

static Outcome infer_loop(const Inference *in, Node *loop) {
  widen(in, index_of(loop), type_of(KIND_INTEGER, SHAPE_SCALAR));
  EACH_CARRY (carry, loop) widen(in, carry, *arg(carry, 0)->type);
  Outcome body;
  bool changed;
  do {
    body = infer_body(in, loop);
    changed = false;
    EACH_CARRY (carry, loop) changed |= body.runs_on && widen(in, carry, *arg(carry, 1)->type);
  } while (changed);
  EACH_RESULT (exit, loop) widen(in, exit, *arg(exit, 1)->type);
  return (Outcome){true, body.blocker};
}

static Outcome infer_and_prune(Func *fn, Map *instances, Block *block) {
  infer_block(&(Inference){fn, instances, false}, block);
  return infer_block(&(Inference){fn, instances, true}, block);
}

// The caller's types go on to settle even if the instance is a misfit, so that all are found.
static Outcome infer_invocation(const Inference *in, Node *invoke) {
  Node *instance = find_instance(in->instances, invoke);
  if (!instance) {
    instance = new_instance(in->fn, in->instances, invoke);
    if (!infer_and_prune(in->fn, in->instances, instance->blocks[0]).runs_on)
      instance->args.at[0] = nothing(in);
  }
  widen(in, invoke, *result_of(instance)->type);
  if (in->prunes) invoke->args.at[0] = instance;
  return (Outcome){true, NULL};
}

// The results have no types until some path has been found to return.
static Outcome infer_call(const Inference *in, const Node *call) {
  const Node *recursion = callee_of(call);
  for (int i = 1; i < call->args.count; i++)
    widen(in, formal_at(recursion, i - 1), *arg(call, i)->type);
  EACH_RESULT (result, call) widen(in, result, *outer_result(result)->type);
  return (Outcome){!is_unreached(*result_at(call, RESULT_VISIBLE)->type), NULL};
}

// Calls at any depth widen the formals, so a round is judged by comparing with the one before.
static bool has_widened(const Node *recursion, Type *formals) {
  bool changed = false;
  for (int i = 0; i + 1 < outer_call(recursion)->args.count; i++) {
    changed |= !type_equal(formals[i], *formal_at(recursion, i)->type);
    formals[i] = *formal_at(recursion, i)->type;
  }
  return changed;
}

static const Node *first_gap(const Node *recursion) {
  EACH_NODE_WITHIN (node, recursion)
    if (node->op == OP_R_UNSUPPORTED) return node;
  return NULL;
}

// A gap in a recursion that never returns, or never recurses, is sure to be met.
static Outcome infer_recursion(const Inference *in, Node *recursion) {
  const Node *call = outer_call(recursion);
  Type *formals = NEW(in->fn->arena, Type, call->args.count);
  infer_call(in, call);
  has_widened(recursion, formals);
  Outcome body;
  bool changed;
  do {
    body = infer_block(in, recursion->blocks[0]);
    changed = has_widened(recursion, formals);
    for (int i = 0; i < recursion->args.count && body.runs_on; i++)
      changed |= widen(in, result_at(call, i), *arg(recursion, i)->type);
  } while (changed);
  if (!in->prunes) return (Outcome){true, NULL};
  for (int i = 0; i < recursion->args.count && !body.runs_on; i++)
    recursion->args.at[i] = nothing(in);
  const bool works = body.runs_on && contains_op(recursion, OP_RECURSE);
  return (Outcome){true, body.blocker || works ? body.blocker : first_gap(recursion)};
}

bool takes_vector(const Node *node) {
  for (int i = 0; i < node->args.count; i++)
    if (!is_scalar(*arg(node, i)->type)) return true;
  return false;
}

// Everywhere else a length is taken to fit an R integer.
static bool suits_long_vectors(const Node *node) {
  if (node->op == OP_IF) return arg(node, 0)->type->constant;
  if (!is_r_op(node->op)) return node->op != OP_LOOP && node->op != OP_RECURSION;
  bool ignores_length = node->op == OP_R_VARIABLE || node->op == OP_R_IS ||
                        node->op == OP_R_IS_SCALAR || node->op == OP_R_RESHAPE ||
                        node->op == OP_R_LIKE || node->op == OP_R_LIST;
  return has(node, VECTORISED) || ignores_length || !takes_vector(node);
}

// Nothing can be typed after a call into R that has never been made, so its path ends there.
static bool awaits_result(Outcome outcome) {
  return outcome.blocker && outcome.blocker->op == OP_R_EVALUATE;
}

// The call itself always traps. So if the trap after a loop is reached, the loop did not make it.
static Outcome end_at_call(const Inference *in, Node *last, const Node *call) {
  Builder b = build_after(in->fn, last);
  if (in->prunes && last != call) {
    Node *trap = build_bare(&b, OP_R_STOP, REP_R);
    trap->text = "a call has not been made yet";
    trap->site = call->site;
    trap->which = GUESS_CALLED;
  }
  prune_from(in, b.before);
  return (Outcome){false, trusts(in->fn, call->site, GUESS_CALLED) ? call : NULL};
}

// A call that only leads up to a trap, as paste() does to stop(), would keep its loop on the host.
static Outcome infer_call_into_r(const Inference *in, Node *call) {
  for (const Node *later = call->next; later; later = later->next)
    if (later->op == OP_R_UNSUPPORTED || (later->op == OP_R_STOP && !later->name))
      return refused(in, build_before(in->fn, call),
                     (Typing){.refusal = later->text, .is_error = later->op == OP_R_STOP});
  const Typing typing = apply_rule(in->fn, call);
  if (typing.refusal) return refused(in, build_before(in->fn, call), typing);
  widen(in, call, typing.type);
  return (Outcome){true, is_unreached(typing.type) ? call : NULL};
}

static Outcome infer_node(const Inference *in, Node *node) {
  static const Typing too_long = {
      .refusal = "only arithmetic and summaries are compiled for long vectors"};
  if (in->fn->has_long_vectors && !suits_long_vectors(node))
    return refused(in, build_before(in->fn, node), too_long);
  if (node->op == OP_IF) return infer_if(in, node);
  if (node->op == OP_LOOP) return infer_loop(in, node);
  if (node->op == OP_INVOKE) return infer_invocation(in, node);
  if (node->op == OP_RECURSION) return infer_recursion(in, node);
  if (node->op == OP_RECURSE) return infer_call(in, node);
  if (node->op == OP_R_EVALUATE) return infer_call_into_r(in, node);
  if (!is_r_op(node->op) && node->op != OP_OUTPUT) return (Outcome){true, NULL};
  Outcome outcome = node->blocks[0] ? infer_block(in, node->blocks[0]) : (Outcome){true, NULL};
  Typing typing = apply_rule(in->fn, node);
  if (typing.refusal && apply_method(in->fn, node, &typing)) return outcome;
  if (typing.refusal) return refused(in, build_before(in->fn, node), typing);
  if (node->type) widen(in, node, typing.type);
  return outcome;
}

static Outcome infer_block(const Inference *in, Block *block) {
  Outcome outcome = {true, NULL};
  for (Node *node = block->first; node && outcome.runs_on;) {
    const Node *prev = node->prev;
    Outcome last = infer_node(in, node);
    if (last.runs_on && awaits_result(last))
      last = end_at_call(in, node, last.blocker);
    else if (!last.runs_on && node->parent)
      prune_from(in, after_results(node));
    outcome = (Outcome){last.runs_on, outcome.blocker ? outcome.blocker : last.blocker};
    // A method that took the node's place is walked next.
    node = node->parent ? node->next : prev ? prev->next : block->first;
  }
  return outcome;
}

Node *settle_by_rule(Func *fn, const Node *node) {
  bool is_checked = node->op == OP_R_ASSUME || node->op == OP_R_EXPECT; // whatever its type
  if (is_checked && !arg(node, 0)->type->constant) return NULL;
  Typing typing = apply_rule(fn, node);
  bool is_settled =
      !typing.refusal && typing.type.constant && is_only(typing.type.kinds, KINDS_NUMERIC);
  return is_settled ? const_r(fn, typing.type) : NULL;
}

int lowered_size(const Node *node) {
  enum { NODES_OF_LOOP = 20 };
  return (has(node, VECTORISED) || is_subscripting(node)) && takes_vector(node) ? NODES_OF_LOOP : 1;
}

// The operation at which the code would grow too large once lowered, or NULL.
static const Node *find_excess(Func *fn) {
  int size = 0;
  EACH_NODE_OF (node, fn) {
    size += lowered_size(node);
    if (size <= MAX_NODES) continue;
    node->text = TOO_LARGE;
    return node;
  }
  return NULL;
}

const Node *infer_types(Func *fn) {
  const Outcome outcome = infer_and_prune(fn, &(Map){0}, &fn->body);
  remove_unused_functions(fn);
  return outcome.blocker && !awaits_result(outcome) ? outcome.blocker : find_excess(fn);
}
