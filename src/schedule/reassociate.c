// Prepares the carries of each loop whose iterations will run apart, and records how to combine
// them.
//
// A sum of doubles gets a partner that collects its rounding errors, so that the order hardly
// shows. A last value or a running best gets one that says which iteration assigned it. A sum of
// integers, which R checks at every step, is guessed to go only one way, so that checking its total
// is enough.
#include "passes/sums.h"

// Builds a second chain with the same joins as the first.
typedef struct {
  Func *fn;
  const Chain *chain;
  Node *loop;
} Shadow;

static Node *shadow_of(const Shadow *s, Node *node);

// For a last value: the iteration, where a join takes a new value rather than the chain's.
static Node *shadow_of_operand(const Shadow *s, const Node *join, int operand) {
  return in_chain(s->chain, arg(join, operand)) ? shadow_of(s, arg(join, operand))
                                                : index_of(s->loop);
}

static Node *shadow_of_sum(const Shadow *s, Node *sum) {
  Builder b = build_after(s->fn, sum);
  Node *term = term_of(s->chain, sum), *total = arg(sum, term == arg(sum, 0));
  if (sum->op == OP_SUB) term = BUILD(&b, OP_NEGATE, term);
  return BUILD(&b, OP_ADD, shadow_of(s, total), BUILD(&b, OP_ADD_ERROR, total, term));
}

static Node *shadow_of_carry(const Shadow *s, Node *carry, Node *first) {
  Node *shadow = carry->copy = build_carry(s->fn, owner_of(carry), first);
  shadow->args.at[1] = shadow_of_operand(s, carry, 1);
  if (s->chain->combine == COMBINE_SUM || owner_of(carry) == s->loop) add_arg(s->fn, carry, shadow);
  return shadow;
}

static Node *shadow_of(const Shadow *s, Node *node) {
  if (node->copy) return node->copy;
  Builder b = build_before(s->fn, node);
  switch (node->op) {
  case OP_CARRY: return shadow_of_carry(s, node, shadow_of_operand(s, node, 0));
  case OP_EXIT: return node->copy = build_exit(s->fn, shadow_of(s, arg(node, 1)));
  case OP_PHI:
    return node->copy = build_phi(s->fn, arg(node, 0), shadow_of_operand(s, node, 1),
                                  shadow_of_operand(s, node, 2));
  case OP_SELECT:
    return node->copy = BUILD(&b, OP_SELECT, arg(node, 0), shadow_of_operand(s, node, 1),
                              shadow_of_operand(s, node, 2));
  default: return node->copy = shadow_of_sum(s, node);
  }
}

static Node *add_partner(Func *fn, const Chain *chain, Node *first) {
  Node *carry = chain->nodes.at[0];
  for (int i = 0; i < chain->nodes.count; i++) chain->nodes.at[i]->copy = NULL;
  return shadow_of_carry(&(Shadow){fn, chain, owner_of(carry)}, carry, first);
}

// In another order a product may overflow or underflow on the way, and then it runs in R's.
static void check_product(Func *fn, Node *carry) {
  Node *total = build_exit(fn, carry);
  Builder b = build_after(fn, owner_of(carry));
  Node *is_moderate = BUILD(&b, OP_AND, is_smaller_than(&b, total, 1e290),
                            BUILD(&b, OP_NOT, is_smaller_than(&b, total, 1e-290)));
  build_guess(&b, BUILD(&b, OP_OR, is_moderate, BUILD(&b, OP_IS_NA, total)), GUESS_FINITE);
}

static void check_total(Func *fn, const Chain *chain) {
  const bool falls = counts_down(chain);
  Node *zero = const_int(fn, 0), *limit = const_int(fn, falls ? -INT_MAX : INT_MAX);
  for (int i = 0; i < chain->nodes.count; i++) {
    Node *node = chain->nodes.at[i];
    if (passes_on(node)) continue;
    Builder b = build_before(fn, node);
    Node *term = term_of(chain, node);
    build_guess(&b,
                falls == (node->op == OP_SUB) ? BUILD(&b, OP_LE, zero, term)
                                              : BUILD(&b, OP_LE, term, zero),
                GUESS_COUNTING);
  }
  Node *total = build_exit(fn, chain->nodes.at[0]);
  Builder b = build_after(fn, owner_of(chain->nodes.at[0]));
  // The fold would trust the range of a carry, which this check is there to establish.
  total->range = (Range){-UNBOUNDED, UNBOUNDED};
  Node *fits = falls ? BUILD(&b, OP_LE, limit, total) : BUILD(&b, OP_LE, total, limit);
  build_check(&b, fits, "an integer overflows")->flags = FLAG_OVERFLOW;
}

static void prepare_best(Func *fn, const Chain *chain) {
  Node *best = chain->nodes.at[0], *first = arg(best, 0);
  Builder b = build_before(fn, owner_of(best));
  b.site = best->site;
  Node *is_na = best->rep == REP_REAL ? BUILD(&b, OP_UNORDERED, first, first)
                                      : build_equals(&b, first, INT_NA);
  build_guess(&b, BUILD(&b, OP_NOT, is_na), GUESS_NOT_NA);
  add_partner(fn, chain, const_int(fn, -1));
  for (int i = 0; i < chain->payloads.count; i++) {
    Node *payload = chain->payloads.at[i];
    payload->which = COMBINE_PAYLOAD;
    remove_node(payload);
    place(payload, best->parent, best->next);
  }
}

static void prepare_carry(const Context *context, const Chain *chain) {
  Func *fn = context->fn;
  Node *carry = chain->nodes.at[0];
  carry->which = chain->combine;
  if (is_running_best(chain->combine))
    prepare_best(fn, chain);
  else if (chain->combine == COMBINE_LAST)
    add_partner(fn, chain, const_int(fn, -1));
  else if (chain->combine == COMBINE_PRODUCT)
    check_product(fn, carry);
  else if (chain->may_overflow)
    check_total(fn, chain);
  else if (chain->combine == COMBINE_SUM && needs_compensation(chain, context->target))
    apply_compensation(fn, chain, add_partner(fn, chain, const_real(fn, 0)));
  if (partner_of(carry)) partner_of(carry)->which = COMBINE_PARTNER;
}

static bool runs_apart(const Context *context, const Node *node) {
  (void)context;
  return is_grid(node) || has_lanes(node);
}

// What is added for one carry is no part of another's chain, so the users are found just once. The
// running bests come first, since their payloads would pass for last values.
static bool reassociate(const Context *context, Node *loop) {
  Func *fn = context->fn;
  Nodes carries = {0};
  EACH_CARRY (carry, loop) PUSH(fn->arena, carries, carry);
  if (carries.count) find_users_within(fn, loop);
  for (int round = 0; round < 2; round++)
    for (int i = 0; i < carries.count; i++) {
      if (carries.at[i]->which != COMBINE_NONE) continue;
      Chain chain = find_chain(fn, carries.at[i]);
      if (round == 1 || is_running_best(chain.combine)) prepare_carry(context, &chain);
    }
  Builder b = build_before(fn, loop);
  EACH_CARRY (carry, loop) // if a pass has disguised a reduction, that must not cost a wrong answer
    if (carry->which == COMBINE_NONE)
      build_check(&b, const_bool(fn, false), "a reduction was lost");
  return true;
}

const Pass pass_reassociate = {
    .name = "reassociate", .forms = FORM_BUFFERS, .check = runs_apart, .rewrite = reassociate};
