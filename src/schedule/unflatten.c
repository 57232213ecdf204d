// Splits a loop over the cells of a matrix into its columns and rows, where it works those out.
//
//   for k < n * m: f(k %% n, k %/% n)   =>   for j < m: for i < n: f(i, j)
//
// Lanes then read neighbours instead of dividing and gathering. Long columns are cut into bands, so
// that a few of them still keep every core busy. A GPU is better off with the one long loop.
#include "ir/affine.h"
#include "ir/tokens.h"
#include "passes/nest.h"
#include "passes/pass.h"
#include "passes/producer.h"

static Node *band_size(Func *fn) { return const_int(fn, block_size(fn, 1 << 13, 18)); }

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

// The loop around `loop` goes over the bands of each column in turn.
static void go_down_band(Func *fn, Node *loop, Node *rows, Node *bands) {
  Builder b = build_before(fn, loop);
  Node *piece = index_of(owner_of(loop)), *column = piece;
  Strip band = {const_int(fn, 0), rows};
  if (!is_int(bands, 1)) {
    column = BUILD(&b, OP_QUOTIENT, piece, bands);
    band = build_strip(&b, BUILD(&b, OP_MOD, piece, bands), band_size(fn), rows);
  }
  Node *cell = recount(fn, loop, band.count);
  b = build_at_start(fn, loop);
  replace(cell, BUILD(&b, OP_OFFSET, BUILD(&b, OP_ADD, index_of(loop), band.first), rows, column));
}

static bool unflatten(const Context *context, Node *loop) {
  Func *fn = context->fn;
  if (context->target->lanes == 1 || !(loop->flags & FLAG_INDEPENDENT)) return false;
  Node *rows = divisor_of(loop), *columns = rows ? columns_for(fn, loop, rows) : NULL;
  if (!columns || rows->range.high < context->target->lanes ||
      !trusts(fn, loop->site, GUESS_POSITIVE))
    return false;
  Builder b = build_before(fn, loop);
  Node *guesses[] = {BUILD(&b, OP_LE, const_int(fn, 0), rows),
                     BUILD(&b, OP_EQ, BUILD(&b, OP_MUL, rows, columns), arg(loop, 0))};
  for (int i = 0; i < COUNT_OF(guesses); i++)
    add_token_within(fn, loop, build_guess(&b, guesses[i], GUESS_POSITIVE));
  bool may_be_tall = loop->flags & FLAG_GRID && !are_equal_integers(rows, columns);
  Node *bands = may_be_tall ? build_ceiling_quotient(&b, rows, band_size(fn)) : const_int(fn, 1);
  Node *outer = nest_loop(fn, loop, BUILD(&b, OP_MUL, columns, bands));
  outer->flags = loop->flags;
  loop->flags &= FLAG_INDEPENDENT | FLAG_WRITTEN;
  go_down_band(fn, loop, rows, bands);
  return true;
}

const Pass pass_unflatten = {.name = "unflatten",
                             .forms = FORM_BUFFERS,
                             .prepare = find_users,
                             .check = is_loop,
                             .rewrite = unflatten};
