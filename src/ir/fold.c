// Algebra on single nodes. Every rule holds bit for bit, for NaN and negative zero too.
//
// R's logicals are lowered to choices among the constants 0, 1 and NA. The rules that push an
// operation into such a choice are what turn `if (a < b && c)` back into plain comparisons.
#include "ir/fold.h"

#include <math.h>

#include "ir/affine.h"
#include "ir/evaluate.h"

static Node *fold_constants(Func *fn, const Node *node) {
  Scalar operands[MAX_SCALAR_OPERANDS] = {{0}};
  for (int i = 0; i < node->args.count; i++) {
    if (!is_const(arg(node, i))) return NULL;
    operands[i] = arg(node, i)->value;
  }
  return const_scalar(fn, node->rep, evaluate(node, operands));
}

static bool chooses_constants(const Node *node, int depth) {
  if (is_const(node)) return true;
  return node->op == OP_SELECT && depth > 0 && chooses_constants(arg(node, 1), depth - 1) &&
         chooses_constants(arg(node, 2), depth - 1);
}

// op(select(c, 1, 2), 3)  =>  select(c, op(1, 3), op(2, 3))
static Node *push_into_choice(Builder *b, const Node *node) {
  enum { MAX_DEPTH = 4 };
  if (node->op == OP_SELECT || node->args.count > 2) return NULL;
  int at = is_const(arg(node, 0)) ? node->args.count - 1 : 0;
  Node *choice = arg(node, at), *other = node->args.count == 2 ? arg(node, 1 - at) : NULL;
  if (choice->op != OP_SELECT || (other && !is_const(other))) return NULL;
  bool undoes_conversion =
      (node->op == OP_TO_INDEX || node->op == OP_IS_WHOLE) && is_const(arg(choice, 1));
  if (!chooses_constants(choice, MAX_DEPTH) && !undoes_conversion) return NULL;
  Node *arms[2];
  for (int i = 0; i < 2; i++) {
    Node *operands[3] = {other, other, NULL};
    operands[at] = arg(choice, i + 1);
    arms[i] = build_op(b, node->op, node->which, operands);
  }
  return BUILD(b, OP_SELECT, arg(choice, 0), arms[0], arms[1]);
}

static bool joins_constants(const Node *node, int depth) {
  enum { MAX_CHOICES = 4 };
  if (node->op != OP_PHI || depth == 0) return chooses_constants(node, MAX_CHOICES);
  return joins_constants(arg(node, 1), depth - 1) && joins_constants(arg(node, 2), depth - 1);
}

// The same for the logical that `&&` or `||` gives when its second operand needs an if.
static Node *push_into_arms(Builder *b, const Node *node) {
  enum { MAX_DEPTH = 4 };
  if (node->op != OP_EQ || !is_const(arg(node, 1))) return NULL;
  const Node *phi = arg(node, 0);
  if (phi->op != OP_PHI || phi->rep != REP_INT || !joins_constants(phi, MAX_DEPTH)) return NULL;
  Node *branch = arg(phi, 0), *arms[2];
  for (int i = 0; i < 2; i++) {
    Builder arm = build_in(b, branch->blocks[i]);
    arms[i] = BUILD(&arm, OP_EQ, arg(phi, 1 + i), arg(node, 1));
  }
  return build_phi(b->fn, branch, arms[0], arms[1]);
}

// A sum with one term left is rebuilt as that term plus a constant.
static Node *fold_integer_sum(Builder *b, Node *node) {
  Affine form = affine_of(node);
  if (form.overflowed || form.count > 1) return NULL;
  if (form.count == 0) return const_int(b->fn, form.constant);
  Term term = form.terms[0];
  if (term.factor != 1 || term.atom == node) return NULL;
  if (form.constant == 0) return term.atom;
  if (node->op == OP_ADD && arg(node, 0) == term.atom) return NULL;
  return build_plus(b, term.atom, form.constant);
}

static Node *fold_arithmetic(Builder *b, Node *node) {
  Node *y = arg(node, 1);
  bool scales = node->op == OP_MUL || node->op == OP_DIV;
  if (node->rep == REP_REAL) // x + 0 is not x, for -0
    return scales && is_const(y) && y->value.real == 1 ? arg(node, 0) : NULL;
  return is_int(y, scales ? 1 : 0) ? arg(node, 0) : fold_integer_sum(b, node);
}

static Range range_of_difference(Node *x, Node *y) {
  Affine difference = affine_difference(x, y);
  return range_in_loops(&difference);
}

static Node *fold_extreme(const Node *node) {
  Node *x = arg(node, 0), *y = arg(node, 1);
  if (node->rep != REP_INT) return x == y ? x : NULL;
  Range excess = range_of_difference(x, y);
  if (excess.high > 0 && excess.low < 0) return NULL;
  return (excess.high <= 0) == (node->op == OP_MIN) ? x : y;
}

// The integer that a double was made from, if there is one.
static Node *as_integer(Func *fn, Node *real) {
  if (real->op == OP_TO_REAL) return arg(real, 0);
  double value = real->value.real;
  bool whole = is_const(real) && value == trunc(value) && fabs(value) <= INT_MAX;
  return whole ? const_int(fn, (int64_t)value) : NULL;
}

