// Proves that different iterations of a loop reach different elements.
//
// A subscript is read as an affine form, and a cell of a matrix as its row and its column, of which
// either may tell the iterations apart.
#include "analysis/overlap.h"

#include <stdlib.h>

#include "analysis/bounds.h"

typedef struct {
  Func *fn;
  Node *loop;
  Nodes *conditions;
} Question;

static bool is_zero(const Affine *form) {
  return !form->overflowed && !form->count && !form->constant;
}

// One term of a subscript that moves with a loop: factor * scale * that loop's index.
typedef struct {
  Node *loop, *scale;
  int64_t factor;
} Stride;

static bool find_stride(const Question *q, Term term, Stride *stride) {
  *stride = (Stride){NULL, const_int(q->fn, 1), term.factor};
  if (term.atom->op == OP_MUL) {
    int moving = is_within(arg(term.atom, 1), q->loop);
    Affine form = affine_of(arg(term.atom, moving));
    stride->scale = arg(term.atom, !moving);
    term.atom = NULL;
    for (int i = 0; i < form.count; i++) {
      if (!is_within(form.terms[i].atom, q->loop)) continue;
      if (term.atom) return false;
      term = form.terms[i];
    }
    if (!term.atom || form.overflowed || is_within(stride->scale, q->loop)) return false;
    stride->factor *= term.factor;
  }
  if (term.atom->op == OP_INDEX) stride->loop = arg(term.atom, 0);
  return stride->loop && !is_within(arg(stride->loop, 0), q->loop);
}

static Node *step_of(Builder *b, Stride stride) {
  Node *size = BUILD(b, OP_MAX, stride.scale, BUILD(b, OP_SUB, const_int(b->fn, 0), stride.scale));
  return BUILD(b, OP_MUL, size, const_int(b->fn, llabs(stride.factor)));
}

static Node *steps_over(Builder *b, Stride large, Stride small) {
  Node *span = BUILD(b, OP_MUL, step_of(b, small), build_plus(b, arg(small.loop, 0), -1));
  return BUILD(b, OP_LT, span, step_of(b, large));
}

// Whether different iterations give a form different values. For `(i - 1) * m + j` that depends on
// m and on how far j goes, which is checked before the loop.
static bool tells_iterations_apart(const Question *q, const Affine *form) {
  Stride own = {0}, inner = {0}, stride;
  for (int i = 0; i < form->count; i++) {
    if (!is_within(form->terms[i].atom, q->loop)) continue;
    if (!find_stride(q, form->terms[i], &stride)) return false;
    Stride *slot = stride.loop == q->loop ? &own : &inner;
    if (slot->loop) return false;
    *slot = stride;
  }
  if (form->overflowed || !own.loop) return false;
  if (!inner.loop && is_const(own.scale)) return true;
  // Two constant steps are a sliding window more often than not.
  bool is_window =
      inner.loop && is_const(own.scale) && is_const(inner.scale) && !is_const(arg(inner.loop, 0));
  if (!q->conditions || is_window) return false;
  Builder b = build_before(q->fn, q->loop);
  Node *are_apart = build_differs(&b, own.scale, 0);
  if (inner.loop)
    are_apart = BUILD(&b, OP_AND, are_apart,
                      BUILD(&b, OP_OR, steps_over(&b, own, inner), steps_over(&b, inner, own)));
  if (is_bool(are_apart, false)) return false;
  PUSH(q->fn->arena, *q->conditions, are_apart);
  return true;
}

static bool subscripts_are_apart(const Question *q, Node *x, Node *y) {
  Affine form = affine_of(x), gap = affine_difference(x, y);
  if (is_zero(&gap)) return tells_iterations_apart(q, &form);
  if (stays_below(x, y, q->loop) || stays_below(y, x, q->loop)) return true;
  if (gap.overflowed || gap.count || !affine_follows_index(&form, q->loop)) return false;
  int64_t stride = affine_factor(&form, index_of(q->loop));
  return stride == 0 || gap.constant % stride != 0;
}

static bool always_exceeds(Node *a, Node *b) {
  Affine gap = affine_difference(a, b);
  return affine_range(&gap).low > 0;
}

// d[i, j] against d[j, i]: within a loop over j alone they meet only on the diagonal, and in a
// loop over i they never do if j keeps to one side of it.
static bool are_mirrored_apart(const Node *a, const Node *b, const Node *loop) {
  Node *row = arg(a, 0), *column = arg(a, 2);
  if (!are_equal_integers(row, arg(b, 2)) || !are_equal_integers(column, arg(b, 0))) return false;
  if (always_exceeds(row, column) || always_exceeds(column, row)) return true;
  Affine forms[2] = {affine_of(row), affine_of(column)};
  return affine_follows_index(&forms[0], loop) && affine_follows_index(&forms[1], loop) &&
         !affine_factor(&forms[0], index_of(loop)) != !affine_factor(&forms[1], index_of(loop));
}

static bool are_apart(const Question *q, Node *x, Node *y) {
  if (x->op != OP_OFFSET || y->op != OP_OFFSET) return subscripts_are_apart(q, x, y);
  if (arg(x, 1) != arg(y, 1) || is_within(arg(x, 1), q->loop)) return false;
  return are_apart(q, arg(x, 2), arg(y, 2)) || are_apart(q, arg(x, 0), arg(y, 0)) ||
         are_mirrored_apart(x, y, q->loop);
}

bool iterations_are_apart(Func *fn, Node *loop, Node *x, Node *y, Nodes *conditions) {
  return are_apart(&(Question){fn, loop, conditions}, x, y);
}
