// Keeps an element that a loop changes again and again in a variable.
//
//   for k: y[i] = f(y[i], k)   =>   if the loop runs: v = y[i]; for k: v = f(v, k); y[i] = v
//   for k: if (c) y[i] = k      =>   for k: if (c) v = k; if any c held: y[i] = v
//
// The loop stays serial, so the order is still R's.
#include "ir/affine.h"
#include "ir/tokens.h"
#include "passes/dependence.h"
#include "passes/nest.h"

static bool stays_put(Node *subscript, const Node *loop) {
  Affine form = affine_of(subscript);
  return affine_follows_index(&form, loop) && !affine_factor(&form, index_of(loop));
}

// Whether the loop's other uses of the buffer are all earlier reads of that element.
static bool is_only_read_before(const Node *write, const Node *loop) {
  const Nodes *users = &arg(write, 0)->users;
  for (int i = 0; i < users->count; i++) {
    const Node *user = users->at[i];
    if (user != write && is_within(user, loop) &&
        (user->op != OP_READ || user->position > write->position ||
         !are_equal_integers(arg(user, 1), arg(write, 1))))
      return false;
  }
  return true;
}

// The host would have to fetch the element for a loop that it launches.
static bool is_inner_serial_loop(const Context *context, const Node *node) {
  return node->op == OP_LOOP && is_counted(node) && !(node->flags & FLAG_INDEPENDENT) &&
         !is_lone_dependent_loop(context, node);
}

static void keep_in_carry(Func *fn, Node *write, Node *loop) {
  Node *buffer = arg(write, 0);
  Builder before = build_before(fn, loop);
  Affine form = affine_of(arg(write, 1));
  Node *at = build_affine(&before, &form), *first = BUILD(&before, OP_READ, buffer, at);
  swap_token(fn, inherit_tokens(fn, first, write), loop, owner_of(loop));
  Node *carry = build_carry(fn, loop, first), *last = close_carry(fn, carry, arg(write, 2));
  for (int i = 0; i < buffer->users.count; i++)
    if (buffer->users.at[i] != write && is_within(buffer->users.at[i], loop))
      replace(buffer->users.at[i], carry);
  write->args.at[1] = at;
  write->args.at[2] = last;
  hand_over_tokens(fn, write, loop, owner_of(loop)); // its value comes only once they have held
  place(write, loop->parent, NULL);
}

static bool promote(const Context *context, Node *loop) {
  Func *fn = context->fn;
  Nodes writes = {0};
  EACH_NODE (node, loop->blocks[0])
    if (node->op == OP_WRITE && stays_put(arg(node, 1), loop) && is_only_read_before(node, loop))
      PUSH(fn->arena, writes, node);
  if (!writes.count) return false;
  Builder b = build_before(fn, loop);
  run_only_if(fn, loop, BUILD(&b, OP_LT, const_int(fn, 0), arg(loop, 0)));
  for (int i = 0; i < writes.count; i++) keep_in_carry(fn, writes.at[i], loop);
  find_users(fn);
  return true;
}

static bool is_only_use(const Node *write, const Node *loop) {
  const Nodes *users = &arg(write, 0)->users;
  for (int i = 0; i < users->count; i++)
    if (users->at[i] != write && is_within(users->at[i], loop)) return false;
  return !is_within(arg(write, 0), loop);
}

// What a loop ends with that starts with `first`, and takes `value` whenever the branch is taken.
static Node *last_taken(Func *fn, Node *branch, Node *first, Node *value) {
  Node *carry = build_carry(fn, owner_of(branch), first);
  return close_carry(fn, carry, build_phi(fn, branch, value, carry));
}

static void put_off(Func *fn, Node *write) {
  Node *branch = owner_of(write), *loop = owner_of(branch), *value = arg(write, 2);
  Node *was_taken = last_taken(fn, branch, const_bool(fn, false), const_bool(fn, true));
  write->args.at[2] = last_taken(fn, branch, const_scalar(fn, value->rep, (Scalar){0}), value);
  Builder b = build_after(fn, loop);
  Affine form = affine_of(arg(write, 1));
  write->args.at[1] = build_affine(&b, &form);
  Node *if_taken = build_if(&b, was_taken);
  hand_over_tokens(fn, write, loop, if_taken);
  place(write, if_taken->blocks[0], NULL);
}

static bool put_off_writes(Func *fn, Node *loop) {
  Nodes writes = {0};
  EACH_NODE (branch, loop->blocks[0])
    if (branch->op == OP_IF)
      EACH_NODE (node, branch->blocks[0])
        if (node->op == OP_WRITE && stays_put(arg(node, 1), loop) && is_only_use(node, loop))
          PUSH(fn->arena, writes, node);
  for (int i = 0; i < writes.count; i++) put_off(fn, writes.at[i]);
  if (writes.count) find_users(fn);
  return writes.count > 0;
}

static bool promote_in_loop(const Context *context, Node *owner) {
  if (!is_inner_serial_loop(context, owner)) return false;
  bool is_plain = !contains_op(owner, OP_LOOP) && !contains_op(owner, OP_BUFFER);
  bool changed = put_off_writes(context->fn, owner);
  return (is_plain && promote(context, owner)) || changed;
}

const Pass pass_promote = {.name = "promote",
                           .forms = FORM_BUFFERS,
                           .backward = true,
                           .prepare = find_users,
                           .update = promote_in_loop,
                           .finish = speculate};
