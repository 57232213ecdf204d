// Nodes and blocks: making them, moving them and finding one's way among them.
#include "ir/ir.h"

#include <string.h>

#define AS_INFO(id, name, signature, properties) [OP_##id] = {name, signature, properties},
#define AS_R_INFO(id, name, signature, properties, ...)                                            \
  AS_INFO(id, name, signature, (properties) | R_LEVEL)
#define AS_SCALAR_INFO(id, name, signature, properties, ...)                                       \
  AS_INFO(id, name, signature, (properties) | SCALAR)
const OpInfo op_info[OP_COUNT] = {CONTROL_OPS(AS_INFO) R_OPS(AS_R_INFO) SCALAR_OPS(AS_SCALAR_INFO)
                                      MEMORY_OPS(AS_INFO)};

#define AS_MATH_INFO(id, name, arity, cost, warns, host) {arity, cost, warns},
#define AS_MATH_NAME(id, name, ...) name,
const MathInfo math_info[MATH_COUNT] = {MATH_FUNCTIONS(AS_MATH_INFO)};
const char *const math_names[MATH_COUNT + 1] = {MATH_FUNCTIONS(AS_MATH_NAME) NULL};

const char *const distribution_names[] = {DISTRIBUTIONS(AS_MATH_NAME) NULL};

const char *const rep_names[] = {"none",     "r",    "bool",  "int", "real",
                                 "logicals", "ints", "reals", NULL};
const char *const flag_names[] = {"likely",      "exact",    "overflow", "speculated", "written",
                                  "independent", "kernel",   "grid",     "stepped",    "lanes",
                                  "unsupported", "may_warn", "long",     "rare",       NULL};

const char *const *which_names(Op op) {
  static const char *const guesses[] = {
      "replay",      "same_length", "positive",   "within",   "direction", "whole",
      "whole_start", "not_na",      "finite",     "counting", "disjoint",  "usual",
      "no_warning",  "even",        "fits_float", "forgets",  "apart",     NULL};
  static const char *const combines[] = {"ordered", "sum",  "product", "min",
                                         "max",     "last", "partner", NULL};
  static const char *const parts[] = {"data",    "length",  "tag",     "rank",    "extent1",
                                      "extent2", "extent3", "extent4", "labels1", "labels2",
                                      "labels3", "labels4", "extras",  NULL};
  static const char *const outputs[] = {"variable", "enclosing", "result",
                                        "visible",  "returns",   NULL};
  switch (op) {
  case OP_OUTPUT: return outputs;
  case OP_R_MATH:
  case OP_MATH: return math_names;
  case OP_R_DRAW:
  case OP_DRAW:
  case OP_RECORD: return distribution_names;
  case OP_CHECK: return guesses;
  case OP_CARRY: return combines;
  case OP_PART: return parts;
  default: return NULL;
  }
}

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

int new_mark(Func *fn) { return ++fn->last_mark; }

Node *node_new(Func *fn, Op op, Rep rep) {
  Node *node = NEW(fn->arena, Node, 1);
  *node = (Node){.op = op, .rep = rep, .id = fn->node_count++, .range = {INT_MIN, INT_MAX}};
  if (rep == REP_R) node->type = NEW(fn->arena, Type, 1);
  int blocks = op == OP_IF ? 2 : op == OP_LOOP || op == OP_R_PROBE;
  for (int i = 0; i < blocks; i++) {
    node->blocks[i] = NEW(fn->arena, Block, 1);
    node->blocks[i]->owner = node;
  }
  return node;
}

void add_arg(Func *fn, Node *node, Node *operand) { PUSH(fn->arena, node->args, operand); }

char operand_letter(Op op, int position) {
  const char *signature = op_info[op].signature;
  int listed = (int)strcspn(signature, "*>");
  if (position < listed) return signature[position];
  if (signature[listed] == '*') return signature[listed - 1];
  return '\0';
}

Rep implied_rep(const Node *node) {
  char result = strchr(op_info[node->op].signature, '>')[1];
  switch (result) {
  case 'r': return REP_R;
  case 'b': return REP_BOOL;
  case 'i': return REP_INT;
  case 'd': return REP_REAL;
  case 'e': return element_rep(arg(node, 0)->rep);
  default:
    for (int i = 0; i < node->args.count; i++)
      if (operand_letter(node->op, i) == result) return arg(node, i)->rep;
    return REP_NONE;
  }
}

// The node keeps its own links, so that a walk which is standing on it can go on.
static void unlink_node(Node *node) {
  Block *block = node->parent;
  if (!block) return;
  *(node->prev ? &node->prev->next : &block->first) = node->next;
  *(node->next ? &node->next->prev : &block->last) = node->prev;
  node->parent = NULL;
}

void place(Node *node, Block *block, Node *before) {
  unlink_node(node);
  node->parent = block;
  node->next = before;
  node->prev = before ? before->prev : block->last;
  *(node->prev ? &node->prev->next : &block->first) = node;
  *(before ? &before->prev : &block->last) = node;
}

void remove_node(Node *node) { unlink_node(node); }

void replace(Node *node, Node *by) {
  if (!by->name && !is_const(by)) by->name = node->name;
  node->replacement = by;
  unlink_node(node);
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

bool contains_op(const Node *root, Op op) {
  EACH_NODE_WITHIN (node, root)
    if (node->op == op) return true;
  return false;
}

bool has_host_step(const Node *loop) {
  EACH_NODE_WITHIN (node, loop)
    if (is_host_step(node)) return true;
  return false;
}

bool writes_to(const Node *loop, const Node *buffer) {
  EACH_NODE_WITHIN (node, loop)
    if ((node->op == OP_WRITE || node->op == OP_ACCUMULATE || node->op == OP_MOVE) &&
        arg(node, 0) == buffer)
      return true;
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

int node_cost(const Node *node) {
  switch (node->op) {
  case OP_MATH: return math_info[node->which].cost;
  case OP_DIV:
  case OP_ADD_ERROR: return 5;
  case OP_RANDOM: return 40;
  case OP_QUOTIENT:
  case OP_MOD: return 10;
  case OP_INDEX:
  case OP_CARRY:
  case OP_EXIT:
  case OP_BUFFER: return 0;
  default: return 1;
  }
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
