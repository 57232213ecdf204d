// Making and copying nodes.
#include "ir/build.h"

#include <math.h>

#include "ir/affine.h"
#include "ir/fold.h"
#include "ir/tokens.h"

Builder build_before(Func *fn, Node *node) {
  return (Builder){fn, node->parent, node, node->origin, node->site};
}

Builder build_after(Func *fn, Node *node) {
  return (Builder){fn, node->parent, after_results(node), node->origin, node->site};
}

Builder build_in(const Builder *b, Block *block) {
  return (Builder){b->fn, block, NULL, b->origin, b->site};
}

static Node *new_constant(Func *fn, uint64_t hash, Rep rep) {
  Node *node = node_new(fn, OP_CONST, rep);
  node->next = map_get(&fn->constants, hash);
  map_put(fn->arena, &fn->constants, hash, node);
  return node;
}

Node *const_scalar(Func *fn, Rep rep, Scalar value) {
  const uint64_t hash = (uint64_t)value.integer;
  for (Node *known = map_get(&fn->constants, hash); known; known = known->next)
    if (known->rep == rep && known->value.integer == value.integer) return known;
  Node *node = new_constant(fn, hash, rep);
  node->value = value;
  node->range = (Range){value.integer, value.integer};
  return node;
}

Node *const_int(Func *fn, int64_t value) { return const_scalar(fn, REP_INT, (Scalar){value}); }
Node *const_bool(Func *fn, bool value) { return const_scalar(fn, REP_BOOL, (Scalar){value}); }
Node *const_real(Func *fn, double value) {
  return const_scalar(fn, REP_REAL, (Scalar){.real = value});
}

static uint64_t hash_of(const Type *type) {
  Scalar value = {.real = type->constant && !isnan(type->value) ? type->value : 0};
  uint64_t hash = (uint64_t)value.integer ^ ((uint64_t)type->kinds + 1) << 16;
  for (const char *c = type->text; c && *c; c++) hash = 31 * hash + (unsigned char)*c;
  return hash;
}

Node *const_r(Func *fn, Type type) {
  const uint64_t hash = hash_of(&type);
  for (Node *known = map_get(&fn->constants, hash); known; known = known->next)
    if (known->rep == REP_R && type_equal(*known->type, type)) return known;
  Node *node = new_constant(fn, hash, REP_R);
  *node->type = type;
  return node;
}

Node *build_bare(Builder *b, Op op, Rep rep) {
  Node *node = node_new(b->fn, op, rep);
  node->origin = b->origin;
  node->site = is_r_op(op) ? node->id : b->site;
  place(node, b->block, b->before);
  return node;
}

static Node *folded(Func *fn, Node *node) {
  if (node->rep == REP_INT) node->range = find_range(node);
  Node *simpler = fold(fn, node);
  if (!simpler) return node;
  replace(node, simpler);
  return simpler;
}

Node *build_op(Builder *b, Op op, int which, Node *const *operands) {
  Node draft = {.op = op};
  for (; *operands; operands++) add_arg(b->fn, &draft, resolve(*operands));
  Node *node = build_bare(b, op, implied_rep(&draft));
  node->args = draft.args;
  node->which = which;
  return folded(b->fn, node);
}

Node *build_plus(Builder *b, Node *integer, int64_t amount) {
  return BUILD(b, OP_ADD, integer, const_int(b->fn, amount));
}

Node *build_equals(Builder *b, Node *integer, int64_t value) {
  return BUILD(b, OP_EQ, integer, const_int(b->fn, value));
}

Node *build_differs(Builder *b, Node *integer, int64_t value) {
  return BUILD(b, OP_NOT, build_equals(b, integer, value));
}

Node *build_as_real(Builder *b, Node *number) {
  return number->rep == REP_REAL ? number : BUILD(b, OP_TO_REAL, number);
}

Node *build_allocate(Builder *b, Rep rep, Node *length) {
  Node *array = build_bare(b, OP_ALLOCATE, rep);
  add_arg(b->fn, array, length);
  return array;
}

