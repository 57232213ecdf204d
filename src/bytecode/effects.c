// Watches code as it is read, for assignments, draws and work that may not end.
#include "bytecode/effects.h"

#include "ir/functions.h"

Watch begin_watch(Reader *r) {
  const Watch watch = {count_draws(r), r->oldest_assigned, r->b.fn->awaits_promise};
  r->oldest_assigned = INT_MAX;
  open_journal(r);
  return watch;
}

// A loop changes what it might assign, if only to the value of a promise.
Effect end_watch(Reader *r, Watch watch) {
  bool has_assigned = r->oldest_assigned < r->journal->variable_count;
  for (int i = 0; i < r->journal->changes.count; i++)
    has_assigned |=
        !is_same(r->journal->changes.at[i].before, r->journal->changes.at[i].variable->value);
  close_journal(r);
  r->oldest_assigned = (int)least(r->oldest_assigned, watch.oldest_assigned);
  if (has_assigned || r->is_dead || r->b.fn->awaits_promise != watch.awaited_promise)
    return OTHER_EFFECT;
  return count_draws(r) == watch.draws ? NO_EFFECT : DRAWS;
}

// A user's loop may not end, and recursion may as good as not.
bool is_rash(const Node *node) {
  return node->flags & FLAG_WRITTEN || node->op == OP_RECURSE || may_not_end(node);
}

bool is_rash_since(const Reader *r, const Node *last) {
  for (const Node *node = last ? last->next : r->b.block->first; node != r->b.before;
       node = node->next) {
    if (is_rash(node)) return true;
    EACH_NODE_WITHIN (inner, node)
      if (is_rash(inner)) return true;
  }
  return false;
}

Node *evaluate_argument(Reader *r, Value argument, bool is_certain) {
  const Node *last = last_built(r);
  const Watch watch = begin_watch(r);
  r->doubts += !is_certain;
  Value value = force(r, argument);
  r->doubts -= !is_certain;
  const Effect effect = end_watch(r, watch);
  if (effect == OTHER_EFFECT || value.kind != VALUE_DATA) return NULL;
  return is_certain || (effect == NO_EFFECT && !is_rash_since(r, last)) ? value.node : NULL;
}
