// What can be said of an integer without running the code: its range, and its form as a sum.
#ifndef GPUCOMPILE_AFFINE_H
#define GPUCOMPILE_AFFINE_H

#include "ir/build.h"

enum { MAX_TERMS = 8 };

typedef struct {
  Node *atom;
  int64_t factor;
} Term;

// constant + sum(factor * atom), where no atom is a sum or a constant multiple.
typedef struct {
  int64_t constant;
  int count;
  Term terms[MAX_TERMS];
  bool overflowed; // too many terms or too large a factor: nothing else here is valid
} Affine;

Affine affine_of(Node *integer);
Affine affine_difference(Node *a, Node *b);
bool are_equal_integers(Node *a, Node *b);
// sum += factor * other
void affine_add(Affine *sum, const Affine *other, int64_t factor);
int64_t affine_factor(const Affine *form, const Node *atom);
// True if no atom but the loop's index is computed within the loop.
bool affine_follows_index(const Affine *form, const Node *loop);
Range affine_range(const Affine *form);
// Narrower, where it helps to know that an index is below its loop's count.
Range range_in_loops(const Affine *form);
Node *build_affine(Builder *b, const Affine *form);

// From the ranges of the operands. What is loaded or carried fits in 32 bits.
Range find_range(const Node *node);

#endif
