// Finds the loops whose iterations are independent, and says of the others why not.
//
// A loop is independent if each carry is a reduction, and no element of a buffer from outside it
// is written by one iteration and touched by another. Whatever is neither proved nor checked
// before the loop is dependent.
#include "analysis/dependence.h"

#include "analysis/overlap.h"
#include "analysis/reduction.h"
#include "ir/affine.h"

typedef struct {
  Func *fn;
  Node *loop;
  Nodes ignored;     // buffers
  Nodes *conditions; // on which the loop's independence rests, or NULL if it must be proved
} Analysis;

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

static const char *conflict_with(const Analysis *a, const Node *write) {
  const Node *buffer = arg(write, 0);
  EACH_NODE_WITHIN (other, a->loop) {
    if ((other->op != OP_READ && other->op != OP_WRITE) || arg(other, 0) != buffer) continue;
    if (iterations_are_apart(a->fn, a->loop, arg(write, 1), arg(other, 1), a->conditions)) continue;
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

static const char *memory_dependence(const Analysis *a) {
  const Node *loop = a->loop, *cleared = NULL;
  EACH_NODE_WITHIN (node, loop) {
    if (node->op == OP_CALL_INTO) return "it calls BLAS or LAPACK";
    bool reshapes = node->op == OP_RESERVE || node->op == OP_MOVE || node->op == OP_SORT_WITHIN;
    for (int i = 0; reshapes && is_array(arg(node, i)->rep); i++)
      if (!is_within(arg(node, i), loop))
        return describe(a->fn, arg(node, i), "is handed whole from one iteration to the next");
    if (node->op != OP_WRITE || is_ignored(a, arg(node, 0)) ||
        (cleared && arg(node, 0) == arg(cleared, 0) && arg(node, 1) == arg(cleared, 1)))
      continue;
    const char *conflict = conflict_with(a, node);
    if (conflict) return conflict;
    cleared = node;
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
  return !has_host_step(loop) &&
         !memory_dependence(&(Analysis){.fn = fn, .loop = loop, .ignored = ignored});
}

bool is_shared_by_iterations(Func *fn, Node *loop, const Node *buffer) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_WRITE && arg(node, 0) == buffer &&
        conflict_with(&(Analysis){.fn = fn, .loop = loop}, node))
      return true;
  return false;
}

static const char *any_dependence(const Analysis *a) {
  if (!is_counted(a->loop)) return "whether it goes on depends on the iteration before";
  const char *cause = memory_dependence(a);
  if (!cause) cause = carried_dependence(a->fn, a->loop);
  if (cause || !has_host_step(a->loop)) return cause;
  return "R's random numbers come one after another; `rng = \"parallel\"` would spread them";
}

bool is_independent_but_for(Func *fn, Node *loop, Nodes buffers) {
  return !any_dependence(&(Analysis){.fn = fn, .loop = loop, .ignored = buffers});
}

void find_dependence(Func *fn, Node *loop) {
  Nodes conditions = {0};
  Analysis a = {.fn = fn, .loop = loop};
  if (trusts(fn, loop->site, GUESS_DISJOINT)) a.conditions = &conditions;
  loop->text = any_dependence(&a);
  if (loop->text) return;
  Builder b = build_before(fn, loop);
  for (int i = 0; i < conditions.count; i++) build_guess(&b, conditions.at[i], GUESS_DISJOINT);
  loop->flags |= FLAG_INDEPENDENT;
}
