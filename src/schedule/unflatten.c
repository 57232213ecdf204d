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

// The first division of `index + start`, in a loop over one block of the cells. Or NULL.
static Node *division_in_block(const Node *loop) {
  EACH_NODE (node, loop->blocks[0]) {
    if (node->op != OP_MOD && node->op != OP_QUOTIENT) continue;
    const Node *cell = arg(node, 0);
    if (node->rep == REP_INT && cell->op == OP_ADD && arg(cell, 0) == index_of(loop) &&
        !is_within(arg(cell, 1), loop) && !is_within(arg(node, 1), loop) &&
        !is_const(arg(node, 1)) && !is_const(arg(cell, 1)))
      return node;
  }
  return NULL;
}

// A block starts and ends anywhere in a column.
static bool unflatten_block(Func *fn, Node *loop) {
  enum { FEWEST_ROWS = 32 };
  const Node *owner = owner_of(loop), *division = division_in_block(loop);
  if (!division || !owner || is_kernel(loop) || loop->flags & FLAG_WRITTEN || has_carries(loop) ||
      (owner->flags & FLAG_RARE && loop->parent == owner->blocks[0]))
    return false;
  Node *cell = arg(division, 0), *rows = arg(division, 1), *start = arg(cell, 1);
  Builder b = build_before(fn, loop);
  Node *is_low = BUILD(&b, OP_LT, rows, const_int(fn, block_size(fn, FEWEST_ROWS, 3)));
  owner_of(version_loop(fn, loop, is_low))->flags |= FLAG_RARE;
  b = build_before(fn, loop);
  Node *end = BUILD(&b, OP_ADD, start, arg(loop, 0)), *first = BUILD(&b, OP_QUOTIENT, start, rows);
  Node *outer =
      nest_loop(fn, loop, BUILD(&b, OP_SUB, build_ceiling_quotient(&b, end, rows), first));
  b = build_before(fn, loop);
  Node *column = BUILD(&b, OP_ADD, index_of(outer), first), *top = BUILD(&b, OP_MUL, column, rows);
  Node *from = BUILD(&b, OP_MAX, start, top),
       *to = BUILD(&b, OP_MIN, end, BUILD(&b, OP_ADD, top, rows));
  Node *first_row = BUILD(&b, OP_SUB, from, top);
  restrict_loop(fn, loop, BUILD(&b, OP_SUB, from, start), BUILD(&b, OP_SUB, to, from));
  b = build_at_start(fn, loop);
  Node *row = BUILD(&b, OP_ADD, index_of(loop), first_row);
  EACH_NODE (node, loop->blocks[0])
    if ((node->op == OP_MOD || node->op == OP_QUOTIENT) && arg(node, 0) == cell &&
        arg(node, 1) == rows)
      replace(node, node->op == OP_MOD ? row : column);
  return note_case(fn, "block-of-cells");
}

static bool unflatten(const Context *context, Node *loop) {
  Func *fn = context->fn;
  if (context->target->lanes == 1 || !is_independent(loop)) return false;
  Node *rows = divisor_of(loop), *columns = rows ? columns_for(fn, loop, rows) : NULL;
  if (!rows) return unflatten_block(fn, loop);
  if (!columns || rows->range.high < context->target->lanes ||
      !trusts(fn, loop->site, GUESS_POSITIVE))
    return false;
  Builder b = build_before(fn, loop);
  Node *guesses[] = {BUILD(&b, OP_LE, const_int(fn, 0), rows),
                     BUILD(&b, OP_EQ, BUILD(&b, OP_MUL, rows, columns), arg(loop, 0))};
  for (int i = 0; i < COUNT_OF(guesses); i++)
    add_token_within(fn, loop, build_guess(&b, guesses[i], GUESS_POSITIVE));
  bool may_be_tall = is_grid(loop) && !are_equal_integers(rows, columns);
  Node *bands = may_be_tall ? build_ceiling_quotient(&b, rows, band_size(fn)) : const_int(fn, 1);
  Node *outer = nest_loop(fn, loop, BUILD(&b, OP_MUL, columns, bands));
  hand_schedule_to(outer, loop);
  go_down_band(fn, loop, rows, bands);
  return true;
}

const Pass pass_unflatten = {.name = "unflatten",
                             .forms = FORM_BUFFERS,
                             .prepare = find_users,
                             .check = is_loop,
                             .rewrite = unflatten};
