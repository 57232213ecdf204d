// What earlier checks and enclosing ifs have established where a node stands.
//
// These are for a forward walk in which `users` holds only the nodes visited so far, all with one
// mark, as in simplify.c.
#ifndef GPUCOMPILE_FACTS_H
#define GPUCOMPILE_FACTS_H

#include "ir/build.h"

// True if `earlier` has always run by the time that `node` does.
bool precedes(const Node *earlier, const Node *node);

// Each of these gives the check or the if that it knows from, or NULL if nothing is known.

// That a condition has this value.
Node *fact_for(const Node *condition, bool value, const Node *node);
// That an integer equals the one which the check compares it with, and which is to stand for it.
// The walk has to show each node to note_value().
Node *fact_for_value(const Node *integer, const Node *node);
void note_value(Node *node);
// That a bound on a subscript holds, because its double keeps that bound.
Node *fact_for_bound(const Node *comparison);
// That m is n, in (i + n * j) %% m or %/% m.
Node *fact_for_divisor(const Node *division);

// A check that has left a loop applies only if that loop runs, and so within it.
bool applies_in(const Node *check, const Block *block);

#endif
