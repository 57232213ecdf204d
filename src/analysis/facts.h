// What earlier checks and enclosing ifs have established where a node stands.
//
// These are for a forward walk in which `users` holds only the nodes visited so far, all with one
// mark, as in simplify.c.
#ifndef GPUCOMPILE_FACTS_H
#define GPUCOMPILE_FACTS_H

#include "ir/build.h"

// True if `earlier` has always run by the time that `node` does.
bool precedes(const Node *earlier, const Node *node);
// Puts constants for the operands that are known conditions, and tells whether there were any.
bool apply_facts(Func *fn, Node *node);
// True as a constant, for a bound on a subscript that its double is known to keep. Otherwise NULL.
Node *fold_known_bound(Func *fn, const Node *node);
// i for (i + n * j) %% m, and j for %/%, if m is known to be n. Otherwise NULL.
Node *fold_known_division(const Node *node);

#endif
