// Functions within a region: code that is compiled once and invoked from several places.
//
//   %0 area = function %3 {        the operand is the result, read at the end of the block
//     %1 r = parameter : real
//     %3 = mul %1, %1
//   }
//   %9 = invoke %0, %8 : real
//
// Functions stand at the top of the region, each before all that invoke it. One sees only its
// parameters, and its only effect is to trap. Those that passes/inline.c leaves hold no array, so
// to the passes an invocation is a costly scalar operation with checks and loops inside.
#ifndef GPUCOMPILE_IR_FUNCTIONS_H
#define GPUCOMPILE_IR_FUNCTIONS_H

#include "ir/ir.h"

// What a function's callers need to know, the functions that it invokes included.
typedef struct Summary {
  int cost; // see node_cost()
  int depth_of_ifs;
  bool may_not_end;
} Summary;

enum { LEAST_INVOKE_COST = 100, MOST_INVOKE_COST = 100000 };

static inline Node *callee_of(const Node *invoke) { return arg(invoke, 0); }
static inline Node *result_of(const Node *function) { return arg(function, 0); }

// The operands of an invocation follow its callee, in this order.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument
#define EACH_PARAMETER(parameter, function)                                                        \
  for (Node *parameter = (function)->blocks[0]->first;                                             \
       (parameter) && (parameter)->op == OP_PARAMETER; (parameter) = (parameter)->next)
// NOLINTEND(bugprone-macro-parentheses)

Node *parameter_for(const Node *invoke, int operand);
// NULL in the region's own code.
Node *enclosing_function(const Node *node);
Nodes list_functions(Func *fn);
// The loops of all the functions that a loop leads to.
Nodes loops_invoked_by(Func *fn, Arena *arena, const Node *loop);
// After the other functions. Only for IR that is not yet lowered.
void place_function(Func *fn, Node *function);
void remove_unused_functions(Func *fn);
void summarise_functions(Func *fn);

// Whether the node is a `while` of the user's, or invokes one.
bool may_not_end(const Node *node);
int depth_of_ifs(const Block *block);

#endif
