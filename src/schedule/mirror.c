// Computes only half of a symmetric matrix, such as one of distances.
//
//   for i: for j: y[i, j] = f(i, j)   =>   for each band of i, in parallel:
//                                            for its i: for j from the band's start:
//                                              y[i, j] = y[j, i] = f(i, j)
//
// f(j, i) must be the same operations on the same numbers, but for the order of a commutative one
// and the sign of what is squared, so it has the same bits. That goes for its checks too.
#include "analysis/access.h"
#include "ir/tokens.h"
#include "schedule/plan.h"

enum { BAND = 16 };

typedef struct {
  const Node *nest, *i, *j;
  int effort; // that is left, since shared operands could make the search exponential
} Mirror;

// Whether `a` is what `b` would be if the indices changed places.
static bool mirrors(Mirror *m, const Node *a, const Node *b);

static bool operands_mirror(Mirror *m, const Node *a, const Node *b, bool are_crossed) {
  for (int i = 0; i < a->args.count; i++)
    if (!mirrors(m, arg(a, i), arg(b, are_crossed ? 1 - i : i))) return false;
  return true;
}

// Whether it is that or its negative.
static bool mirrors_in_size(Mirror *m, const Node *a, const Node *b) {
  if (mirrors(m, a, b)) return true;
  if (a->op != b->op || a->rep != REP_REAL || m->effort < 0) return false;
  if (a->op == OP_SUB) return operands_mirror(m, a, b, true);
  bool is_odd = a->op == OP_MUL || a->op == OP_DIV ||
                (a->op == OP_MATH && a->which == MATH_SIN && b->which == MATH_SIN);
  for (int i = 0; is_odd && i < a->args.count; i++)
    if (!mirrors_in_size(m, arg(a, i), arg(b, i))) return false;
  return is_odd;
}

static bool ignores_sign(const Node *node) {
  if (node->op == OP_MATH) return node->which == MATH_ABS || node->which == MATH_DNORM;
  return node->op == OP_MUL && arg(node, 0) == arg(node, 1);
}

static bool mirrors(Mirror *m, const Node *a, const Node *b) {
  if (a == m->i || a == m->j) return b == (a == m->i ? m->j : m->i);
  if (!is_within(a, m->nest) || !(is_scalar_op(a->op) || a->op == OP_READ)) return a == b;
  if (a->op != b->op || a->which != b->which || --m->effort < 0) return false;
  if (ignores_sign(a) && ignores_sign(b)) return mirrors_in_size(m, arg(a, 0), arg(b, 0));
  return operands_mirror(m, a, b, false) || (has(a, COMMUTES) && operands_mirror(m, a, b, true));
}

// mirrors() takes it for granted of each join, and so it is shown here.
static bool is_symmetric(Mirror *m, const Node *node) {
  if (node->op == OP_WRITE)
    return is_cell_of(arg(node, 1), m->nest, owner_of(m->j)) &&
           !is_within(arg(arg(node, 1), 1), m->nest) && mirrors(m, arg(node, 2), arg(node, 2));
  if (node->op == OP_READ) return !writes_to(m->nest, arg(node, 0));
  if (is_scalar_op(node->op) || node->op == OP_INDEX) return true;
  return (is_join(node) || node->blocks[0] || node->op == OP_CHECK) &&
         operands_mirror(m, node, node, false);
}

static bool fills_symmetric_matrices(const Node *outer, const Node *inner) {
  enum { EFFORT = 5000 };
  if (!inner || has_carries(outer) || arg(inner, 0) != arg(outer, 0)) return false;
  Mirror m = {outer, index_of(outer), index_of(inner), EFFORT};
  EACH_NODE_WITHIN (part, outer)
    if (!is_symmetric(&m, part)) return false;
  return true;
}

static double estimate(const Graph *graph) {
  enum { SCATTERING_COST = 20 }; // of the second write
  const Node *outer = graph->loop, *inner = nested_in(outer, outer);
  if (arg(outer, 0)->range.high <= BAND || !fills_symmetric_matrices(outer, inner)) return NO_PLAN;
  return (cost_of_iteration(outer) + SCATTERING_COST * assumed_trips(inner)) / 2;
}

static Node *mirror(const Graph *graph) {
  Func *fn = graph->fn;
  Node *outer = graph->loop, *inner = nested_in(outer, outer), *n = arg(outer, 0),
       *band = const_int(fn, BAND);
  for (Node *node = first_within(inner); node; node = following(node, inner)) {
    if (node->op != OP_WRITE) continue;
    Builder b = build_after(fn, node);
    Node *cell = arg(node, 1),
         *image = BUILD(&b, OP_OFFSET, arg(cell, 2), arg(cell, 1), arg(cell, 0));
    node = inherit_tokens(fn, BUILD(&b, OP_WRITE, arg(node, 0), image, arg(node, 2)), node);
  }
  Builder b = build_before(fn, outer);
  Node *bands = nest_loop(fn, outer, build_ceiling_quotient(&b, n, band));
  hand_schedule_to(bands, outer);
  b = build_before(fn, outer);
  Node *first = BUILD(&b, OP_MUL, index_of(bands), band), *rest = BUILD(&b, OP_SUB, n, first);
  restrict_loop(fn, outer, first, BUILD(&b, OP_MIN, rest, band));
  restrict_loop(fn, inner, first, rest);
  return NULL;
}

const Plan plan_mirror = {"mirror", estimate, mirror};
