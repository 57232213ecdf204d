// Carries what a serial loop has just written, instead of reading it back.
//
//   for i: y[i] = f(y[i - 1])   =>   last = y[-1]
//                                    for i: y[i] = last = f(last)
//
// The recurrence is then among scalars, where the passes that split one can see it. The
// write stays, so any other read finds in memory what it did before.
#include "analysis/recurrence.h"
#include "ir/affine.h"
#include "ir/tokens.h"
#include "passes/dependence.h"

enum { MAX_LAG = 4 };

// The operand of a subscript that moves with the loop, or -1 for the subscript itself.
static int moving_operand(const Node *subscript, const Node *loop) {
  if (subscript->op != OP_OFFSET) return -1;
  return is_within(arg(subscript, 0), loop) ? 0 : 2;
}

// How many iterations ago the loop wrote what it reads, or 0 unless that is known.
static int64_t lag_of(Node *read, Node *written, const Node *loop) {
  int moving = moving_operand(written, loop);
  if (moving >= 0) {
    if (read->op != OP_OFFSET || arg(read, 1) != arg(written, 1) ||
        is_within(arg(written, 1), loop) || is_within(arg(written, 2 - moving), loop) ||
        !are_equal_integers(arg(read, 2 - moving), arg(written, 2 - moving)))
      return 0;
    return lag_of(arg(read, moving), arg(written, moving), loop);
  }
  Affine form = affine_of(written), gap = affine_difference(written, read);
  int64_t step = affine_factor(&form, index_of(loop));
  bool is_behind = affine_follows_index(&form, loop) && step && !gap.overflowed && !gap.count &&
                   gap.constant % step == 0;
  return is_behind ? gap.constant / step : 0;
}

// Where the loop would have written in an iteration before its first.
static Node *subscript_at(Builder *b, Node *subscript, const Node *loop, int64_t iteration) {
  int moving = moving_operand(subscript, loop);
  if (moving >= 0) {
    Node *operands[] = {arg(subscript, 0), arg(subscript, 1), arg(subscript, 2), NULL};
    operands[moving] = subscript_at(b, operands[moving], loop, iteration);
    return build_op(b, OP_OFFSET, 0, operands);
  }
  Affine form = affine_of(subscript);
  Affine back = affine_difference(const_int(b->fn, iteration), index_of(loop));
  affine_add(&form, &back, affine_factor(&form, index_of(loop)));
  return build_affine(b, &form);
}

// The lag of a user of the write's buffer, if it is a read in the loop that can be carried. Or 0.
static int64_t carried_lag(const Node *user, const Node *write, const Node *loop) {
  if (user->op != OP_READ || !is_within(user, loop)) return 0;
  int64_t lag = lag_of(arg(user, 1), arg(write, 1), loop);
  return lag >= 1 && lag <= MAX_LAG ? lag : 0;
}

// The greatest of those, or 0 if anything else in the loop changes the buffer.
static int64_t deepest_lag(const Node *write, const Node *loop) {
  const Nodes *users = &arg(write, 0)->users;
  int64_t deepest = 0;
  for (int i = 0; i < users->count; i++) {
    const Node *user = users->at[i];
    if (user != write && user->op != OP_READ && is_within(user, loop)) return 0;
    deepest = most(deepest, carried_lag(user, write, loop));
  }
  return deepest;
}

static void carry_instead(Func *fn, Node *write, Node *loop, int64_t depth) {
  Node *buffer = arg(write, 0), *ago[MAX_LAG + 1] = {arg(write, 2)};
  Builder b = build_before(fn, loop);
  for (int lag = 1; lag <= depth; lag++) {
    Node *first = BUILD(&b, OP_READ, buffer, subscript_at(&b, arg(write, 1), loop, -lag));
    ago[lag] = build_carry(fn, loop, first);
    ago[lag]->args.at[1] = ago[lag - 1];
  }
  for (int i = 0; i < buffer->users.count; i++) {
    int64_t lag = carried_lag(buffer->users.at[i], write, loop);
    if (lag) replace(buffer->users.at[i], ago[lag]);
  }
}

static bool forward(const Context *context, Node *loop) {
  bool changed = false;
  for (Node *node = index_of(loop); node; node = node->next) {
    int64_t depth = node->op == OP_WRITE ? deepest_lag(node, loop) : 0;
    if (depth) carry_instead(context->fn, node, loop, depth);
    changed |= depth > 0;
  }
  return changed;
}

const Pass pass_forward = {.name = "forward",
                           .forms = FORM_BUFFERS,
                           .prepare = find_users,
                           .check = is_long_plain_recurrence,
                           .rewrite = forward,
                           .finish = speculate};
