// Ranges and affine forms of integers.
#include "ir/affine.h"

#include <math.h>
#include <stdlib.h>

// A bound that reaches UNBOUNDED stands for infinity, and stays there.
static int64_t saturate(double bound, int64_t exact) {
  if (fabs(bound) < (double)UNBOUNDED / 4) return exact;
  return bound < 0 ? -UNBOUNDED : UNBOUNDED;
}

static int64_t bound_sum(int64_t a, int64_t b) {
  return saturate((double)a + (double)b, (int64_t)((uint64_t)a + (uint64_t)b));
}

static int64_t bound_product(int64_t a, int64_t b) {
  return saturate((double)a * (double)b, (int64_t)((uint64_t)a * (uint64_t)b));
}

static Range range_sum(Range a, Range b) {
  return (Range){bound_sum(a.low, b.low), bound_sum(a.high, b.high)};
}

static Range range_union(Range a, Range b) {
  return (Range){least(a.low, b.low), most(a.high, b.high)};
}

static Range range_scaled(Range a, int64_t factor) {
  int64_t low = bound_product(a.low, factor), high = bound_product(a.high, factor);
  return (Range){least(low, high), most(low, high)};
}

static Range range_product(Range a, Range b) {
  return range_union(range_scaled(a, b.low), range_scaled(a, b.high));
}

static Range range_quotient(Range a, Range b) {
  if (a.low >= 0 && b.low >= 0) return (Range){0, a.high};
  int64_t size = most(llabs(a.low), llabs(a.high));
  return (Range){-size, size};
}

Range find_range(const Node *node) {
  Range of[3] = {{0, 0}};
  for (int i = 0; i < node->args.count && i < 3; i++) of[i] = arg(node, i)->range;
  switch (node->op) {
  case OP_ADD: return range_sum(of[0], of[1]);
  case OP_SUB: return range_sum(of[0], range_scaled(of[1], -1));
  case OP_MUL: return range_product(of[0], of[1]);
  case OP_OFFSET: return range_sum(of[0], range_product(of[1], of[2]));
  case OP_MIN: return (Range){least(of[0].low, of[1].low), least(of[0].high, of[1].high)};
  case OP_MAX: return (Range){most(of[0].low, of[1].low), most(of[0].high, of[1].high)};
  case OP_QUOTIENT: return range_quotient(of[0], of[1]);
  case OP_MOD: return (Range){least(of[1].low + 1, 0), most(of[1].high - 1, 0)};
  case OP_ASSUME: return (Range){-of[1].high, of[1].high - 1};
  case OP_RANDOM:
  case OP_HEADROOM: return (Range){0, MAX_HEADROOM};
  case OP_RANDOM_KEY: return (Range){-UNBOUNDED, UNBOUNDED};
  case OP_BY_DEVICE: return range_union(of[0], of[1]);
  case OP_PHI:
  case OP_SELECT: return range_union(of[1], of[2]);
  case OP_INDEX: return (Range){0, most(arg(arg(node, 0), 0)->range.high - 1, 0)};
  case OP_PART:
    return node->which == PART_DATA
               ? node->range
               : (Range){-(node->which == PART_EXTRAS),
                         node->flags & FLAG_LONG ? MAX_LONG_LENGTH : MAX_LENGTH};
  default: return node->range;
  }
}

static void add_term(Affine *sum, Node *atom, int64_t factor) {
  int at = 0;
  while (at < sum->count && sum->terms[at].atom != atom) at++;
  if (at == MAX_TERMS || llabs(factor) > INT_MAX) {
    sum->overflowed = true;
    return;
  }
  if (at == sum->count) sum->terms[sum->count++] = (Term){atom, 0};
  sum->terms[at].factor += factor;
  if (sum->terms[at].factor == 0) sum->terms[at] = sum->terms[--sum->count];
}

static void add_constant(Affine *sum, int64_t value, int64_t factor) {
  sum->constant = bound_sum(sum->constant, bound_product(value, factor));
  if (llabs(sum->constant) == UNBOUNDED) sum->overflowed = true;
}

// Shared operands could make the walk exponential, so it stops at a depth no subscript reaches.
static void add_node(Affine *sum, Node *node, int64_t factor, int depth) {
  enum { MAX_DEPTH = 10 };
  bool opens = depth < MAX_DEPTH;
  if (is_const(node)) {
    add_constant(sum, node->value.integer, factor);
  } else if (opens && (node->op == OP_ADD || node->op == OP_SUB)) {
    add_node(sum, arg(node, 0), factor, depth + 1);
    add_node(sum, arg(node, 1), node->op == OP_ADD ? factor : -factor, depth + 1);
  } else if (opens && node->op == OP_MUL && is_const(arg(node, 1))) {
    add_node(sum, arg(node, 0), bound_product(factor, arg(node, 1)->value.integer), depth + 1);
  } else {
    add_term(sum, node, factor);
  }
}

Affine affine_of(Node *integer) {
  Affine form = {0};
  add_node(&form, integer, 1, 0);
  return form;
}

Affine affine_difference(Node *a, Node *b) {
  Affine form = affine_of(a);
  add_node(&form, b, -1, 0);
  return form;
}

bool are_equal_integers(Node *a, Node *b) {
  Affine gap = affine_difference(a, b);
  return a == b || (!gap.overflowed && !gap.count && !gap.constant);
}

void affine_add(Affine *sum, const Affine *other, int64_t factor) {
  sum->overflowed |= other->overflowed;
  add_constant(sum, other->constant, factor);
  for (int i = 0; i < other->count; i++)
    add_term(sum, other->terms[i].atom, bound_product(other->terms[i].factor, factor));
}

int64_t affine_factor(const Affine *form, const Node *atom) {
  for (int i = 0; i < form->count; i++)
    if (form->terms[i].atom == atom) return form->terms[i].factor;
  return 0;
}

bool affine_follows_index(const Affine *form, const Node *loop) {
  for (int i = 0; i < form->count; i++) {
    const Node *atom = form->terms[i].atom;
    if (atom != index_of(loop) && is_within(atom, loop)) return false;
  }
  return !form->overflowed;
}

Range affine_range(const Affine *form) {
  if (form->overflowed) return (Range){-UNBOUNDED, UNBOUNDED};
  Range range = {form->constant, form->constant};
  for (int i = 0; i < form->count; i++)
    range = range_sum(range, range_scaled(form->terms[i].atom->range, form->terms[i].factor));
  return range;
}

// Each index that pushes the form in this direction goes as far as its loop's count allows.
static Range range_at_last_iteration(const Affine *original, int direction) {
  Affine form = *original;
  for (int i = 0; i < original->count; i++) {
    Term term = original->terms[i];
    if (term.atom->op != OP_INDEX || term.factor * direction < 0) continue;
    Affine to_last = affine_difference(arg(arg(term.atom, 0), 0), term.atom);
    to_last.constant--;
    affine_add(&form, &to_last, term.factor);
  }
  return affine_range(&form);
}

Range range_in_loops(const Affine *form) {
  Range range = affine_range(form);
  return (Range){most(range.low, range_at_last_iteration(form, -1).low),
                 least(range.high, range_at_last_iteration(form, 1).high)};
}

Node *build_affine(Builder *b, const Affine *form) {
  Node *sum = const_int(b->fn, 0);
  for (int i = 0; i < form->count; i++) {
    Term term = form->terms[i];
    Node *multiple = BUILD(b, OP_MUL, term.atom, const_int(b->fn, llabs(term.factor)));
    sum = BUILD(b, term.factor > 0 ? OP_ADD : OP_SUB, sum, multiple);
  }
  return build_plus(b, sum, form->constant);
}
