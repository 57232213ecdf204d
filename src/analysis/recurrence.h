// What the passes that take a recurrence apart need to know of it.
#ifndef GPUCOMPILE_RECURRENCE_H
#define GPUCOMPILE_RECURRENCE_H

#include "ir/build.h"

// The carries that are no reductions, or none unless they are all that links the iterations and
// they can be advanced ahead of the loop's writes. Needs `users`.
Nodes find_recurrences(Func *fn, Node *loop);
// Whether an iteration goes on to change elements that it has advanced them by.
bool overwrites_inputs(Func *fn, const Node *loop, Nodes recurrences);
// In the same iteration.
bool depends_on_carries(Func *fn, Node *value, const Node *loop);
// Marks all that one iteration computes their next values from, and returns the mark.
int mark_recurrences(Func *fn, const Node *loop, Nodes recurrences);
// Strips a copy of the loop of its checks and of the original's writes. Call speculate() later.
void keep_only_recurrences(Node *copy, const Node *original);

#endif
