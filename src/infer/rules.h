// The typing rule of each R operation, as named in the op table, and the decisions of the rules
// that lowering must follow.
#ifndef GPUCOMPILE_RULES_H
#define GPUCOMPILE_RULES_H

#include "ir/ir.h"

typedef struct {
  Type type;
  const char *refusal; // why there is no type, if there is none
  bool is_error;       // R itself would not go on here, so nothing is lost by trapping
  bool is_final;       // no method would do better
} Typing;

Typing apply_rule(Func *fn, const Node *node);
// Replaces a refused operation by a method, or else may improve the refusal.
bool apply_method(Func *fn, Node *node, Typing *typing);

// The position among the operands of r.subset and r.assign.
enum { FIRST_SUBSCRIPT = 2 };

static inline bool is_subscripting(const Node *node) {
  return node->op == OP_R_SUBSET || node->op == OP_R_ASSIGN;
}

// How a subscript selects, which both its type and its lowering follow.
typedef enum {
  SELECTS_ALL,
  SELECTS_ONE,
  SELECTS_ALL_BUT_ONE,
  SELECTS_LISTED,
  SELECTS_BY_MASK,
  SELECTS_ANYHOW
} Selection;

Selection selection_of(const Func *fn, const Node *node, Type subscript);
// Whether an assignment is taken to stay within its vector, or a read to.
bool stays_within(const Func *fn, const Node *node);
// Whether arithmetic is guessed to take its labels from its first operand, so that those of the
// second need not be followed.
bool takes_first_labels(const Func *fn, const Node *node);
// Whether the one subscript of an array may be a matrix with a row for each element.
bool may_have_coordinates(const Node *node);
// The second labels of a data frame are any row names that it was given; negative if not known.
bool asks_row_names(const Node *node);
// The field that `x$name` or `x[[i]]` selects, or -1.
int selected_field(Type list, Type key);

#endif
