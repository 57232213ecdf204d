// Finds the loops whose iterations are independent, and says of the others why not.
//
// A loop is independent if each carry is a reduction, and no element of a buffer from outside it
// is written by one iteration and touched by another. Whatever is neither proved nor checked
// before the loop is dependent.
#include "passes/dependence.h"

#include <stdlib.h>

#include "ir/affine.h"
#include "passes/pass.h"
#include "passes/reduction.h"

typedef struct {
  Func *fn;
  Node *loop;
  bool may_guess;
  Nodes ignored;    // buffers
  Nodes conditions; // on which the loop's independence rests
} Analysis;

static bool is_zero(const Affine *form) {
  return !form->overflowed && !form->count && !form->constant;
}

// One term of a subscript that moves with a loop: factor * scale * that loop's index.
typedef struct {
  Node *loop, *scale;
  int64_t factor;
} Stride;

static bool find_stride(const Analysis *a, Term term, Stride *stride) {
  *stride = (Stride){NULL, const_int(a->fn, 1), term.factor};
  if (term.atom->op == OP_MUL) {
    int moving = is_within(arg(term.atom, 1), a->loop);
    Affine form = affine_of(arg(term.atom, moving));
    stride->scale = arg(term.atom, !moving);
    term.atom = NULL;
    for (int i = 0; i < form.count; i++) {
      if (!is_within(form.terms[i].atom, a->loop)) continue;
      if (term.atom) return false;
      term = form.terms[i];
    }
    if (!term.atom || form.overflowed || is_within(stride->scale, a->loop)) return false;
    stride->factor *= term.factor;
  }
  if (term.atom->op == OP_INDEX) stride->loop = arg(term.atom, 0);
  return stride->loop && !is_within(arg(stride->loop, 0), a->loop);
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
static bool tells_iterations_apart(Analysis *a, const Affine *form) {
  Stride own = {0}, inner = {0}, stride;
  for (int i = 0; i < form->count; i++) {
    if (!is_within(form->terms[i].atom, a->loop)) continue;
    if (!find_stride(a, form->terms[i], &stride)) return false;
    Stride *slot = stride.loop == a->loop ? &own : &inner;
    if (slot->loop) return false;
    *slot = stride;
  }
  if (form->overflowed || !own.loop) return false;
  if (!inner.loop && is_const(own.scale)) return true;
  // Two constant steps are a sliding window more often than not.
  bool is_window =
      inner.loop && is_const(own.scale) && is_const(inner.scale) && !is_const(arg(inner.loop, 0));
  if (!a->may_guess || is_window) return false;
  Builder b = build_before(a->fn, a->loop);
  Node *are_apart = build_differs(&b, own.scale, 0);
  if (inner.loop)
    are_apart = BUILD(&b, OP_AND, are_apart,
                      BUILD(&b, OP_OR, steps_over(&b, own, inner), steps_over(&b, inner, own)));
  if (is_bool(are_apart, false)) return false;
  PUSH(a->fn->arena, a->conditions, are_apart);
  return true;
}

static bool subscripts_are_apart(Analysis *a, Node *x, Node *y) {
  Affine form = affine_of(x), gap = affine_difference(x, y);
  if (is_zero(&gap)) return tells_iterations_apart(a, &form);
  if (gap.overflowed || gap.count || !affine_follows_index(&form, a->loop)) return false;
  int64_t stride = affine_factor(&form, index_of(a->loop));
  return stride == 0 || gap.constant % stride != 0;
}

// The least of a - b, given that no loop index is negative.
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

// True if two different iterations never reach the same element by these offsets.
static bool are_apart(Analysis *a, Node *x, Node *y) {
  if (x->op != OP_OFFSET || y->op != OP_OFFSET) return subscripts_are_apart(a, x, y);
  if (arg(x, 1) != arg(y, 1) || is_within(arg(x, 1), a->loop)) return false;
  return are_apart(a, arg(x, 2), arg(y, 2)) || are_apart(a, arg(x, 0), arg(y, 0)) ||
         are_mirrored_apart(x, y, a->loop);
}

static const char *describe(Func *fn, const Node *value, const char *what_happens) {
  const char *subject = value->name ? arena_format(fn->arena, "`%s`", value->name) : "a value";
  return arena_format(fn->arena, "%s %s", subject, what_happens);
}

static bool is_one_behind(const Node *loop, Node *read, Node *written) {
  if (read->op == OP_OFFSET && written->op == OP_OFFSET) {
    int moving = are_equal_integers(arg(read, 0), arg(written, 0)) ? 2 : 0;
    return is_one_behind(loop, arg(read, moving), arg(written, moving));
  }
  Affine form = affine_of(written), gap = affine_difference(written, read);
  return !gap.count && gap.constant && gap.constant == affine_factor(&form, index_of(loop));
}

static const char *conflict_with(Analysis *a, const Node *write) {
  const Node *buffer = arg(write, 0);
  EACH_NODE_WITHIN (other, a->loop) {
    if ((other->op != OP_READ && other->op != OP_WRITE) || arg(other, 0) != buffer) continue;
    if (are_apart(a, arg(write, 1), arg(other, 1))) continue;
    if (other->op == OP_WRITE)
      return describe(a->fn, buffer, "may be written in the same place by two iterations");
    return describe(a->fn, buffer,
                    is_one_behind(a->loop, arg(other, 1), arg(write, 1))
                        ? "is read where the iteration before wrote it"
                        : "may be read where another iteration writes it");
  }
  return NULL;
}

static bool is_ignored(const Analysis *a, const Node *buffer) {
  for (int i = 0; i < a->ignored.count; i++)
    if (a->ignored.at[i] == buffer) return true;
  return is_within(buffer, a->loop);
}

static const char *memory_dependence(Analysis *a) {
  const Node *loop = a->loop;
  EACH_NODE_WITHIN (node, loop) {
    if (node->op == OP_CALL_INTO) return "it calls BLAS or LAPACK";
    if (is_host_step(node))
      return "R's random numbers come one after another; `rng = \"parallel\"` would spread them";
    bool reshapes = node->op == OP_RESERVE || node->op == OP_MOVE;
    for (int i = 0; reshapes && i < node->args.count - 1; i++)
      if (!is_within(arg(node, i), loop))
        return describe(a->fn, arg(node, i), "is handed whole from one iteration to the next");
    const char *conflict =
        node->op == OP_WRITE && !is_ignored(a, arg(node, 0)) ? conflict_with(a, node) : NULL;
    if (conflict) return conflict;
  }
  return NULL;
}

static const char *carried_dependence(Func *fn, const Node *loop) {
  EACH_CARRY (carry, loop)
    if (find_chain(fn, carry).combine == COMBINE_NONE)
      return describe(fn, carry, "depends on its value in the iteration before");
  return NULL;
}

bool has_independent_memory(Func *fn, Node *loop, Nodes ignored) {
  return !memory_dependence(&(Analysis){.fn = fn, .loop = loop, .ignored = ignored});
}

bool iterations_are_apart(Func *fn, Node *loop, Node *x, Node *y) {
  return are_apart(&(Analysis){.fn = fn, .loop = loop}, x, y);
}

bool is_shared_by_iterations(Func *fn, Node *loop, const Node *buffer) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_WRITE && arg(node, 0) == buffer &&
        conflict_with(&(Analysis){.fn = fn, .loop = loop}, node))
      return true;
  return false;
}