static bool has_no_sign(const Node *real, int depth) {
  if (is_const(real)) return real->value.real >= 0;
  if (real->op == OP_TO_REAL) return arg(real, 0)->range.low >= 0;
  if (real->op == OP_MATH)
    return real->which == MATH_ABS || real->which == MATH_EXP || real->which == MATH_SQRT;
  if (real->op == OP_MUL && arg(real, 0) == arg(real, 1)) return true;
  return (real->op == OP_ADD || real->op == OP_MUL) && depth > 0 &&
         has_no_sign(arg(real, 0), depth - 1) && has_no_sign(arg(real, 1), depth - 1);
}

bool is_never_negative(const Node *real) {
  enum { MAX_DEPTH = 6 };
  return has_no_sign(real, MAX_DEPTH);
}

// select(c, NA, x), as lowering makes a double of an integer.
static bool marks_na(const Node *real) {
  return real->op == OP_SELECT && is_const(arg(real, 1)) && isnan(arg(real, 1)->value.real);
}

// No comparison holds for NA.
static Node *compare_unless_na(Builder *b, const Node *node) {
  for (int side = 0; side < 2; side++) {
    Node *operands[] = {arg(node, 0), arg(node, 1), NULL}, *choice = operands[side];
    if (!marks_na(choice) || arg(choice, 2)->op != OP_TO_REAL) continue;
    operands[side] = arg(choice, 2);
    return BUILD(b, OP_AND, BUILD(b, OP_NOT, arg(choice, 0)), build_op(b, node->op, 0, operands));
  }
  return NULL;
}

static Node *fold_comparison(Builder *b, const Node *node) {
  Node *x = arg(node, 0), *y = arg(node, 1);
  if (x->rep == REP_REAL) {
    if (node->op == OP_LT && is_const(y) && y->value.real <= 0 && is_never_negative(x))
      return const_bool(b->fn, false);
    Node *i = as_integer(b->fn, x), *j = as_integer(b->fn, y);
    return i && j ? BUILD(b, node->op, i, j) : compare_unless_na(b, node);
  }
  Range excess = range_of_difference(x, y);
  if (excess.low > 0) return const_bool(b->fn, false);
  if (excess.high < 0) return const_bool(b->fn, node->op != OP_EQ);
  if (node->op == OP_LT) return excess.low == 0 ? const_bool(b->fn, false) : NULL;
  if (excess.high == 0 && (node->op == OP_LE || excess.low == 0)) return const_bool(b->fn, true);
  return NULL;
}

static bool is_finite(const Node *real) {
  return real->op == OP_TO_REAL || (is_const(real) && isfinite(real->value.real));
}

static bool is_never_nan(const Node *real) {
  if (real->op == OP_ADD || real->op == OP_SUB)
    return is_finite(arg(real, 0)) && is_finite(arg(real, 1));
  return real->op == OP_TO_REAL || (is_const(real) && !isnan(real->value.real));
}

static Node *fold_unordered(Builder *b, const Node *node) {
  Node *x = arg(node, 0), *y = arg(node, 1);
  if (is_never_nan(x) && is_never_nan(y)) return const_bool(b->fn, false);
  if (is_never_nan(x)) return BUILD(b, OP_UNORDERED, y, y);
  if (is_never_nan(y)) return BUILD(b, OP_UNORDERED, x, x);
  return x == y && marks_na(x) && is_never_nan(arg(x, 2)) ? arg(x, 0) : NULL;
}

static bool are_opposite(const Node *x, const Node *y) {
  return (x->op == OP_NOT && arg(x, 0) == y) || (y->op == OP_NOT && arg(y, 0) == x);
}

static Node *fold_connective(Func *fn, const Node *node) {
  Node *x = arg(node, 0), *y = arg(node, 1);
  bool deciding = node->op == OP_OR;
  if (is_bool(y, deciding) || are_opposite(x, y)) return const_bool(fn, deciding);
  if (y->op == node->op && (arg(y, 0) == x || arg(y, 1) == x)) return y;
  return is_bool(y, !deciding) || x == y ? x : NULL;
}

static Node *fold_select(Builder *b, const Node *node) {
  Node *test = arg(node, 0), *yes = arg(node, 1), *no = arg(node, 2);
  if (is_const(test)) return test->value.integer ? yes : no;
  if (yes == no) return yes;
  if (test->op == OP_NOT) return BUILD(b, OP_SELECT, arg(test, 0), no, yes);
  if (yes->op == OP_SELECT && arg(yes, 0) == test)
    return BUILD(b, OP_SELECT, test, arg(yes, 1), no);
  if (no->op == OP_SELECT && arg(no, 0) == test) return BUILD(b, OP_SELECT, test, yes, arg(no, 2));
  if (test->op == OP_EQ && node->rep == REP_INT && arg(test, 0) == no && arg(test, 1) == yes)
    return no;
  if (node->rep != REP_BOOL) return NULL;
  if (is_bool(yes, true)) return BUILD(b, OP_OR, test, no);
  if (is_bool(no, false)) return BUILD(b, OP_AND, test, yes);
  if (is_bool(yes, false)) return BUILD(b, OP_AND, BUILD(b, OP_NOT, test), no);
  return is_bool(no, true) ? BUILD(b, OP_OR, BUILD(b, OP_NOT, test), yes) : NULL;
}

