// Stops a time loop from copying a vector of which it then overwrites the same elements each time.
//
//   for t: new = copy of u; new[S] = f(u); u = new   =>   new = copy of u
//                                                         for t: new[S] = f(u); u = new
//
// A move either swaps two buffers or leaves both with the new contents. So from the second step on,
// `new` differs from u only in S, which is about to be overwritten. If the loop keeps the step
// before too, as in `old = u; u = new`, the buffers rotate, and that holds from the third step on.
#include "analysis/invariance.h"
#include "passes/hoist.h"
#include "passes/pass.h"

typedef struct {
  Func *fn;
  Node *loop;
  Node *fresh, *reserve, *copying, *source;
  bool rotates;
} Step;

// As bufferize makes one: a buffer, room in it, and a loop that fills that room from another.
static bool find_copy(Step *s, Node *buffer) {
  s->fresh = buffer;
  s->rotates = false;
  s->reserve = buffer->next;
  s->copying = s->reserve ? s->reserve->next : NULL;
  if (buffer->op != OP_BUFFER || !s->copying || s->reserve->op != OP_RESERVE ||
      s->copying->op != OP_LOOP || !is_counted(s->copying) || arg(s->reserve, 0) != buffer)
    return false;
  const Node *index = index_of(s->copying), *read = index->next, *write = read ? read->next : NULL;
  if (!write || write->next || read->op != OP_READ || write->op != OP_WRITE) return false;
  s->source = arg(read, 0);
  return arg(read, 1) == index && arg(write, 0) == buffer && arg(write, 1) == index &&
         arg(write, 2) == read && arg(s->copying, 0) == arg(s->reserve, 1) &&
         !is_within(s->source, s->loop) && !is_within(arg(s->reserve, 1), s->loop);
}

// Whether the write happens, and where, is the same in every step.
static bool is_steady(const Step *s, const Node *write) {
  return !variation_of(s->fn, arg(write, 1), s->loop) &&
         !variation_of(s->fn, owner_of(write), s->loop);
}

static bool is_the_move(const Step *s, const Node *node) {
  return node->op == OP_MOVE && arg(node, 0) == s->source && arg(node, 1) == s->fresh;
}

// old = u, which is all that changes `old`.
static bool keeps_last_step(const Step *s, const Node *node) {
  if (node->op != OP_MOVE || arg(node, 1) != s->source || owner_of(node) != s->loop) return false;
  const Node *old = arg(node, 0);
  for (int i = 0; i < old->users.count; i++)
    if (old->users.at[i] != node && old->users.at[i]->op != OP_READ &&
        is_within(old->users.at[i], s->loop))
      return false;
  return node->next && is_the_move(s, node->next);
}

// The copy is written, and only then read or moved back, which is all that changes its source.
static bool is_overwritten_alike(Step *s) {
  int last_write = 0, first_use = INT_MAX;
  for (int i = 0; i < s->fresh->users.count; i++) {
    const Node *user = s->fresh->users.at[i];
    int position = statement_of(user, s->loop)->position;
    if (user == s->reserve || owner_of(user) == s->copying) continue;
    if (user->op == OP_WRITE && is_steady(s, user))
      last_write = (int)most(last_write, position);
    else if (user->op == OP_READ || is_the_move(s, user))
      first_use = (int)least(first_use, position);
    else
      return false;
  }
  for (int i = 0; i < s->source->users.count; i++) {
    const Node *user = s->source->users.at[i];
    if (!is_within(user, s->loop) || user->op == OP_READ || is_the_move(s, user)) continue;
    if (!keeps_last_step(s, user)) return false;
    s->rotates = true;
  }
  return last_write < first_use;
}

static void copy_only_at_first(const Step *s) {
  if (!s->rotates) {
    hoist_out_of(s->reserve, s->loop);
    hoist_out_of(s->copying, s->loop);
    return;
  }
  Builder b = build_before(s->fn, s->copying);
  Node *is_early = BUILD(&b, OP_LT, index_of(s->loop), const_int(s->fn, 2));
  s->copying->args.at[0] = BUILD(&b, OP_SELECT, is_early, arg(s->copying, 0), const_int(s->fn, 0));
}

bool hoist_copies(Func *fn, Node *loop) {
  Step s = {.fn = fn, .loop = loop};
  bool changed = false;
  for (Node *node = loop->blocks[0]->first; node; node = node->next) {
    if (!find_copy(&s, node)) continue;
    find_users(fn);
    if (!is_overwritten_alike(&s)) continue;
    node = node->prev;
    hoist_out_of(s.fresh, loop);
    copy_only_at_first(&s);
    changed = note_case(fn, "double-buffer");
  }
  return changed;
}