static const char *any_dependence(Analysis *a) {
  if (!is_counted(a->loop)) return "whether it goes on depends on the iteration before";
  const char *cause = memory_dependence(a);
  return cause ? cause : carried_dependence(a->fn, a->loop);
}

bool is_independent_but_for(Func *fn, Node *loop, Nodes buffers) {
  return !any_dependence(&(Analysis){.fn = fn, .loop = loop, .ignored = buffers});
}

bool is_lone_dependent_loop(const Context *context, const Node *node) {
  for (const Node *loop = node; loop; loop = enclosing_loop(loop))
    if (loop->flags & FLAG_INDEPENDENT) return false;
  return is_loop(context, node) && is_counted(node);
}

void find_dependence(Func *fn, Node *loop) {
  Analysis a = {.fn = fn, .loop = loop, .may_guess = trusts(fn, loop->site, GUESS_DISJOINT)};
  loop->text = any_dependence(&a);
  if (loop->text) return;
  Builder b = build_before(fn, loop);
  for (int i = 0; i < a.conditions.count; i++) build_guess(&b, a.conditions.at[i], GUESS_DISJOINT);
  loop->flags |= FLAG_INDEPENDENT;
}

static bool analyse(const Context *context, Node *loop) {
  find_dependence(context->fn, loop);
  return true;
}

const Pass pass_dependence = {.name = "dependence",
                              .forms = FORM_BUFFERS,
                              .prepare = find_users,
                              .check = is_loop,
                              .rewrite = analyse};