static Node *fold_conversion(Builder *b, const Node *node) {
  if (arg(node, 0)->op != OP_TO_REAL) return NULL;
  Node *integer = arg(arg(node, 0), 0);
  if (node->op == OP_TO_INDEX) return integer;
  return BUILD(b, OP_AND, BUILD(b, OP_LT, const_int(b->fn, INT_NA), integer),
               BUILD(b, OP_LE, integer, const_int(b->fn, INT_MAX)));
}

// For i below n, (i + n * j) %% n is i, and %/% gives j.
static Node *fold_division(Func *fn, const Node *node) {
  Node *offset = arg(node, 0);
  if (node->rep == REP_INT && offset->range.low >= 0 &&
      range_of_difference(offset, arg(node, 1)).high < 0)
    return node->op == OP_MOD ? offset : const_int(fn, 0);
  if (offset->op != OP_OFFSET || !are_equal_integers(arg(offset, 1), arg(node, 1))) return NULL;
  return arg(offset, node->op == OP_MOD ? 0 : 2);
}

static Node *fold_scalar(Builder *b, Node *node) {
  switch (node->op) {
  case OP_ADD:
  case OP_SUB:
  case OP_MUL:
  case OP_DIV: return fold_arithmetic(b, node);
  case OP_MOD:
  case OP_QUOTIENT: return fold_division(b->fn, node);
  case OP_MIN:
  case OP_MAX: return fold_extreme(node);
  case OP_EQ:
  case OP_LT:
  case OP_LE: return fold_comparison(b, node);
  case OP_UNORDERED: return fold_unordered(b, node);
  case OP_AND:
  case OP_OR: return fold_connective(b->fn, node);
  case OP_NOT: return arg(node, 0)->op == OP_NOT ? arg(arg(node, 0), 0) : NULL;
  case OP_SELECT: return fold_select(b, node);
  case OP_TO_INDEX:
  case OP_IS_WHOLE: return fold_conversion(b, node);
  default: return NULL;
  }
}

// An if that only chooses between values from outside it is a select.
static Node *fold_phi(Func *fn, const Node *phi) {
  Node *branch = arg(phi, 0), *yes = arg(phi, 1), *no = arg(phi, 2);
  if (yes == no) return yes;
  if (phi->rep == REP_R || is_array(phi->rep) || is_within(yes, branch) || is_within(no, branch))
    return NULL;
  Builder b = build_before(fn, branch);
  return BUILD(&b, OP_SELECT, arg(branch, 0), yes, no);
}

// A carry that each iteration sets to the same value ends as that, if the loop runs at all.
static Node *fold_exit(Func *fn, const Node *exit) {
  Node *loop = arg(exit, 0), *carry = arg(exit, 1);
  if (carry->op != OP_CARRY || owner_of(carry) != loop) return carry;
  if (exit->rep == REP_R || is_array(exit->rep) || is_within(arg(carry, 1), loop)) return NULL;
  Builder b = build_before(fn, loop);
  Node *ran = BUILD(&b, OP_LT, const_int(fn, 0), arg(loop, 0));
  return BUILD(&b, OP_SELECT, ran, arg(carry, 1), arg(carry, 0));
}

// Whether every path gives the carry's own value or its first, as for a length that never changes.
static bool is_unchanged(const Node *value, const Node *carry, int depth) {
  if (value == carry || value == arg(carry, 0)) return true;
  return depth > 0 && carry->rep == REP_INT && (value->op == OP_PHI || value->op == OP_SELECT) &&
         is_unchanged(arg(value, 1), carry, depth - 1) &&
         is_unchanged(arg(value, 2), carry, depth - 1);
}

Node *fold(Func *fn, Node *node) {
  enum { MOST_JOINS = 4 };
  if (node->op == OP_PHI) return fold_phi(fn, node);
  if (node->op == OP_EXIT) return fold_exit(fn, node);
  if (node->op == OP_CARRY)
    return is_unchanged(arg(node, 1), node, MOST_JOINS) ? arg(node, 0) : NULL;
  if (!is_scalar_op(node->op)) return NULL;
  if (node->rep == REP_INT && node->range.low == node->range.high)
    return const_int(fn, node->range.low);
  if (has(node, COMMUTES) && is_const(arg(node, 0))) {
    Node *constant = arg(node, 0);
    node->args.at[0] = arg(node, 1);
    node->args.at[1] = constant;
  }
  Builder b = build_before(fn, node);
  Node *simpler = fold_constants(fn, node);
  if (!simpler) simpler = fold_scalar(&b, node);
  if (!simpler) simpler = push_into_choice(&b, node);
  return simpler ? simpler : push_into_arms(&b, node);
}
