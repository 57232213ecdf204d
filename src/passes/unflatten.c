// Splits a loop over the cells of a matrix into its columns and rows, where it works those out.
//
//   for k < n * m: f(k %% n, k %/% n)   =>   for j < m: for i < n: f(i, j)
//
// Lanes then read neighbours instead of dividing and gathering. A GPU is better off with the one
// long loop.
#include "ir/affine.h"
#include "passes/nest.h"
#include "passes/pass.h"

// The extent that the index is divided by, or NULL.
static Node *divisor_of(const Node *loop) {
  const Nodes *users = &index_of(loop)->users;
  for (int i = 0; i < users->count; i++) {
    const Node *user = users->at[i];
    if ((user->op == OP_MOD || user->op == OP_QUOTIENT) && arg(user, 0) == index_of(loop) &&
        !is_within(arg(user, 1), loop))
      return arg(user, 1);
  }
  return NULL;
}

static Node *other_factor(const Node *product, Node *factor) {
  for (int i = 0; product->op == OP_MUL && i < 2; i++)
    if (are_equal_integers(arg(product, i), factor)) return arg(product, 1 - i);
  return NULL;
}

static bool unflatten(const Context *context, Node *loop) {
  Func *fn = context->fn;
  if (context->target->lanes == 1 || !(loop->flags & FLAG_INDEPENDENT)) return false;
  Node *rows = divisor_of(loop), *columns = rows ? other_factor(arg(loop, 0), rows) : NULL;
  if (!columns || rows->range.high < context->target->lanes ||
      !trusts(fn, loop->site, GUESS_POSITIVE))
    return false;
  Builder b = build_before(fn, loop);
  build_guess(&b, BUILD(&b, OP_LE, const_int(fn, 0), rows), GUESS_POSITIVE);
  Node *outer = nest_loop(fn, loop, columns), *cell = recount(fn, loop, rows);
  outer->flags = loop->flags;
  loop->flags &= FLAG_INDEPENDENT | FLAG_WRITTEN;
  b = build_at_start(fn, loop);
  replace(cell, BUILD(&b, OP_OFFSET, index_of(loop), rows, index_of(outer)));
  return true;
}

const Pass pass_unflatten = {.name = "unflatten",
                             .forms = FORM_BUFFERS,
                             .prepare = find_users,
                             .check = is_loop,
                             .rewrite = unflatten};