Node *build_part(Builder *b, Node *object, Part part, Rep rep) {
  Node *node = build_bare(b, OP_PART, rep);
  add_arg(b->fn, node, object);
  node->which = part;
  node->flags = b->fn->has_long_vectors ? FLAG_LONG : 0;
  node->range = find_range(node);
  return node;
}

Node *build_check(Builder *b, Node *condition, const char *cause) {
  if (is_bool(condition, true)) return NULL;
  Node *check = BUILD(b, OP_CHECK, condition, const_bool(b->fn, true));
  check->text = cause;
  return check;
}

Node *build_guess(Builder *b, Node *condition, Guess guess) {
  Node *check = build_check(b, condition, NULL);
  if (check) check->which = guess;
  return check;
}

Node *build_if(Builder *b, Node *condition) { return BUILD(b, OP_IF, condition); }

Node *build_phi(Func *fn, Node *branch, Node *yes, Node *no) {
  Builder b = build_after(fn, branch);
  return BUILD(&b, OP_PHI, branch, yes, no);
}

Node *build_loop(Builder *b, Node *count) {
  Node *loop = BUILD(b, OP_LOOP, count, const_bool(b->fn, true));
  Builder body = build_in(b, loop->blocks[0]);
  Node *index = build_bare(&body, OP_INDEX, count->rep);
  add_arg(b->fn, index, loop);
  if (index->rep == REP_INT) index->range = find_range(index);
  return loop;
}

Node *build_carry(Func *fn, Node *loop, Node *first) {
  Node *last = index_of(loop);
  EACH_CARRY (carry, loop) last = carry;
  Builder b = {fn, loop->blocks[0], last->next, loop->origin, loop->site};
  Node *carry = build_bare(&b, OP_CARRY, first->rep);
  add_arg(fn, carry, first);
  add_arg(fn, carry, carry);
  return carry;
}

Node *build_exit(Func *fn, Node *carry) {
  Node *loop = owner_of(carry);
  Builder b = build_after(fn, loop);
  Node *exit = BUILD(&b, OP_EXIT, loop, carry);
  if (exit->op == OP_EXIT) exit->name = carry->name;
  return exit;
}

Node *close_carry(Func *fn, Node *carry, Node *next) {
  carry->args.at[1] = next;
  return folded(fn, carry) == carry ? build_exit(fn, carry) : resolve(carry);
}

void set_copy(Node *node, Node *copy, int mark) {
  node->copy = copy;
  node->mark = mark;
}

Node *copy_of(Node *node, int mark) { return node->mark == mark ? resolve(node->copy) : node; }

static void copy_operands(Func *fn, Node *copy, const Node *node, int mark) {
  copy->args.count = 0;
  for (int i = 0; i < node->args.count; i++) add_arg(fn, copy, copy_of(arg(node, i), mark));
}

Node *clone_node(Builder *b, Node *node, int mark) {
  Node *copy = build_bare(b, node->op, node->rep);
  copy->flags = node->flags;
  copy->schedule = node->schedule;
  copy->which = node->which;
  copy->text = node->text;
  copy->name = node->name;
  copy->origin = node->origin;
  copy->site = node->site;
  copy->range = node->range;
  set_copy(node, copy, mark);
  copy_operands(b->fn, copy, node, mark);
  for (int i = 0; i < node->tokens.count; i++)
    add_token(b->fn, copy, copy_of(token(node, i), mark));
  for (int i = 0; i < 2 && node->blocks[i]; i++) {
    Builder inside = build_in(b, copy->blocks[i]);
    EACH_NODE (inner, node->blocks[i]) clone_node(&inside, inner, mark);
  }
  // These may refer to the end of a block, which exists only now.
  if (node->blocks[0]) copy_operands(b->fn, copy, node, mark);
  if (node->op == OP_LOOP)
    EACH_CARRY (carry, node) copy_operands(b->fn, carry->copy, carry, mark);
  return is_scalar_op(copy->op) ? folded(b->fn, copy) : copy;
}

void clone_body(Builder *b, const Node *loop, int mark) {
  EACH_NODE (node, loop->blocks[0])
    if (node->op != OP_INDEX && node->op != OP_CARRY) clone_node(b, node, mark);
}
