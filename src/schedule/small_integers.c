// Trades the checks on a sum of several integers for one cheap guess about its terms.
//
//   a[i] + b[i] + c[i], checked for NA and overflow   =>   all are guessed to be small
//
// That gives the terms a range, from which `simplify` drops the checks, and for which 32-bit lanes
// will do. One guess comes after several terms, but before anything that a large one could harm.
#include "analysis/carries.h"
#include "ir/tokens.h"
#include "schedule/vectorise.h"

static bool is_checked_sum(const Node *node) {
  if ((node->op != OP_ADD && node->op != OP_SUB) || node->rep != REP_INT) return false;
  for (int i = 0; i < node->users.count; i++)
    if (node->users.at[i]->users.count && only_checks_overflow(node->users.at[i])) return true;
  return false;
}

enum { LIMIT = 1 << 26 };

// Of the terms that have been read since the last guess.
typedef struct {
  Node *least, *greatest;
  int site;
  Nodes checks; // of their sums, which a large term is not to fail
  Node *guess;  // the last
} Extremes;

static void assume_small(Func *fn, Node *read, Extremes *seen) {
  Builder b = build_after(fn, read);
  Node *raw = clone_node(&b, read, new_mark(fn));
  replace(read, BUILD(&b, OP_ASSUME, raw, const_int(fn, LIMIT)));
  seen->least = seen->least ? BUILD(&b, OP_MIN, seen->least, raw) : raw;
  seen->greatest = seen->greatest ? BUILD(&b, OP_MAX, seen->greatest, raw) : raw;
}

static void guess_small(Builder b, Extremes *seen) {
  if (!seen->least) return;
  b.site = seen->site;
  Node *widest =
      BUILD(&b, OP_MAX, seen->greatest, BUILD(&b, OP_SUB, const_int(b.fn, -1), seen->least));
  Node *is_small = BUILD(&b, OP_LT, widest, const_int(b.fn, LIMIT));
  Node *guess = build_guess(&b, is_small, GUESS_SMALL);
  for (int i = 0; i < seen->checks.count; i++) place(seen->checks.at[i], b.block, b.before);
  *seen = (Extremes){.guess = guess};
  note_case(b.fn, "small-integers");
}

// The sum for whose sake a read is to be guessed small, or NULL.
static const Node *sum_of(const Node *read, const Nodes *sums) {
  for (int i = 0; read->op == OP_READ && i < sums->count; i++)
    if (sums->at[i]->parent == read->parent &&
        (arg(sums->at[i], 0) == read || arg(sums->at[i], 1) == read))
      return sums->at[i];
  return NULL;
}

static bool compares_sum(const Node *test, const Nodes *sums) {
  for (int i = 0; i < sums->count; i++)
    if (test->op == OP_LE && (arg(test, 0) == sums->at[i] || arg(test, 1) == sums->at[i]))
      return true;
  return false;
}

// It is taken to, if that is hard to tell.
static bool follows_from_term(const Node *value, const Block *block, int depth) {
  if (value->parent != block || !is_scalar_op(value->op)) return false;
  if (value->op == OP_ASSUME || depth == 0) return true;
  for (int i = 0; i < value->args.count; i++)
    if (follows_from_term(arg(value, i), block, depth - 1)) return true;
  return false;
}

enum { MOST_DEPTH = 8 };

static bool goes_by_term(const Node *node) {
  return has(node, ACCESSES) && follows_from_term(arg(node, 1), node->parent, MOST_DEPTH);
}

static bool checks_terms(const Node *node, const Nodes *sums) {
  return node->op == OP_CHECK && compares_sum(arg(node, 0), sums) &&
         follows_from_term(arg(node, 0), node->parent, MOST_DEPTH);
}

static bool rests_on_any(const Node *node, const Nodes *checks) {
  for (int i = 0; i < node->tokens.count; i++)
    for (int k = 0; k < checks->count; k++)
      if (token(node, i) == checks->at[k]) return true;
  return false;
}

// Whether a large term might lead it astray. The sums' own checks can wait for the guess.
static bool needs_guess_first(const Node *node, const Nodes *sums) {
  if (node->op == OP_CHECK) return node->which == GUESS_NONE && !compares_sum(arg(node, 0), sums);
  return node->blocks[0] || has(node, EFFECT) || goes_by_term(node);
}

static void narrow_block(Func *fn, Block *block, const Nodes *sums) {
  Extremes seen = {0};
  EACH_NODE (node, block) {
    const Node *sum = sum_of(node, sums);
    if (needs_guess_first(node, sums) || rests_on_any(node, &seen.checks))
      guess_small(build_before(fn, node), &seen);
    if (seen.least && checks_terms(node, sums)) PUSH(fn->arena, seen.checks, node);
    if (goes_by_term(node)) add_token(fn, node, seen.guess);
    if (sum) seen.site = sum->site;
    if (sum) assume_small(fn, node, &seen);
    for (int i = 0; i < 2 && node->blocks[i]; i++) narrow_block(fn, node->blocks[i], sums);
  }
  const Builder outside = build_before(fn, block->owner);
  guess_small(build_in(&outside, block), &seen);
}

void narrow_integers(Func *fn, Node *loop) {
  enum { LEAST_SUMS = 2 };
  Nodes sums = {0};
  if (!contains_op(loop, OP_CHECK)) return;
  find_users_within(fn, loop);
  EACH_NODE_WITHIN (node, loop)
    if (is_checked_sum(node) && trusts(fn, node->site, GUESS_SMALL) &&
        trusts(fn, node->site, GUESS_NOT_NA))
      PUSH(fn->arena, sums, node);
  if (sums.count >= LEAST_SUMS) narrow_block(fn, loop->blocks[0], &sums);
}
