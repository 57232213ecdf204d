// Keeps a time loop's odd assignments, such as `u[1] <- u[2]`, on a graphics card. If the host made
// them, it would wait for the card and copy an element at each step.
#include "ir/tokens.h"
#include "passes/pass.h"

static bool is_small_work(const Node *node) {
  if (node->blocks[0])
    return !(node->flags & FLAG_KERNEL) && !contains_op(node, OP_LOOP) &&
           !contains_op(node, OP_RESERVE) && !contains_op(node, OP_MOVE) &&
           !contains_op(node, OP_SORT_WITHIN) && !has_host_step(node);
  return is_scalar_op(node->op) || node->op == OP_READ || node->op == OP_WRITE ||
         node->op == OP_CHECK || node->op == OP_PHI || node->op == OP_EXIT;
}

static bool writes(const Node *node) { return node->op == OP_WRITE || contains_op(node, OP_WRITE); }

static bool is_used_beyond(const Node *node, const Node *last) {
  for (int i = 0; i < node->users.count; i++) {
    const Node *user = node->users.at[i];
    if (user->position > last_within(last)->position || user->position < node->position)
      return true;
  }
  return false;
}

// The last write of the small work from `first`, if no value of all that is wanted afterwards.
static Node *end_of_stretch(Node *first) {
  Node *last = NULL;
  for (Node *node = first; node && is_small_work(node); node = node->next)
    if (writes(node)) last = node;
  for (const Node *node = first; last && node != last->next; node = node->next)
    if (is_used_beyond(node, last)) return NULL;
  return last;
}

static bool is_stepped_on_gpu(const Context *context, const Node *node) {
  return is_for_gpu(context) && node->flags & FLAG_STEPPED && node->flags & FLAG_KERNEL;
}

static bool keep_on_device(const Context *context, Node *loop) {
  find_users(context->fn);
  for (Node *node = loop->blocks[0]->first; node; node = node->next) {
    Node *last = is_join(node) ? NULL : end_of_stretch(node);
    if (!last) continue;
    Builder b = build_before(context->fn, node);
    b.origin = loop->origin;
    Node *kernel = build_loop(&b, const_int(b.fn, 1));
    kernel->flags = FLAG_KERNEL;
    kernel->text = loop->text;
    while (kernel->blocks[0]->last != last) place(kernel->next, kernel->blocks[0], NULL);
    node = kernel;
  }
  return true;
}

const Pass pass_keep_on_device = {.name = "keep-on-device",
                                  .forms = FORM_BUFFERS,
                                  .check = is_stepped_on_gpu,
                                  .rewrite = keep_on_device,
                                  .finish = speculate};
