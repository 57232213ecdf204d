// Eliminates the indices from the innermost outward, since a count may depend on those around it.
#include "analysis/bounds.h"

static int depth_of(const Node *node) { return node ? 1 + depth_of(owner_of(node)) : 0; }

// The term whose atom lies deepest within the root, or NULL.
static const Term *innermost_term(const Affine *form, const Node *root) {
  const Term *found = NULL;
  for (const Term *term = form->terms; term < form->terms + form->count; term++)
    if (is_within(term->atom, root) && (!found || depth_of(term->atom) > depth_of(found->atom)))
      found = term;
  return found;
}

Affine bound_over(Node *integer, const Node *root, Side side) {
  Affine form = affine_of(integer);
  for (const Term *term; !form.overflowed && (term = innermost_term(&form, root));) {
    if (term->atom->op != OP_INDEX) return (Affine){.overflowed = true};
    Affine change = {0}, index = affine_of(term->atom);
    if (term->factor * side > 0) {
      change = affine_of(arg(arg(term->atom, 0), 0));
      change.constant--;
    }
    affine_add(&change, &index, -1);
    affine_add(&form, &change, term->factor);
  }
  return form;
}

bool stays_below(Node *a, Node *b, const Node *loop) {
  Affine gap = bound_over(b, loop, LOWER), top = bound_over(a, loop, UPPER);
  affine_add(&gap, &top, -1);
  return range_in_loops(&gap).low > 0;
}
