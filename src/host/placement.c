// Decides which nodes of an innermost loop are computed a strip of iterations at a time, so that
// the iterations share the cost of dispatch.
//
// The strip's wide instructions all run first. Scalar code then does the rest for each iteration:
// ifs, draws, and what depends on the iteration before. Running a check early is harmless, since a
// trap throws all the work away.
#include "host/placement.h"

#include "ir/tokens.h"

static bool is_ahead(const Flattener *f, const Node *loop, const Node *value) {
  Placement placement = facts_of(f, value)->placement;
  return !is_within(value, loop) || placement == AS_RAMP || placement == IN_STRIP;
}

static bool is_ramp(const Flattener *f, const Node *loop, const Node *node) {
  if (node->op == OP_INDEX) return true;
  bool is_linear =
      node->op == OP_ADD || node->op == OP_SUB ||
      (node->op == OP_OFFSET && !is_within(arg(node, 1), loop)) ||
      (node->op == OP_MUL && is_within(arg(node, 0), loop) != is_within(arg(node, 1), loop));
  for (int i = 0; is_linear && i < node->args.count; i++)
    is_linear = !is_within(arg(node, i), loop) || facts_of(f, arg(node, i))->placement == AS_RAMP;
  return is_linear && node->rep == REP_INT;
}

// Whether an access may overtake the loop's other uses of its buffer.
static bool may_overtake(const Flattener *f, const Node *loop, const Node *access) {
  const Node *buffer = arg(access, 0);
  for (int i = 0; i < access->tokens.count; i++)
    if (!is_ahead(f, loop, token(access, i))) return false;
  if (!is_changed_in(loop, buffer)) return true;
  for (int i = 0; i < buffer->users.count; i++) {
    const Node *other = buffer->users.at[i];
    if (other == access || !is_within(other, loop)) continue;
    if (!(loop->flags & FLAG_INDEPENDENT) ||
        (other->position < access->position && !is_ahead(f, loop, other)))
      return false;
  }
  return true;
}

static Placement place_node(const Flattener *f, const Node *loop, const Node *node) {
  if (is_ramp(f, loop, node)) return AS_RAMP;
  for (int i = 0; i < node->args.count; i++)
    if (!is_ahead(f, loop, arg(node, i))) return IN_SCALAR_CODE;
  if (node->op == OP_READ || node->op == OP_WRITE)
    return may_overtake(f, loop, node) ? IN_STRIP : IN_SCALAR_CODE;
  return is_scalar_op(node->op) || node->op == OP_CHECK ? IN_STRIP : IN_SCALAR_CODE;
}

static bool is_reducer(const Node *step) {
#define AS_TEST(op, rep, ...) meaning_of(step) == MEANS_##op##_##rep ||
  return is_scalar_op(step->op) && (REDUCERS(AS_TEST) false);
}

// The other operand of the step that gives a carry its next value, or NULL.
static const Node *term_added_to(const Node *carry) {
  const Node *step = arg(carry, 1);
  if (step->parent != carry->parent || !is_reducer(step)) return NULL;
  if (arg(step, 0) == carry) return arg(step, 1);
  return has(step, COMMUTES) && arg(step, 1) == carry ? arg(step, 0) : NULL;
}

static void include(Reduction *r, const Node *node) { r->nodes[r->node_count++] = node; }

// Extends a sum by the carry that collects what its steps round away, if `error` is that.
static bool find_error(Reduction *r, const Node *error) {
  const Node *total = r->carry, *step = arg(total, 1), *lost = term_added_to(error);
  if (!lost || arg(error, 1)->op != OP_ADD || (step->op != OP_ADD && step->op != OP_SUB))
    return false;
  if (lost->op == OP_ADD_ERROR && arg(lost, 0) == total) {
    const Node *term = arg(lost, 1);
    bool is_negated = term->op == OP_NEGATE && arg(term, 0) == r->term;
    if (step->op == OP_ADD ? term != r->term : !is_negated) return false;
    r->opcode = WIDE_COMPENSATED;
    r->term = term;
  } else if (lost->op == OP_SUB_APART && arg(lost, 0) == r->term && step->op == OP_ADD) {
    const Node *added = arg(lost, 1);
    if (added->op != OP_SUB_APART || arg(added, 0) != step || arg(added, 1) != total) return false;
    r->opcode = WIDE_OFFSET_SUM;
    include(r, added);
  } else {
    return false;
  }
  r->error = error;
  include(r, error), include(r, arg(error, 1)), include(r, lost);
  return true;
}

static bool is_among(const Reduction *r, const Node *node) {
  for (int i = 0; i < r->node_count; i++)
    if (r->nodes[i] == node) return true;
  return false;
}

// Nothing else may see the values on the way.
static bool is_closed(const Reduction *r) {
  for (int i = 0; i < r->node_count; i++)
    for (int k = 0; k < r->nodes[i]->users.count; k++) {
      const Node *user = r->nodes[i]->users.at[k];
      if (user->op != OP_EXIT && !is_among(r, user)) return false;
    }
  return true;
}

bool find_reduction(const Flattener *f, const Node *carry, Reduction *r) {
  const Node *loop = owner_of(carry);
  *r = (Reduction){WIDE_REDUCE, .carry = carry, .term = term_added_to(carry)};
  if (!r->term) return false;
  include(r, carry), include(r, arg(carry, 1));
  EACH_CARRY (other, loop)
    if (other != carry && find_error(r, other)) break;
  return is_ahead(f, loop, r->term) && is_closed(r);
}

bool is_fetched(const Flattener *f, const Node *node) {
  for (int i = 0; node->op != OP_INDEX && i < node->users.count; i++)
    if (facts_of(f, node->users.at[i])->placement == IN_SCALAR_CODE) return true;
  return false;
}

int place_nodes(Flattener *f, const Node *loop) {
  int saved = 0;
  EACH_NODE (node, loop->blocks[0]) facts_of(f, node)->placement = place_node(f, loop, node);
  EACH_CARRY (carry, loop) {
    Reduction r;
    if (!find_reduction(f, carry, &r)) continue;
    for (int i = 0; i < r.node_count; i++) facts_of(f, r.nodes[i])->placement = BY_REDUCTION;
  }
  EACH_NODE (node, loop->blocks[0])
    if (facts_of(f, node)->placement != IN_SCALAR_CODE && node->op != OP_INDEX)
      saved += !facts_of(f, node)->copies - is_fetched(f, node);
  return saved;
}

bool has_scalar_code(const Flattener *f, const Node *loop) {
  EACH_NODE (node, loop->blocks[0])
    if (facts_of(f, node)->placement == IN_SCALAR_CODE) return true;
  return false;
}
