// Giving an access its tokens, and telling whether they hold.
#include "ir/tokens.h"

static bool names(const Node *access, const Node *wanted) {
  for (int i = 0; i < access->tokens.count; i++)
    if (token(access, i) == wanted) return true;
  return false;
}

Node *add_token(Func *fn, Node *access, Node *added) {
  added = added ? resolve(added) : const_bool(fn, true);
  if (!is_speculated(access) && !names(access, added)) PUSH(fn->arena, access->tokens, added);
  return access;
}

void tidy_tokens(Func *fn, Node *access) {
  const int count = access->tokens.count;
  bool has_check = false;
  for (int i = 0; i < count; i++) has_check |= token(access, i)->op == OP_CHECK;
  access->tokens.count = 0;
  for (int i = 0; i < count; i++)
    if (!has_check || !is_const(token(access, i))) add_token(fn, access, token(access, i));
}

Node *name_owners(Func *fn, Node *access) {
  for (Node *owner = owner_of(access); owner && owner->op != OP_FUNCTION; owner = owner_of(owner))
    add_token(fn, access, owner);
  return access;
}

void add_token_within(Func *fn, const Node *owner, Node *added) {
  EACH_NODE_WITHIN (node, owner)
    if (is_access(node)) add_token(fn, node, added);
}

Node *build_read(Builder *b, Node *buffer, Node *at) {
  return add_token(b->fn, BUILD(b, OP_READ, buffer, at), NULL);
}

Node *build_write(Builder *b, Node *buffer, Node *at, Node *value) {
  return add_token(b->fn, BUILD(b, OP_WRITE, buffer, at, value), NULL);
}

static void make_speculated(Node *access) {
  access->flags |= FLAG_SPECULATED;
  access->tokens.count = 0;
}

Node *inherit_tokens(Func *fn, Node *access, const Node *model) {
  if (is_speculated(model)) make_speculated(access);
  for (int i = 0; i < model->tokens.count; i++) add_token(fn, access, token(model, i));
  return access;
}

void swap_token(Func *fn, Node *node, const Node *old, Node *new) {
  for (int i = 0; i < node->tokens.count; i++)
    if (token(node, i) == old) node->tokens.at[i] = new ? new : const_bool(fn, true);
  for (int i = 0; i < 2 && node->blocks[i]; i++)
    EACH_NODE (inner, node->blocks[i]) swap_token(fn, inner, old, new);
}

void hand_over_tokens(Func *fn, Node *access, const Node *owner, Node *heir) {
  const Nodes old = access->tokens;
  access->tokens = (Nodes){0};
  for (int i = 0; i < old.count; i++) {
    Node *each = resolve(old.at[i]);
    bool is_left = each == owner || is_within(each, owner);
    if (is_left && each->op == OP_CHECK) add_token(fn, access, NULL);
    add_token(fn, access, is_left ? heir : each);
  }
}

static bool holds(const Node *named, const Node *access) {
  if (named->blocks[0]) return is_within(access, named);
  if (named->op != OP_CHECK) return is_bool(named, true);
  return named->parent && block_encloses(named->parent, access->parent) &&
         named->position < access->position;
}

const char *token_fault(const Node *node) {
  if (!is_access(node) || is_speculated(node))
    return node->tokens.count ? "has tokens, and no use for them" : NULL;
  bool is_bounded = false;
  for (int i = 0; i < node->tokens.count; i++) {
    if (!holds(token(node, i), node)) return "does not stand behind all that it rests on";
    is_bounded |= !token(node, i)->blocks[0];
  }
  return is_bounded ? NULL : "names no check that it rests on";
}

void speculate(Func *fn) {
  int position = 0;
  EACH_NODE_OF (node, fn) node->position = position++;
  EACH_NODE_OF (node, fn)
    if (is_access(node) && token_fault(node)) make_speculated(node);
}
