// Decides which nodes of a loop are computed a strip of iterations at a time, so that
// the iterations share the cost of dispatch.
//
// The strip's wide instructions all run first, those of an if under a mask. Scalar code then does
// the rest for each iteration: draws, what depends on the iteration before, and the ifs that hold
// any of that. Running a check early is harmless, since a trap throws all the work away.
//
// A loop within it is gone round by the whole strip together, as by the lanes of a kernel.
#include "host/placement.h"

#include "ir/tokens.h"

bool is_ahead(const Flattener *f, const Node *loop, const Node *value) {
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
    if (!is_independent(loop) || (other->op == OP_ACCUMULATE && buffer->rep == REP_REALS) ||
        (other->position < access->position && !is_ahead(f, loop, other)))
      return false;
  }
  return true;
}

static Placement place_node(const Flattener *f, const Node *loop, const Node *node) {
  if (facts_of(f, node)->is_pinned ||
      (owner_of(node) != loop && !is_ahead(f, loop, owner_of(node))))
    return IN_SCALAR_CODE;
  if (is_ramp(f, loop, node)) return AS_RAMP;
  if (node->op == OP_CARRY && owner_of(node) != loop)
    return is_ahead(f, loop, arg(node, 0)) ? IN_STRIP : IN_SCALAR_CODE;
  for (int i = 0; i < node->args.count; i++)
    if (!is_ahead(f, loop, arg(node, i))) return IN_SCALAR_CODE;
  if (node->op == OP_ACCUMULATE && f->loops[loop->id]->postponed.count) return IN_SCALAR_CODE;
  if (is_access(node)) return may_overtake(f, loop, node) ? IN_STRIP : IN_SCALAR_CODE;
  bool can_be_wide = is_scalar_op(node->op) || node->op == OP_CHECK || node->blocks[0] ||
                     node->op == OP_PHI || node->op == OP_EXIT;
  return can_be_wide ? IN_STRIP : IN_SCALAR_CODE;
}

bool is_fetched(const Flattener *f, const Node *node) {
  for (int i = 0; node->op != OP_INDEX && i < node->users.count; i++)
    if (facts_of(f, node->users.at[i])->placement == IN_SCALAR_CODE) return true;
  return false;
}

static void place_all(Flattener *f, const Node *loop) {
  EACH_NODE_WITHIN (node, loop) facts_of(f, node)->placement = IN_SCALAR_CODE;
  EACH_NODE_WITHIN (node, loop) facts_of(f, node)->placement = place_node(f, loop, node);
  EACH_CARRY (carry, loop) {
    Reduction r;
    if (!find_reduction(f, carry, &r)) continue;
    for (int i = 0; i < r.nodes.count; i++) facts_of(f, r.nodes.at[i])->placement = BY_REDUCTION;
  }
}

// An if is in the strip whole or not at all. True if that has changed any.
static bool pin_mixed_ifs(Flattener *f, const Node *loop) {
  bool has_changed = false;
  EACH_NODE_WITHIN (node, loop) {
    if (facts_of(f, node)->placement != IN_SCALAR_CODE) continue;
    const Node *statement = statement_of(node->op == OP_PHI ? arg(node, 0) : node, loop);
    if (facts_of(f, statement)->placement != IN_STRIP) continue;
    has_changed = facts_of(f, statement)->is_pinned = true;
  }
  return has_changed;
}

int place_nodes(Flattener *f, const Node *loop) {
  int saved = 0;
  do {
    place_all(f, loop);
  } while (pin_mixed_ifs(f, loop));
  EACH_NODE_WITHIN (node, loop)
    if (facts_of(f, node)->placement != IN_SCALAR_CODE && node->op != OP_INDEX)
      saved += !facts_of(f, node)->copies - is_fetched(f, node);
  return saved;
}

bool can_be_nest_in_strips(const Node *loop) {
  if (!is_independent(loop) || may_be_stepped(loop)) return false;
  EACH_NODE_WITHIN (node, loop) {
    if (node->op == OP_LOOP &&
        (!is_counted(node) || is_within(arg(node, 0), loop) || is_kernel(node) || has_lanes(node)))
      return false;
    if (node->op == OP_BUFFER || node->op == OP_ACCUMULATE || node->op == OP_INVOKE) return false;
  }
  return true;
}

bool has_scalar_code(const Flattener *f, const Node *loop) {
  EACH_NODE (node, loop->blocks[0])
    if (facts_of(f, node)->placement == IN_SCALAR_CODE) return true;
  return false;
}
