// A condition is known inside an if that tests it, and after a check of it.
#include "analysis/facts.h"

bool precedes(const Node *earlier, const Node *node) {
  return earlier->mark == node->mark && earlier != node && earlier->parent &&
         block_encloses(earlier->parent, node->parent);
}

// Whether an if around `node` leaves a condition only this value.
static bool is_decided(const Node *condition, bool value, const Node *node, int depth) {
  for (int i = 0; depth > 0 && i < condition->users.count; i++) {
    const Node *user = condition->users.at[i];
    if (!user->parent) continue;
    if (user->op == OP_IF && block_encloses(user->blocks[!value], node->parent)) return true;
    if (user->op == OP_NOT && is_decided(user, !value, node, depth - 1)) return true;
    if (user->op == (value ? OP_AND : OP_OR) && is_decided(user, value, node, depth - 1))
      return true;
  }
  return false;
}

// Likewise a check before it, of that condition alone. A check of `s > 0 & k <= n` must not stand
// in for the one that guards `x[k]`, since a pass may move or drop it with the work on `s`.
static bool is_checked(const Node *condition, bool value, const Node *node) {
  for (int i = 0; i < condition->users.count; i++) {
    const Node *user = condition->users.at[i];
    if (user->op == OP_CHECK && value && arg(user, 0) == condition && is_bool(arg(user, 1), true) &&
        precedes(user, node))
      return true;
    if (user->op == OP_NOT && user->parent && is_checked(user, !value, node)) return true;
  }
  return false;
}

static bool is_known(const Node *condition, bool value, const Node *node) {
  enum { MAX_DEPTH = 4 };
  return is_checked(condition, value, node) || is_decided(condition, value, node, MAX_DEPTH);
}

static bool is_double_of(const Node *real, const Node *integer) {
  if (is_const(real))
    return is_const(integer) && real->value.real == (double)integer->value.integer;
  return real->op == OP_TO_REAL && arg(real, 0) == integer;
}

// Whether it is known that `x <= whole`, or on side 1 that `whole <= x`, compared as doubles.
static bool is_known_bound(const Node *x, int side, const Node *whole, const Node *node) {
  for (int i = 0; i < x->users.count; i++) {
    const Node *test = x->users.at[i];
    if ((test->op != OP_LE && test->op != OP_LT) || arg(test, side) != x) continue;
    if (is_double_of(arg(test, !side), whole) && is_known(test, true, node)) return true;
  }
  return false;
}

// Truncation keeps a double within any whole bounds that it has.
Node *fold_known_bound(Func *fn, const Node *node) {
  for (int side = 0; node->op == OP_LE && side < 2; side++) {
    const Node *index = arg(node, side), *bound = arg(node, !side);
    if (index->op == OP_TO_INDEX &&
        (side ? bound->range.high <= INT_MAX : bound->range.low >= INT_NA) &&
        is_known_bound(arg(index, 0), side, bound, node))
      return const_bool(fn, true);
  }
  return NULL;
}

Node *fold_known_division(const Node *node) {
  if ((node->op != OP_MOD && node->op != OP_QUOTIENT) || arg(node, 0)->op != OP_OFFSET) return NULL;
  const Node *offset = arg(node, 0), *rows = arg(offset, 1), *divisor = arg(node, 1);
  for (int i = 0; rows != divisor && i < divisor->users.count; i++) {
    const Node *test = divisor->users.at[i];
    if (test->op == OP_EQ && (arg(test, 0) == rows || arg(test, 1) == rows) &&
        is_checked(test, true, node))
      return arg(offset, node->op == OP_MOD ? 0 : 2);
  }
  return NULL;
}

bool apply_facts(Func *fn, Node *node) {
  bool changed = false;
  for (int i = 0; i < node->args.count && node->op != OP_CARRY; i++) {
    if (arg(node, i)->rep != REP_BOOL || is_const(arg(node, i))) continue;
    for (int value = 0; value < 2; value++) {
      if (is_const(arg(node, i)) || !is_known(arg(node, i), value, node)) continue;
      node->args.at[i] = const_bool(fn, value);
      changed = true;
    }
  }
  return changed;
}
