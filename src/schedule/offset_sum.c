// Makes a compensated sum of squares cheaper, by adding to a total that is larger than any term.
//
// What such an addition rounds away takes two operations to find instead of five. The bias is the
// first term times 2^32. If the sum turns out to be within that, and not so far below it that the
// errors lose digits of their own, the total is exact once the bias is taken off again. If not, the
// loop runs as it was written.
#include "schedule/offset_sum.h"

#include "analysis/reduction.h"
#include "analysis/variance.h"
#include "ir/fold.h"
#include "ir/tokens.h"
#include "passes/nest.h"

static bool is_cheap_and_pure(const Node *loop) {
  enum { MAX_COST = 20 };
  int cost = 0;
  EACH_NODE_WITHIN (node, loop) {
    if (has(node, EFFECT) || node->blocks[0]) return false;
    cost += node_cost(node);
  }
  return cost <= MAX_COST;
}

static bool is_one_sum_from_zero(Func *fn, const Node *loop) {
  if (loop->op != OP_LOOP || !is_counted(loop) || !has_carries(loop)) return false;
  const Node *total = index_of(loop)->next, *error = partner_of(total), *sum = arg(total, 1);
  return error && sum->op == OP_ADD && arg(sum, 0) == total && error == total->next &&
         error->next->op != OP_CARRY && exit_of(total) && exit_of(error) &&
         arg(total, 0) == const_real(fn, 0) && arg(error, 0) == const_real(fn, 0);
}

Node *lanes_around_positive_sum(const Context *context, const Node *loop) {
  if (context->target->is_single || !is_one_sum_from_zero(context->fn, loop) ||
      !trusts(context->fn, loop->site, GUESS_FINITE))
    return NULL;
  Node *around = loop_with_lanes(context->loop), *term = arg(arg(index_of(loop)->next, 1), 1);
  return around && !is_within(arg(loop, 0), around) && is_never_negative(term) ? around : NULL;
}

static Node *find_bias(Builder *b, Node *loop, Node *term) {
  Func *fn = b->fn;
  int copied = new_mark(fn);
  set_copy(index_of(loop), const_int(fn, 0), copied);
  EACH_CARRY (carry, loop) set_copy(carry, arg(carry, 0), copied);
  clone_body(b, loop, copied);
  Node *first = copy_of(term, copied), *is_zero = BUILD(b, OP_EQ, first, const_real(fn, 0));
  return BUILD(b, OP_MUL, BUILD(b, OP_SELECT, is_zero, const_real(fn, 1), first),
               const_real(fn, 0x1p32));
}

// Gives the total, less the bias, and its error.
static void build_biased_loop(Builder *b, Node *loop, Node *bias, Node *results[2]) {
  Node *quick = clone_node(b, loop, new_mark(b->fn)), *total = index_of(quick)->next,
       *error = total->next;
  Node *sum = arg(total, 1);
  Builder end = build_in(b, quick->blocks[0]);
  total->args.at[0] = bias;
  total->args.count = 2; // it is never combined
  Node *lost = BUILD(&end, OP_SUB_APART, arg(sum, 1), BUILD(&end, OP_SUB_APART, sum, total));
  results[1] = close_carry(b->fn, error, BUILD(&end, OP_ADD, error, lost));
  results[0] = BUILD(b, OP_SUB, build_exit(b->fn, total), bias);
}

// Only the loop as it was written can end on a total that is not finite. It checks that itself and
// gives an error of zero instead of NaN, which the code that follows then need not look for.
static Node *settle_special_total(Func *fn, Node *branch, Node *const careful[2],
                                  const Node *old_error) {
  Builder b = build_after(fn, branch->blocks[0]->first);
  for (int i = 0; i < old_error->users.count; i++) {
    Node *test = old_error->users.at[i];
    if (test->op == OP_UNORDERED && arg(test, 0) == arg(test, 1))
      replace(test, const_bool(fn, false));
  }
  check_sum(&b, careful[0], careful[1]);
  return BUILD(&b, OP_SELECT, BUILD(&b, OP_UNORDERED, careful[1], careful[1]), const_real(fn, 0),
               careful[1]);
}

static bool bias_sum(const Context *context, Node *loop) {
  if (!lanes_around_positive_sum(context, loop) || !is_cheap_and_pure(loop)) return false;
  Func *fn = context->fn;
  Builder b = build_before(fn, loop);
  Node *carries[2] = {index_of(loop)->next, index_of(loop)->next->next}, *quick[2];
  Node *exits[2] = {exit_of(carries[0]), exit_of(carries[1])};
  Node *bias = find_bias(&b, loop, arg(arg(carries[0], 1), 1));
  build_biased_loop(&b, loop, bias, quick);
  // The errors, which are summed in double, are then at most 2^-11 of it.
  Node *share = BUILD(&b, OP_MUL, BUILD(&b, OP_TO_REAL, arg(loop, 0)), const_real(fn, 0x1p-41));
  Node *least_sum = BUILD(&b, OP_MUL, bias, share);
  Node *is_exact =
      BUILD(&b, OP_AND, BUILD(&b, OP_LT, quick[0], bias), BUILD(&b, OP_LE, least_sum, quick[0]));
  Node *branch = build_if(&b, BUILD(&b, OP_NOT, is_exact));
  branch->flags = FLAG_RARE;
  place(loop, branch->blocks[0], NULL);
  Node *careful[2] = {build_exit(fn, carries[0]), build_exit(fn, carries[1])};
  careful[1] = settle_special_total(fn, branch, careful, exits[1]);
  for (int i = 0; i < 2; i++) remove_node(exits[i]);
  for (int i = 0; i < 2; i++) replace(exits[i], build_phi(fn, branch, careful[i], quick[i]));
  return true;
}

const Pass pass_offset_sum = {.name = "offset-sum",
                              .forms = FORM_BUFFERS,
                              .backward = true,
                              .prepare = find_users,
                              .update = bias_sum,
                              .finish = speculate};
