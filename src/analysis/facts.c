// A condition is known inside an if that tests it, and after a check of it.
#include "analysis/facts.h"

bool precedes(const Node *earlier, const Node *node) {
  return earlier->mark == node->mark && earlier != node && earlier->parent &&
         block_encloses(earlier->parent, node->parent);
}

static bool holds_in(const Node *when, const Block *block) {
  if (when->op == OP_AND) return holds_in(arg(when, 0), block) && holds_in(arg(when, 1), block);
  if (when->op != OP_LT || !is_int(arg(when, 0), 0)) return is_bool(when, true);
  for (const Node *owner = block->owner; owner; owner = owner_of(owner))
    if (owner->op == OP_LOOP && arg(owner, 0) == arg(when, 1)) return true;
  return false;
}

bool applies_in(const Node *check, const Block *block) { return holds_in(arg(check, 1), block); }

// The if around `node` that leaves a condition only this value.
static Node *deciding_if(const Node *condition, bool value, const Node *node, int depth) {
  Node *fact = NULL;
  for (int i = 0; !fact && depth > 0 && i < condition->users.count; i++) {
    Node *user = condition->users.at[i];
    if (!user->parent) continue;
    if (user->op == OP_IF && block_encloses(user->blocks[!value], node->parent)) return user;
    if (user->op == OP_NOT) fact = deciding_if(user, !value, node, depth - 1);
    if (user->op == (value ? OP_AND : OP_OR)) fact = deciding_if(user, value, node, depth - 1);
  }
  return fact;
}

// The check before `node` of that condition alone. If a check of `s > 0 & k <= n` stood in for the
// one that guards `x[k]`, the read would have to wait for the work on `s`.
static Node *deciding_check(const Node *condition, bool value, const Node *node) {
  Node *fact = NULL;
  for (int i = 0; !fact && i < condition->users.count; i++) {
    Node *user = condition->users.at[i];
    if (user->op == OP_CHECK && value && arg(user, 0) == condition && precedes(user, node) &&
        applies_in(user, node->parent))
      return user;
    if (user->op == OP_NOT && user->parent) fact = deciding_check(user, !value, node);
  }
  return fact;
}

Node *fact_for(const Node *condition, bool value, const Node *node) {
  enum { MAX_DEPTH = 4 };
  Node *branch = deciding_if(condition, value, node, MAX_DEPTH);
  return branch ? branch : deciding_check(condition, value, node);
}

static bool is_made_of(const Node *whole, const Node *part, int depth) {
  for (int i = 0; depth > 0 && is_scalar_op(whole->op) && i < whole->args.count; i++)
    if (arg(whole, i) == part || is_made_of(arg(whole, i), part, depth - 1)) return true;
  return false;
}

// Of two equal integers, the one to keep: a constant, the one that varies less, or else the one
// that has been used more so far. Folding would take an operand out of the other again, for ever.
static bool is_preferred(const Node *a, const Node *b) {
  enum { FOLDED_DEPTH = 4 };
  if (is_const(a) || is_const(b)) return is_const(a);
  if (is_made_of(a, b, FOLDED_DEPTH)) return false;
  if (is_made_of(b, a, FOLDED_DEPTH)) return true;
  if (a->parent != b->parent) return block_encloses(a->parent, b->parent);
  return a->users.count >= b->users.count;
}

static bool equates_integers(const Node *check) {
  return check->op == OP_CHECK && arg(check, 0)->op == OP_EQ &&
         arg(arg(check, 0), 0)->rep == REP_INT;
}

void note_value(Node *node) {
  if (!equates_integers(node)) return;
  const Node *test = arg(node, 0);
  const int kept = !is_preferred(arg(test, 0), arg(test, 1));
  if (arg(test, kept)->copy == node) arg(test, kept)->copy = NULL;
  if (!is_const(arg(test, !kept))) arg(test, !kept)->copy = node;
}

Node *fact_for_value(const Node *integer, const Node *node) {
  Node *check = integer->rep == REP_INT ? integer->copy : NULL;
  if (!check || !equates_integers(check)) return NULL;
  bool is_about_it = (arg(arg(check, 0), 0) == integer) != (arg(arg(check, 0), 1) == integer);
  return is_about_it && precedes(check, node) && applies_in(check, node->parent) ? check : NULL;
}

static bool is_double_of(const Node *real, const Node *integer) {
  if (is_const(real))
    return is_const(integer) && real->value.real == (double)integer->value.integer;
  return real->op == OP_TO_REAL && arg(real, 0) == integer;
}

// For `x <= whole`, or on side 1 for `whole <= x`, compared as doubles.
static Node *fact_for_real_bound(const Node *x, int side, const Node *whole, const Node *node) {
  Node *fact = NULL;
  for (int i = 0; !fact && i < x->users.count; i++) {
    const Node *test = x->users.at[i];
    if ((test->op == OP_LE || test->op == OP_LT) && arg(test, side) == x &&
        is_double_of(arg(test, !side), whole))
      fact = fact_for(test, true, node);
  }
  return fact;
}

// Truncation keeps a double within any whole bounds that it has.
Node *fact_for_bound(const Node *comparison) {
  Node *fact = NULL;
  for (int side = 0; !fact && comparison->op == OP_LE && side < 2; side++) {
    const Node *index = arg(comparison, side), *bound = arg(comparison, !side);
    if (index->op == OP_TO_INDEX &&
        (side ? bound->range.high <= INT_MAX : bound->range.low >= INT_NA))
      fact = fact_for_real_bound(arg(index, 0), side, bound, comparison);
  }
  return fact;
}

Node *fact_for_divisor(const Node *division) {
  if ((division->op != OP_MOD && division->op != OP_QUOTIENT) || arg(division, 0)->op != OP_OFFSET)
    return NULL;
  const Node *rows = arg(arg(division, 0), 1), *divisor = arg(division, 1);
  Node *fact = NULL;
  for (int i = 0; !fact && rows != divisor && i < divisor->users.count; i++) {
    const Node *test = divisor->users.at[i];
    if (test->op == OP_EQ && (arg(test, 0) == rows || arg(test, 1) == rows))
      fact = deciding_check(test, true, division);
  }
  return fact;
}
