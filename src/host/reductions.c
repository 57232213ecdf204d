// Finds the carries that take at most one step in an iteration, by a term that is computed ahead.
#include "host/placement.h"

static bool is_reducer(const Node *step) {
#define AS_TEST(op, rep, ...) meaning_of(step) == MEANS_##op##_##rep ||
  return is_scalar_op(step->op) && (REDUCERS(AS_TEST) false);
}

static void include(const Flattener *f, Reduction *r, const Node *node) {
  PUSH(f->fn->arena, r->nodes, node);
}

// Its `term` is NULL if the carry changes in any other way. Includes the nodes on the way.
static Update find_update(const Flattener *f, Reduction *r, const Node *carry) {
  Update u = {carry, .step = arg(carry, 1)};
  include(f, r, carry);
  while ((u.step->op == OP_PHI || u.step->op == OP_SELECT) && u.proviso_count < MAX_PROVISOS) {
    const Node *join = u.step;
    if (arg(join, 1) != carry && arg(join, 2) != carry) return u;
    include(f, r, join);
    u.provisos[u.proviso_count++] =
        (Proviso){join->op == OP_PHI ? arg(arg(join, 0), 0) : arg(join, 0), arg(join, 2) == carry};
    u.step = arg(join, arg(join, 2) == carry ? 1 : 2);
  }
  include(f, r, u.step);
  if (!is_reducer(u.step)) return u;
  if (arg(u.step, 0) == carry) u.term = arg(u.step, 1);
  if (has(u.step, COMMUTES) && arg(u.step, 1) == carry) u.term = arg(u.step, 0);
  return u;
}

static bool go_together(const Update *a, const Update *b) {
  if (a->proviso_count != b->proviso_count) return false;
  for (int i = 0; i < a->proviso_count; i++)
    if (a->provisos[i].condition != b->provisos[i].condition ||
        a->provisos[i].value != b->provisos[i].value)
      return false;
  return true;
}

// add_error(total, term), where a subtraction counts as adding the negation.
static bool is_error_of(const Update *sum, const Node *lost) {
  if (lost->op != OP_ADD_ERROR || arg(lost, 0) != sum->carry) return false;
  const Node *term = arg(lost, 1);
  if (sum->step->op == OP_ADD) return term == sum->term;
  return sum->step->op == OP_SUB && term->op == OP_NEGATE && arg(term, 0) == sum->term;
}

// term - (step - total)
static bool is_offset_error_of(const Update *sum, const Node *lost) {
  if (lost->op != OP_SUB_APART || arg(lost, 0) != sum->term || sum->step->op != OP_ADD)
    return false;
  const Node *added = arg(lost, 1);
  return added->op == OP_SUB_APART && arg(added, 0) == sum->step && arg(added, 1) == sum->carry;
}

// Extends a sum by the carry that collects what its steps round away, if `carry` is that.
static bool add_errors(const Flattener *f, Reduction *r, const Node *carry) {
  Reduction longer = *r;
  Update error = find_update(f, &longer, carry);
  if (!error.term || error.step->op != OP_ADD || !go_together(&r->update, &error)) return false;
  if (is_error_of(&r->update, error.term)) {
    longer.opcode = WIDE_COMPENSATED;
    longer.update.term = arg(error.term, 1);
  } else if (is_offset_error_of(&r->update, error.term) && !error.proviso_count) {
    longer.opcode = WIDE_OFFSET_SUM;
    include(f, &longer, arg(error.term, 1));
  } else {
    return false;
  }
  include(f, &longer, error.term);
  longer.error = carry;
  *r = longer;
  return true;
}

static bool is_included(const Reduction *r, const Node *node) {
  for (int i = 0; i < r->nodes.count; i++)
    if (r->nodes.at[i] == node) return true;
  return false;
}

// Nothing else may see the values on the way.
static bool is_closed(const Reduction *r) {
  for (int i = 0; i < r->nodes.count; i++)
    for (int k = 0; k < r->nodes.at[i]->users.count; k++) {
      const Node *user = r->nodes.at[i]->users.at[k];
      if (user->op != OP_EXIT && !is_included(r, user)) return false;
    }
  return true;
}

bool find_reduction(const Flattener *f, const Node *carry, Reduction *r) {
  const Node *loop = owner_of(carry);
  *r = (Reduction){.opcode = WIDE_REDUCE};
  r->update = find_update(f, r, carry);
  if (!r->update.term) return false;
  if (!is_closed(r))
    EACH_CARRY (other, loop)
      if (other != carry && add_errors(f, r, other)) break;
  for (int i = 0; i < r->update.proviso_count; i++)
    if (!is_ahead(f, loop, r->update.provisos[i].condition)) return false;
  for (int i = 0; i < r->nodes.count; i++) {
    const Node *node = r->nodes.at[i];
    if (node->op == OP_PHI && !is_ahead(f, loop, arg(node, 0))) return false;
  }
  return is_ahead(f, loop, r->update.term) && is_closed(r);
}
