// Gives each access that lowering has made its tokens (ir/tokens.h).
//
// An R operation checks for itself all that its accesses need, given only that a vector's array is
// as long as the vector. So an access rests on the checks of its own site that come before it, and
// on the loops and ifs around it.
#include "ir/tokens.h"
#include "lower/lower.h"

// Such an access is in range whatever the checks of single elements find.
static bool follows_own_loop(const Node *access) {
  const Node *subscript = arg(access, 1);
  return subscript->op == OP_INDEX && arg(subscript, 0)->site == access->site;
}

// `checks` are those that have passed where the access stands, in order.
static void certify_access(Func *fn, Node *access, Nodes checks) {
  for (int i = checks.count - 1; i >= 0 && checks.at[i]->site == access->site; i--)
    if (!follows_own_loop(access) || !is_within(checks.at[i], arg(arg(access, 1), 0)))
      add_token(fn, access, checks.at[i]);
  if (!access->tokens.count) add_token(fn, access, NULL);
  name_owners(fn, access);
}

static void certify_block(Func *fn, const Block *block, Nodes *checks) {
  const int outside = checks->count;
  EACH_NODE (node, block) {
    if (node->op == OP_CHECK) PUSH(fn->arena, *checks, node);
    if (is_access(node)) certify_access(fn, node, *checks);
    for (int i = 0; i < 2 && node->blocks[i]; i++) certify_block(fn, node->blocks[i], checks);
  }
  checks->count = outside;
}

void certify(Func *fn) { certify_block(fn, &fn->body, &(Nodes){0}); }
