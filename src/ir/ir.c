// Nodes and blocks: making them and moving them.
#include "ir/ir.h"

#include "ir/functions.h"

Func *func_new(Arena *arena) {
  Func *fn = NEW(arena, Func, 1);
  fn->arena = arena;
  return fn;
}

bool trusts(const Func *fn, int site, Guess guess) {
  for (int i = 0; i < fn->wrong_guesses.count; i++) {
    WrongGuess wrong = fn->wrong_guesses.at[i];
    if (wrong.guess == guess && (wrong.site == site || wrong.site == ANY_SITE)) return false;
  }
  return true;
}

const Type *learnt_result(const Func *fn, int site) {
  for (int i = fn->wrong_guesses.count - 1; i >= 0; i--)
    if (fn->wrong_guesses.at[i].site == site && fn->wrong_guesses.at[i].result)
      return fn->wrong_guesses.at[i].result;
  return NULL;
}

int new_mark(Func *fn) { return ++fn->last_mark; }

Node *node_new(Func *fn, Op op, Rep rep) {
  Node *node = NEW(fn->arena, Node, 1);
  *node = (Node){.op = op, .rep = rep, .id = fn->node_count++, .range = {INT_MIN, INT_MAX}};
  if (rep == REP_R) node->type = NEW(fn->arena, Type, 1);
  if (op == OP_FUNCTION) node->summary = NEW(fn->arena, Summary, 1);
  int blocks = op == OP_IF
                   ? 2
                   : op == OP_LOOP || op == OP_R_PROBE || op == OP_FUNCTION || op == OP_RECURSION;
  for (int i = 0; i < blocks; i++) {
    node->blocks[i] = NEW(fn->arena, Block, 1);
    node->blocks[i]->owner = node;
  }
  return node;
}

void add_arg(Func *fn, Node *node, Node *operand) { PUSH(fn->arena, node->args, operand); }

// The node keeps its own links, so that a walk which is standing on it can go on.
void remove_node(Node *node) {
  Block *block = node->parent;
  if (!block) return;
  *(node->prev ? &node->prev->next : &block->first) = node->next;
  *(node->next ? &node->next->prev : &block->last) = node->prev;
  node->parent = NULL;
}

void place(Node *node, Block *block, Node *before) {
  remove_node(node);
  node->parent = block;
  node->next = before;
  node->prev = before ? before->prev : block->last;
  *(node->prev ? &node->prev->next : &block->first) = node;
  *(before ? &before->prev : &block->last) = node;
}

void replace(Node *node, Node *by) {
  if (!by->name && !is_const(by)) by->name = node->name;
  node->replacement = by;
  remove_node(node);
}

bool is_int(const Node *node, int64_t value) {
  return is_const(node) && node->rep == REP_INT && node->value.integer == value;
}

bool is_bool(const Node *node, bool value) {
  return is_const(node) && node->rep == REP_BOOL && node->value.integer == value;
}

bool is_counted(const Node *loop) {
  return is_bool(arg(loop, 1), true) && !is_int(arg(loop, 0), UNBOUNDED);
}
