// Recognises carries whose iterations can be run apart and combined afterwards.
#ifndef GPUCOMPILE_REDUCTION_H
#define GPUCOMPILE_REDUCTION_H

#include "ir/build.h"

// The values that a carry takes during one iteration, through ifs and inner loops.
typedef struct {
  Nodes nodes; // the carry first
  int mark;    // which they all have
  Combine combine;
  bool may_overflow; // it has checks that hold only for the total in R's order
  Nodes payloads;    // of a running best: the carries that are set along with it
} Chain;

// The chain's `combine` is COMBINE_NONE if the order of iterations matters. Needs `users`.
Chain find_chain(Func *fn, Node *carry);
static inline bool in_chain(const Chain *chain, const Node *node) {
  return node->mark == chain->mark;
}
// The operand of a chain's sum that is added to it.
Node *term_of(const Chain *chain, const Node *sum);
// Whether the first step of a sum of integers is likely to lower it.
bool counts_down(const Chain *chain);
// Whether the node is a comparison that serves only to check a sum of integers. Needs `users`.
bool only_checks_overflow(const Node *node);

// The parts of find_chain(), of which best.c has the last.
static inline bool passes_on(const Node *node) { return is_join(node) || node->op == OP_SELECT; }
Chain start_chain(Func *fn, Node *carry);
void join_chain(Func *fn, Chain *chain, Node *node);
Chain follow_chain(Func *fn, Node *carry);
Chain find_best(Func *fn, Node *carry);

// sums.c

// A sign, or a product of signs.
bool is_sign(const Node *term);
// Whether doubles add such terms up without rounding.
bool is_small_whole(const Node *term);
// |x| < limit, which is false for a NaN.
Node *is_smaller_than(Builder *b, Node *x, double limit);
// A sum of finite terms that overflows is R's to compute. It is guessed that the total is finite or
// NA, and where that proves wrong each term is checked instead. Call both.
void check_sum(Builder *b, Node *total, Node *rounding_error);
void check_term(Builder *b, Node *term);
// That check of a term, whatever is guessed.
void check_moderate(Builder *b, Node *term);

#endif
