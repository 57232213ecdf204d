// Drops the compensation of a sum that only decides comparisons, such as a distance in a search for
// the nearest point.
//
// A plain sum of n terms that are never negative is within n roundings of the true one. It then
// compares as R's would, unless it is that close to the other operand, which is guessed not to
// happen. Zero is exact, and so is infinity once the sum is known not to have overflowed.
#include <math.h>

#include "schedule/offset_sum.h"

typedef struct {
  Func *fn;
  Node *around;  // the loop that has lanes, from which nothing rough may escape
  int rough;     // the mark of the values and buffers that follow from the sum
  Nodes reached; // all their users
} Screen;

static bool is_rough(const Screen *s, const Node *node) { return node->mark == s->rough; }

// What takes on the error of a rough operand, no larger than it was. NULL if nothing does.
static Node *heir_of(Node *user) {
  switch (user->op) {
  case OP_WRITE: return arg(user, 0);
  case OP_MATH: return user->which == MATH_SQRT ? user : NULL;
  case OP_READ:
  case OP_SELECT:
  case OP_MIN:
  case OP_MAX: return user;
  default: return is_join(user) ? user : NULL;
  }
}

// False if it would outlive the iteration.
static bool spread(Screen *s, Node *node) {
  if (is_rough(s, node)) return true;
  if (!is_within(node, s->around) || (node->op == OP_CARRY && owner_of(node) == s->around))
    return false;
  node->mark = s->rough;
  for (int i = 0; i < node->users.count; i++) {
    Node *user = node->users.at[i], *heir = heir_of(user);
    PUSH(s->fn->arena, s->reached, user);
    if (heir && !spread(s, heir)) return false;
  }
  return true;
}

static bool compares(const Node *node) {
  return node->op == OP_LT || node->op == OP_LE || node->op == OP_EQ || node->op == OP_MIN ||
         node->op == OP_MAX;
}

static bool is_zero_or_infinite(const Node *value) {
  return is_const(value) && (value->value.real == 0 || isinf(value->value.real));
}

static bool needs_margin(const Node *user) {
  return compares(user) && !is_zero_or_infinite(arg(user, 0)) && !is_zero_or_infinite(arg(user, 1));
}

// Two rough operands are likely to be one and the same, unless one is the best so far.
static bool tolerates_error(const Screen *s, Node *user) {
  if (!compares(user)) return heir_of(user) || user->op == OP_UNORDERED || user->op == OP_RESERVE;
  const Node *x = arg(user, 0), *y = arg(user, 1);
  return !needs_margin(user) || !is_rough(s, x) || !is_rough(s, y) || x->op == OP_CARRY ||
         y->op == OP_CARRY;
}

static void check_apart(Func *fn, Node *comparison, Node *margin, int site) {
  Builder b = build_before(fn, comparison);
  b.site = site;
  Node *x = arg(comparison, 0), *y = arg(comparison, 1);
  Node *are_close = BUILD(&b, OP_AND, BUILD(&b, OP_LT, x, BUILD(&b, OP_MUL, y, margin)),
                          BUILD(&b, OP_LT, y, BUILD(&b, OP_MUL, x, margin)));
  build_guess(&b, BUILD(&b, OP_NOT, are_close), GUESS_APART);
}

// A factor that covers the errors of both operands, twice over.
static Node *build_margin(Func *fn, Node *around, const Node *loop) {
  Builder b = build_before(fn, around);
  Node *roundings = BUILD(&b, OP_TO_REAL, build_plus(&b, arg(loop, 0), 4));
  return BUILD(&b, OP_ADD, BUILD(&b, OP_MUL, roundings, const_real(fn, 0x1p-51)),
               const_real(fn, 1));
}

// Where a total and its error are put together, or NULL if the error has another use.
static Node *corrected_total(const Node *total, const Node *error) {
  Node *corrected = NULL;
  for (int i = 0; i < error->users.count; i++) {
    const Node *user = error->users.at[i];
    if (user->op == OP_UNORDERED) continue;
    if (corrected || user->op != OP_ADD || arg(user, 0) != total || user->users.count != 1)
      return NULL;
    corrected = user->users.at[0];
  }
  return corrected && corrected->op == OP_SELECT && arg(corrected, 1) == total ? corrected : NULL;
}

static void drop_compensation(Func *fn, Node *total, Node *corrected) {
  Builder b = build_before(fn, corrected);
  b.site = owner_of(total)->site;
  Node *may_overflow = BUILD(&b, OP_LT, const_real(fn, 0x1p1000), exit_of(total));
  build_guess(&b, BUILD(&b, OP_NOT, may_overflow), GUESS_FINITE);
  replace(corrected, exit_of(total));
  replace(exit_of(partner_of(total)), const_real(fn, 0));
  total->args.count = 2;
}

static bool screen_sum(const Context *context, Node *loop) {
  Func *fn = context->fn;
  Screen s = {.fn = fn, .around = lanes_around_positive_sum(context, loop)};
  if (!s.around || !trusts(fn, loop->site, GUESS_APART)) return false;
  refresh_users(fn);
  Node *total = index_of(loop)->next,
       *corrected = corrected_total(exit_of(total), exit_of(partner_of(total)));
  s.rough = new_mark(fn);
  if (!corrected || !spread(&s, corrected)) return false;
  for (int i = 0; i < s.reached.count; i++)
    if (!tolerates_error(&s, s.reached.at[i])) return false;
  Node *margin = build_margin(fn, s.around, loop);
  for (int i = 0; i < s.reached.count; i++)
    if (needs_margin(s.reached.at[i])) check_apart(fn, s.reached.at[i], margin, loop->site);
  drop_compensation(fn, total, corrected);
  return true;
}

const Pass pass_float_filter = {
    .name = "float-filter", .forms = FORM_BUFFERS, .backward = true, .update = screen_sum};
