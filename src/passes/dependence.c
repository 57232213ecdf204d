// Finds the loops whose iterations are independent, and says of the others why not.
//
// A loop is independent if each carry is a reduction, and no element of a buffer from outside it
// is written by one iteration and touched by another. Whatever is not proved is dependent.
#include "ir/affine.h"
#include "passes/pass.h"
#include "passes/reduction.h"

// What one dimension says about two iterations u and v that touch the same element.
typedef enum { SAYS_NOTHING, SAYS_SAME_ITERATION, SAYS_NEVER } Verdict;

static bool is_zero(const Affine *form) {
  return !form->overflowed && !form->count && !form->constant;
}

static bool is_nonzero_invariant(const Node *node, const Node *loop) {
  if (is_within(node, loop)) return false;
  if (node->op == OP_SELECT)
    return is_nonzero_invariant(arg(node, 1), loop) && is_nonzero_invariant(arg(node, 2), loop);
  return node->range.low > 0 || node->range.high < 0;
}

// Whether different iterations give a form different values.
static bool tells_iterations_apart(const Affine *form, const Node *loop) {
  const Node *moving = NULL;
  for (int i = 0; i < form->count; i++) {
    if (!is_within(form->terms[i].atom, loop)) continue;
    if (moving) return false;
    moving = form->terms[i].atom;
  }
  if (!moving || form->overflowed || moving->op != OP_MUL)
    return moving == index_of(loop) && !form->overflowed;
  int at = is_within(arg(moving, 1), loop);
  Affine factor = affine_of(arg(moving, at));
  return tells_iterations_apart(&factor, loop) && is_nonzero_invariant(arg(moving, !at), loop);
}

static Verdict compare_subscripts(Node *a, Node *b, const Node *loop) {
  Affine form = affine_of(a), gap = affine_difference(a, b);
  if (is_zero(&gap))
    return tells_iterations_apart(&form, loop) ? SAYS_SAME_ITERATION : SAYS_NOTHING;
  if (gap.overflowed || gap.count || !affine_follows_index(&form, loop)) return SAYS_NOTHING;
  int64_t stride = affine_factor(&form, index_of(loop));
  return stride == 0 || gap.constant % stride != 0 ? SAYS_NEVER : SAYS_NOTHING;
}

static bool are_equal(Node *a, Node *b) {
  Affine gap = affine_difference(a, b);
  return is_zero(&gap);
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
  if (!are_equal(row, arg(b, 2)) || !are_equal(column, arg(b, 0))) return false;
  if (always_exceeds(row, column) || always_exceeds(column, row)) return true;
  Affine forms[2] = {affine_of(row), affine_of(column)};
  return affine_follows_index(&forms[0], loop) && affine_follows_index(&forms[1], loop) &&
         !affine_factor(&forms[0], index_of(loop)) != !affine_factor(&forms[1], index_of(loop));
}

static bool are_apart(Node *a, Node *b, const Node *loop) {
  if (a->op != OP_OFFSET || b->op != OP_OFFSET)
    return compare_subscripts(a, b, loop) != SAYS_NOTHING;
  if (arg(a, 1) != arg(b, 1) || is_within(arg(a, 1), loop)) return false;
  return are_apart(arg(a, 0), arg(b, 0), loop) || are_apart(arg(a, 2), arg(b, 2), loop) ||
         are_mirrored_apart(a, b, loop);
}

static const char *describe(Func *fn, const Node *value, const char *what_happens) {
  const char *subject = value->name ? arena_format(fn->arena, "`%s`", value->name) : "a value";
  return arena_format(fn->arena, "%s %s", subject, what_happens);
}

static const char *conflict_with(Func *fn, const Node *write, const Node *loop) {
  const Node *buffer = arg(write, 0);
  EACH_NODE_WITHIN (other, loop) {
    if ((other->op != OP_READ && other->op != OP_WRITE) || arg(other, 0) != buffer) continue;
    if (are_apart(arg(write, 1), arg(other, 1), loop)) continue;
    return describe(fn, buffer,
                    other->op == OP_READ ? "may be read where another iteration writes it"
                                         : "may be written in the same place by two iterations");
  }
  return NULL;
}

static const char *memory_dependence(Func *fn, const Node *loop) {
  EACH_NODE_WITHIN (node, loop) {
    bool reshapes = node->op == OP_RESERVE || node->op == OP_MOVE;
    for (int i = 0; reshapes && i < node->args.count - 1; i++)
      if (!is_within(arg(node, i), loop))
        return describe(fn, arg(node, i), "is handed whole from one iteration to the next");
    const char *conflict = node->op == OP_WRITE && !is_within(arg(node, 0), loop)
                               ? conflict_with(fn, node, loop)
                               : NULL;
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

static bool analyse(const Context *context, Node *loop) {
  loop->text = NULL;
  if (!is_counted(loop)) loop->text = "whether it goes on depends on the iteration before";
  if (!loop->text) loop->text = memory_dependence(context->fn, loop);
  if (!loop->text) loop->text = carried_dependence(context->fn, loop);
  if (!loop->text) loop->flags |= FLAG_INDEPENDENT;
  return !loop->text;
}

const Pass pass_dependence = {
    .name = "dependence", .prepare = find_users, .check = is_loop, .rewrite = analyse};
