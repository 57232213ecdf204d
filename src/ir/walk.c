// Finding one's way among nodes: what lies within what, what comes next, and what uses what.
#include "ir/ir.h"

Node *after_results(const Node *owner) {
  Node *after = owner->next;
  EACH_RESULT (result, owner) after = result->next;
  return after;
}

Node *exit_of(const Node *carry) {
  EACH_RESULT (exit, owner_of(carry))
    if (arg(exit, 1) == carry) return exit;
  return NULL;
}

bool is_within(const Node *node, const Node *owner) {
  for (node = owner_of(node); node; node = owner_of(node))
    if (node == owner) return true;
  return false;
}

bool is_in_function(const Func *fn, const Node *node) {
  while (owner_of(node)) node = owner_of(node);
  return node->parent == &fn->body;
}

Nodes list_loops(Func *fn) {
  Nodes loops = {0};
  for (Node *node = fn->body.first; node;
       node = node->op == OP_FUNCTION ? node->next : following(node, NULL))
    if (node->op == OP_LOOP) PUSH(fn->arena, loops, node);
  return loops;
}

static const Block *block_around(const Block *block) {
  return block->owner ? block->owner->parent : NULL;
}

bool block_encloses(const Block *outer, const Block *inner) {
  while (inner && inner != outer) inner = block_around(inner);
  return inner;
}

bool are_exclusive(const Block *a, const Block *b) {
  for (; a && a->owner; a = block_around(a)) {
    const Block *other = a->owner->blocks[a == a->owner->blocks[0]];
    if (other && block_encloses(other, b)) return true;
  }
  return false;
}

Node *enclosing_loop(const Node *node) {
  Node *owner = owner_of(node);
  while (owner && owner->op != OP_LOOP) owner = owner_of(owner);
  return owner;
}

Node *first_within(const Node *root) {
  for (int i = 0; i < 2 && root->blocks[i]; i++)
    if (root->blocks[i]->first) return root->blocks[i]->first;
  return NULL;
}

Node *following(const Node *node, const Node *root) {
  Node *inner = first_within(node);
  if (inner) return inner;
  while (!node->next) {
    const Node *owner = owner_of(node);
    if (!owner) return NULL;
    const Block *second = owner->blocks[1];
    if (second && second != node->parent && second->first) return second->first;
    if (owner == root) return NULL;
    node = owner;
  }
  return node->next;
}

static bool is_invariant_within(const Node *value, const Node *loop, int depth) {
  if (!is_within(value, loop)) return true;
  for (int i = 0; i < value->args.count; i++)
    if (depth == 0 || !is_invariant_within(arg(value, i), loop, depth - 1)) return false;
  return is_scalar_op(value->op);
}

bool is_invariant(const Node *value, const Node *loop) {
  enum { MAX_DEPTH = 6 };
  return is_invariant_within(value, loop, MAX_DEPTH);
}

bool contains_op(const Node *root, Op op) {
  EACH_NODE_WITHIN (node, root)
    if (node->op == op) return true;
  return false;
}

bool is_replaced(const Node *array) {
  if (array->op != OP_PART) return false;
  const Node *object = arg(array, 0);
  while (object->op == OP_ELEMENT) object = arg(object, 0);
  return object->op == OP_INPUT && object->flags & FLAG_REPLACED;
}

bool comes_of_call(const Node *node) {
  while (node->op == OP_PART || node->op == OP_ELEMENT || node->op == OP_HANDLE || has(node, VIEWS))
    node = arg(node, 0);
  return node->op == OP_EVALUATE;
}

bool can_be_long(const Node *loop) {
  enum { SHORT_COUNT = 1024 };
  return arg(loop, 0)->range.high > SHORT_COUNT || contains_op(loop, OP_LOOP) ||
         contains_op(loop, OP_INVOKE);
}

bool has_host_step(const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (is_host_step(node)) return true;
  return false;
}

bool writes_to(const Node *loop, const Node *buffer) {
  EACH_NODE_WITHIN (node, loop)
    if ((node->op == OP_WRITE || node->op == OP_ACCUMULATE || node->op == OP_MOVE ||
         node->op == OP_DRAW_INTO || node->op == OP_SORT_WITHIN) &&
        arg(node, 0) == buffer)
      return true;
  return false;
}

bool starts_own_copy(const Node *loop, const Node *copies) {
  EACH_NODE_WITHIN (node, loop)
    if (node->op == OP_WRITE && arg(node, 0) == copies) return true;
  return false;
}

bool is_changed_in(const Node *loop, const Node *buffer) {
  for (int i = 0; i < buffer->users.count; i++)
    if (buffer->users.at[i]->op != OP_READ && is_within(buffer->users.at[i], loop)) return true;
  return false;
}

Node *statement_of(const Node *node, const Node *owner) {
  while (owner_of(node) != owner) node = owner_of(node);
  return (Node *)node;
}

void remove_within(const Node *root, Op op) {
  for (Node *node = first_within(root), *next; node; node = next) {
    next = following(node, root);
    if (node->op == op) remove_node(node);
  }
}

void mark_slice(Node *value, const Node *loop, int mark) {
  if (!is_within(value, loop) || value->mark == mark) return;
  value->mark = mark;
  if (value->op == OP_CARRY && owner_of(value) == loop) return;
  for (int i = 0; i < value->args.count; i++) mark_slice(arg(value, i), loop, mark);
  mark_slice(owner_of(value), loop, mark);
}

const Node *last_within(const Node *node) {
  for (int i = 1; i >= 0; i--)
    if (node->blocks[i] && node->blocks[i]->last) return last_within(node->blocks[i]->last);
  return node;
}

void find_users(Func *fn) {
  int position = 0;
  EACH_NODE_OF (node, fn) {
    node->users.count = 0;
    node->position = position++;
  }
  EACH_NODE_OF (node, fn)
    for (int i = 0; i < node->args.count; i++)
      if (!is_const(arg(node, i))) PUSH(fn->arena, arg(node, i)->users, node);
}

void refresh_users(Func *fn) {
  if (!fn->has_fresh_users) find_users(fn);
  fn->has_fresh_users = true;
}

void find_users_within(Func *fn, const Node *loop) {
  EACH_NODE_WITHIN (node, loop) node->users.count = 0;
  for (Node *node = (Node *)loop; node; node = following(node, loop))
    for (int i = 0; i < node->args.count; i++)
      if (is_within(arg(node, i), loop)) PUSH(fn->arena, arg(node, i)->users, node);
}
