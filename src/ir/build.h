// Making nodes. Machine operations are folded as they are built, so callers write the general
// case and pay only for what is not known.
#ifndef GPUCOMPILE_BUILD_H
#define GPUCOMPILE_BUILD_H

#include "ir/ir.h"

typedef struct {
  Func *fn;
  Block *block;
  Node *before; // NULL for the end of the block
  int origin, site;
} Builder;

// These take the origin and site from the node.
Builder build_before(Func *fn, Node *node);
Builder build_after(Func *fn, Node *node); // and after its results
// At the end of another block.
Builder build_in(const Builder *b, Block *block);

Node *const_int(Func *fn, int64_t value);
Node *const_real(Func *fn, double value);
Node *const_bool(Func *fn, bool value);
Node *const_scalar(Func *fn, Rep rep, Scalar value);
// An R value that its type says everything about.
Node *const_r(Func *fn, Type type);

// Places a node that has no operands yet.
Node *build_bare(Builder *b, Op op, Rep rep);
// The operands end with NULL.
Node *build_op(Builder *b, Op op, int which, Node *const *operands);
#define BUILD(b, op, ...) build_op(b, op, 0, (Node *const[]){__VA_ARGS__, NULL})
#define BUILD_MATH(b, math, ...) build_op(b, OP_MATH, math, (Node *const[]){__VA_ARGS__, NULL})

Node *build_plus(Builder *b, Node *integer, int64_t amount);
Node *build_equals(Builder *b, Node *integer, int64_t value);
Node *build_differs(Builder *b, Node *integer, int64_t value);
Node *build_as_real(Builder *b, Node *number);
Node *build_allocate(Builder *b, Rep rep, Node *length);
Node *build_part(Builder *b, Node *object, Part part, Rep rep);

// Hands the region back to R unless the condition holds. NULL if it is known to.
Node *build_check(Builder *b, Node *condition, const char *cause);
Node *build_guess(Builder *b, Node *condition, Guess guess);

Node *build_if(Builder *b, Node *condition);
Node *build_phi(Func *fn, Node *branch, Node *yes, Node *no);

// A counted loop, whose index has the rep of `count`.
Node *build_loop(Builder *b, Node *count);
// Until it is closed, a carry keeps its first value.
Node *build_carry(Func *fn, Node *loop, Node *first);
// Sets the carry's next value, and gives its value after the loop.
Node *close_carry(Func *fn, Node *carry, Node *next);
Node *build_exit(Func *fn, Node *carry);

// Copies a node, with all that it contains. An operand or a token whose `copy` is set and whose
// `mark` is `mark` is swapped for that copy, and so is every copied node from then on.
Node *clone_node(Builder *b, Node *node, int mark);
// The same for what follows a loop's index and carries, which must have their copies.
void clone_body(Builder *b, const Node *loop, int mark);
void set_copy(Node *node, Node *copy, int mark);
Node *copy_of(Node *node, int mark);

#endif
