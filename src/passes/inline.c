// Puts a function's body in place of its invocations, where the copies are few or small.
//
// That lets invariants leave loops and checks merge. A function that still holds an array once its
// own loops are fused is always inlined, as only a kernel has memory to give it.
#include "ir/functions.h"
#include "ir/tokens.h"
#include "passes/pass.h"

static bool must_be_inlined(const Node *function) {
  EACH_NODE_WITHIN (node, function)
    if (is_array(node->rep) || has(node, HOST) || node->flags & FLAG_UNSUPPORTED) return true;
  return false;
}

// A long loop might become a kernel or have lanes, which it cannot within a function.
static bool has_long_loop(const Node *function) {
  EACH_NODE_WITHIN (node, function)
    if (node->op == OP_LOOP && node->flags & FLAG_WRITTEN && is_counted(node) && can_be_long(node))
      return true;
  return false;
}

static bool is_worth_inlining(const Func *fn, const Node *function, int invocations) {
  enum { AS_SMALL_AS_A_CALL = 20, MOST_REPEATED = 300, FOR_LONG_LOOPS = 3000 };
  int64_t size = 0;
  EACH_NODE_WITHIN (node, function) size++;
  const int most_repeated = has_long_loop(function) ? FOR_LONG_LOOPS : MOST_REPEATED;
  return size <= block_size(fn, AS_SMALL_AS_A_CALL, 3) ||
         (invocations - 1) * size < block_size(fn, most_repeated, 0);
}

// The vocabulary's code has the origin of the call that it was first read for.
static void adopt(Func *fn, Node *copy, const Node *invoke) {
  if (copy->origin == callee_of(invoke)->origin) copy->origin = invoke->origin;
  if (is_access(copy)) name_owners(fn, copy);
  for (int i = 0; i < 2 && copy->blocks[i]; i++)
    EACH_NODE (inner, copy->blocks[i]) adopt(fn, inner, invoke);
}

static void inline_body(Func *fn, Node *invoke) {
  const Node *function = callee_of(invoke), *before = invoke->prev;
  const int copied = new_mark(fn);
  Builder b = build_before(fn, invoke);
  int operand = 1;
  EACH_NODE (node, function->blocks[0]) {
    if (node->op == OP_PARAMETER)
      set_copy(node, arg(invoke, operand++), copied);
    else
      clone_node(&b, node, copied);
  }
  for (Node *copy = before ? before->next : invoke->parent->first; copy != invoke;
       copy = copy->next)
    adopt(fn, copy, invoke);
  replace(invoke, copy_of(result_of(function), copied));
}

// The whole region is left to R.
static void give_up(Func *fn, Node *invoke) {
  Builder top = {fn, &fn->body, fn->body.first, invoke->origin, invoke->site};
  const char *cause = arena_format(fn->arena, "`%s()` is too large, with all that it calls",
                                   callee_of(invoke)->name);
  build_check(&top, const_bool(fn, false), cause)->flags = FLAG_UNSUPPORTED;
  replace(invoke, const_scalar(fn, invoke->rep, (Scalar){0}));
}

// Callees come first, so each is judged with all that has been inlined into it.
static void inline_functions(Func *fn) {
  remove_unused_functions(fn);
  find_users(fn);
  const Nodes functions = list_functions(fn);
  const int most_nodes = fn->node_count + MAX_NODES;
  for (int i = 0; i < functions.count; i++) {
    const Node *function = functions.at[i];
    const Nodes invocations = function->users;
    if (!must_be_inlined(function) && !is_worth_inlining(fn, function, invocations.count)) continue;
    for (int k = 0; k < invocations.count; k++)
      (fn->node_count < most_nodes ? inline_body : give_up)(fn, invocations.at[k]);
  }
  remove_unused_functions(fn);
  summarise_functions(fn);
}

const Pass pass_inline = {.name = "inline", .forms = FORM_ARRAYS, .prepare = inline_functions};
