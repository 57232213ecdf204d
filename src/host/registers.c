// Gives values their registers, so that as few instructions as possible are left to dispatch.
//
// A constant has a register too. A value that only flows into a phi or a carry is computed in that
// one's register, unless the carry's old value is still wanted.
#include "host/flattener.h"
#include "ir/tokens.h"

int new_register(Flattener *f, Scalar first_value) {
  PUSH(f->fn->arena, f->code->registers, first_value);
  return f->code->registers.count - 1;
}

int register_for(Flattener *f, const Node *node) {
  int *known = &f->code->register_of[node->id];
  if (!*known) *known = new_register(f, is_const(node) ? node->value : (Scalar){0});
  return *known;
}

bool is_absorbed(const Flattener *f, const Node *node) {
  return facts_of(f, node)->copies && placement_of(f, node) == IN_SCALAR_CODE;
}

static bool is_test(const Node *node) {
  return node->rep == REP_BOOL && is_scalar_op(node->op) && node->op != OP_SELECT;
}

// How many times the user's instructions would compute the node, or 0 if they cannot. A kernel may
// need it otherwise, so they have to stand in the same loop.
static int copies_in(const Flattener *f, const Node *user, const Node *node) {
  if (user->op == OP_LOOP) return is_test(node) && enclosing_loop(node) == user;
  if (enclosing_loop(user) != enclosing_loop(node)) return 0;
  if (node->op == OP_ADD)
    return node->rep == REP_INT &&
           (user->op == OP_READ || (user->op == OP_WRITE && arg(user, 2) != node));
  if (!is_test(node)) return 0;
  if (user->op == OP_IF || user->op == OP_CHECK) return 1;
  return is_test(user) ? facts_of(f, user)->copies : 0;
}

static int count_copies(const Flattener *f, const Node *node) {
  int copies = 0;
  for (int i = 0; i < node->users.count; i++) {
    int more = copies_in(f, node->users.at[i], node);
    if (!more) return 0;
    copies += more;
  }
  return copies > 1 && (node->op == OP_AND || node->op == OP_OR) ? 0 : copies;
}

static void find_absorbed(Flattener *f, const Block *block) {
  EACH_NODE_BACKWARD (node, block) {
    for (int i = 0; i < 2 && node->blocks[i]; i++) find_absorbed(f, node->blocks[i]);
    facts_of(f, node)->copies = count_copies(f, node);
  }
}

static bool is_used_after(const Flattener *f, const Node *value, const Node *point);

// In the same iteration of the loop around `value`. A phi takes its operand at the end of an arm.
static bool uses_after(const Flattener *f, const Node *user, const Node *value, const Node *point) {
  if (facts_of(f, user)->copies) return is_used_after(f, user, point);
  if (user->op == OP_EXIT) return false;
  if (user->op == OP_LOOP && is_within(point, user)) return true;
  if (user->op == OP_CARRY && is_within(point, owner_of(user))) return arg(user, 1) == value;
  if (user->op != OP_PHI)
    return user->position > point->position && !are_exclusive(user->parent, point->parent);
  const Node *branch = arg(user, 0);
  for (int arm = 0; arm < 2 && last_within(branch)->position >= point->position; arm++)
    if (arg(user, 1 + arm) == value && !are_exclusive(branch->blocks[arm], point->parent))
      return true;
  return false;
}

static bool is_used_after(const Flattener *f, const Node *value, const Node *point) {
  for (int i = 0; i < value->users.count; i++)
    if (uses_after(f, value->users.at[i], value, point)) return true;
  return false;
}

// `owner` is the phi or the carry whose register it is.
static void try_to_share(Flattener *f, const Node *value, const Block *block, const Node *owner) {
  bool is_computed = is_scalar_op(value->op) || value->op == OP_READ || value->op == OP_PHI;
  if (value->parent != block || !is_computed) return;
  if (value != owner) {
    if (f->code->register_of[value->id]) return;
    if (owner->op == OP_CARRY && is_used_after(f, owner, value)) return;
  }
  f->code->register_of[value->id] = register_for(f, owner);
  for (int arm = 0; value->op == OP_PHI && arm < 2; arm++)
    try_to_share(f, arg(value, 1 + arm), arg(value, 0)->blocks[arm], owner);
}

void allocate_registers(Flattener *f) {
  find_absorbed(f, &f->fn->body);
  EACH_NODE_OF (node, f->fn) {
    if (node->op == OP_CARRY) try_to_share(f, arg(node, 1), node->parent, node);
    if (node->op == OP_EXIT) f->code->register_of[node->id] = register_for(f, arg(node, 1));
    if (node->op != OP_IF) continue;
    EACH_RESULT (phi, node)
      if (!f->code->register_of[phi->id]) try_to_share(f, phi, phi->parent, phi);
  }
}

typedef struct {
  int to, from;
} Move;

void emit_joins(Flattener *f, const Node *first, int operand) {
  LIST_OF(Move) moves = {0};
  for (const Node *join = first; join && is_join(join) && join->op == first->op;
       join = join->next) {
    Move move = {register_for(f, join), register_for(f, arg(join, operand))};
    if (move.to == move.from || placement_of(f, join) == BY_REDUCTION) continue;
    for (int i = 0; i < moves.count; i++) {
      if (moves.at[i].to != move.from) continue;
      move.from = new_register(f, (Scalar){0});
      emit_copy(f, move.from, moves.at[i].to);
    }
    PUSH(f->fn->arena, moves, move);
  }
  const Move *move = moves.at;
  for (int left = moves.count; left >= 2; left -= 2, move += 2)
    EMIT(f, NULL, DO_MOVE_TWO, move[0].to, move[0].from, move[1].to, move[1].from);
  if (moves.count % 2) emit_copy(f, move->to, move->from);
}
