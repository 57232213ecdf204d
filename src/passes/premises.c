// A set of premises is a tree that shares its parts, so that handing one on costs no copy.
#include "passes/premises.h"

typedef struct Premises {
  Node *fact; // of a leaf
  struct Premises *left, *right;
  int mark;            // the function's last, when the set was made
  const Node *seen_by; // the last access that took its facts
} Premises;

static Premises *new_premises(Func *fn, Premises contents) {
  Premises *set = NEW(fn->arena, Premises, 1);
  *set = contents;
  set->mark = fn->last_mark;
  return set;
}

static Premises *premises_of(const Func *fn, const Node *node) {
  return node->premises && node->premises->mark == fn->last_mark ? node->premises : NULL;
}

static Premises *union_of(Func *fn, Premises *left, Premises *right) {
  if (!left || !right || left == right) return left ? left : right;
  return new_premises(fn, (Premises){.left = left, .right = right});
}

void add_premise(Func *fn, Node *node, Node *fact) {
  if (!fact) return;
  node->premises = union_of(fn, premises_of(fn, node), new_premises(fn, (Premises){.fact = fact}));
}

// An operand that was replaced still holds the premises on which that was done.
static Premises *gather(Func *fn, Premises *set, Nodes operands) {
  for (int i = 0; i < operands.count; i++)
    for (const Node *operand = operands.at[i]; operand; operand = operand->replacement)
      set = union_of(fn, set, premises_of(fn, operand));
  return set;
}

// A fact from inside an earlier loop or if arrives through a result of that, which the access
// cannot overtake.
static bool is_in_scope(const Node *fact, const Node *access) {
  if (fact->op != OP_CHECK) return is_within(access, fact);
  return fact->parent && block_encloses(fact->parent, access->parent);
}

static void add_as_tokens(Func *fn, Node *access, Premises *set) {
  LIST_OF(Premises *) pending = {0};
  PUSH(fn->arena, pending, set);
  while (pending.count) {
    Premises *part = pending.at[--pending.count];
    if (part->seen_by == access) continue;
    part->seen_by = access;
    if (!part->fact) {
      PUSH(fn->arena, pending, part->left);
      PUSH(fn->arena, pending, part->right);
    } else if (is_in_scope(resolve(part->fact), access)) {
      add_token(fn, access, part->fact);
    }
  }
}

// A loop and its carries read their other operands only at the end of an iteration. An array fits
// its length whichever arm both come from.
static Nodes earlier_operands(const Node *node) {
  Nodes operands = node->args;
  if (node->op == OP_LOOP || node->op == OP_CARRY) operands.count = 1;
  if (node->op == OP_PHI && is_array(node->rep)) operands = (Nodes){operands.at + 1, 2, 2};
  return operands;
}

// A double bounds nothing by itself: a subscript that is made from one is checked.
void inherit_premises(Func *fn, Node *node) {
  if (node->rep == REP_REAL && !is_access(node)) {
    node->premises = NULL;
    return;
  }
  Premises *set =
      gather(fn, gather(fn, premises_of(fn, node), earlier_operands(node)), node->tokens);
  if (set && is_access(node)) add_as_tokens(fn, node, set);
  node->premises = is_access(node) ? NULL : set;
}

void pass_on_premises(Func *fn) {
  EACH_NODE_OF (node, fn) inherit_premises(fn, node);
}
