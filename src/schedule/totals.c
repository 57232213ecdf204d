#include "schedule/totals.h"

#include "ir/tokens.h"

Totals build_totals(Builder *b, const Node *loop, Node *rows) {
  Totals totals = {.buffer = build_bare(b, OP_BUFFER, REP_REALS), .rows = rows};
  EACH_CARRY (carry, loop) PUSH(b->fn->arena, totals.carries, carry);
  BUILD(b, OP_RESERVE, totals.buffer,
        BUILD(b, OP_MUL, rows, const_int(b->fn, totals.carries.count)));
  return totals;
}

static Node *cell_of(Builder *b, const Totals *totals, Node *row, int carry) {
  return BUILD(b, OP_OFFSET, row, totals->rows, const_int(b->fn, carry));
}

Node *read_total(Builder *b, const Totals *totals, Node *row, int carry) {
  return build_read(b, totals->buffer, cell_of(b, totals, row, carry));
}

void write_total(Builder *b, const Totals *totals, Node *row, int carry, Node *value) {
  build_write(b, totals->buffer, cell_of(b, totals, row, carry), build_as_real(b, value));
}

Nodes read_totals(Builder *b, const Totals *totals, Node *row) {
  Nodes values = {0};
  for (int i = 0; i < totals->carries.count; i++)
    PUSH(b->fn->arena, values, read_total(b, totals, row, i));
  return values;
}

Nodes build_combination(Builder *b, const Totals *totals, Nodes earlier, Nodes later) {
  static const Op ops[] = {[COMBINE_SUM] = OP_ADD,
                           [COMBINE_PRODUCT] = OP_MUL,
                           [COMBINE_MIN] = OP_MIN,
                           [COMBINE_MAX] = OP_MAX,
                           [COMBINE_PARTNER] = OP_ADD};
  const Nodes *carries = &totals->carries;
  Nodes results = {0};
  for (int i = 0; i < carries->count; i++) {
    Node *term = later.at[i];
    for (int sum = 0; sum < carries->count; sum++)
      if (partner_of(carries->at[sum]) == carries->at[i])
        term = BUILD(b, OP_ADD, term, BUILD(b, OP_ADD_ERROR, earlier.at[sum], later.at[sum]));
    PUSH(b->fn->arena, results, BUILD(b, ops[carries->at[i]->which], earlier.at[i], term));
  }
  return results;
}

Builder build_group_kernel(Builder *b) {
  Node *kernel = build_loop(b, const_int(b->fn, 1));
  kernel->schedule = (Schedule){.runner = RUNS_SERIAL, .rounds = ROUNDS_IN_GROUP};
  return build_in(b, kernel->blocks[0]);
}

Builder build_independent(Builder *b, Node *count) {
  Node *loop = build_loop(b, count);
  loop->schedule.is_independent = true;
  return build_in(b, loop->blocks[0]);
}

// The rows go in blocks of twice `half`. The total of each first half is added to the second.
static void add_first_halves(Builder *outside, const Totals *totals, Node *count, Node *half) {
  Node *block = BUILD(outside, OP_ADD, half, half),
       *in_whole = BUILD(outside, OP_MUL, BUILD(outside, OP_QUOTIENT, count, block), half),
       *in_last = BUILD(outside, OP_SUB, BUILD(outside, OP_MOD, count, block), half);
  Builder b =
      build_independent(outside, BUILD(outside, OP_ADD, in_whole,
                                       BUILD(outside, OP_MAX, in_last, const_int(outside->fn, 0))));
  Node *i = index_of(b.block->owner),
       *middle = BUILD(&b, OP_OFFSET, half, block, BUILD(&b, OP_QUOTIENT, i, half)),
       *row = BUILD(&b, OP_ADD, middle, BUILD(&b, OP_MOD, i, half));
  const Nodes earlier = read_totals(&b, totals, build_plus(&b, middle, -1)),
              sums = build_combination(&b, totals, earlier, read_totals(&b, totals, row));
  for (int k = 0; k < sums.count; k++) write_total(&b, totals, row, k, sums.at[k]);
}

// Sklansky's scan, which needs no second table.
void build_group_scan(Builder *b, const Totals *totals, Nodes firsts, Node *count, int64_t most) {
  Func *fn = b->fn;
  Builder once = build_independent(b, const_int(fn, 1));
  for (int i = 0; i < firsts.count; i++)
    write_total(&once, totals, const_int(fn, 0), i, firsts.at[i]);
  Node *steps = build_loop(b, const_int(fn, __builtin_ctzll((unsigned long long)most)));
  Node *half = build_carry(fn, steps, const_int(fn, 1));
  Builder step = build_in(b, steps->blocks[0]);
  add_first_halves(&step, totals, count, half);
  half->args.at[1] = BUILD(&step, OP_ADD, half, half);
}
