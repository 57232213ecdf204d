// Passes a fact's token on to the accesses that come to rest on it.
//
// Once `k <= n & ok` has been checked, `if (k <= n & ok) x[k]` needs neither its test nor its own
// check, but the read now rests on that earlier one. A pass that simplifies a node by a check or an
// if makes that a *premise* of the node. Premises flow forward through conditions, integers, checks
// and ifs, and become tokens of the accesses that they reach.
//
// They last until the next new_mark().
#ifndef GPUCOMPILE_PREMISES_H
#define GPUCOMPILE_PREMISES_H

#include "ir/tokens.h"

static inline void forget_premises(Func *fn) { new_mark(fn); }
// `fact` is a check before the node or an if around it. NULL adds nothing.
void add_premise(Func *fn, Node *node, Node *fact);
// Takes on the premises of the node's operands and tokens. Call it in program order, and before
// the node is replaced.
void inherit_premises(Func *fn, Node *node);
// That for every node.
void pass_on_premises(Func *fn);

#endif
