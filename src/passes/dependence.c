// Flags the independent loops, and picks out the others for the passes that would run them apart.
#include "passes/dependence.h"

bool is_lone_dependent_loop(const Context *context, const Node *node) {
  for (const Node *loop = node; loop; loop = enclosing_loop(loop))
    if (loop->flags & FLAG_INDEPENDENT) return false;
  return is_loop(context, node) && is_counted(node);
}

bool is_long_plain_recurrence(const Context *context, const Node *node) {
  return is_lone_dependent_loop(context, node) && !contains_op(node, OP_LOOP) &&
         !contains_op(node, OP_INVOKE) && !contains_op(node, OP_BUFFER) && can_be_long(node);
}

static bool analyse(const Context *context, Node *loop) {
  find_dependence(context->fn, loop);
  return true;
}

const Pass pass_dependence = {.name = "dependence",
                              .forms = FORM_BUFFERS,
                              .prepare = find_users,
                              .check = is_loop,
                              .rewrite = analyse};
