// How the values in a loop differ from one lane to the next.
#ifndef GPUCOMPILE_VARIANCE_H
#define GPUCOMPILE_VARIANCE_H

#include "ir/ir.h"

// Sets the `variance` of every node in a loop, for when consecutive iterations fill the lanes.
// An if or a loop is VARYING if the lanes may part ways in it. A buffer is if each lane has its
// own.
void find_variance(Node *loop);
// Makes them all UNIFORM again.
void clear_variance(Node *loop);
// Whether each lane has one less than the lane before, as in `x[n - i]`.
bool descends(const Node *integer);
// How many reads and writes within `part` go from one element to the next as the loop goes round.
int count_neighbourly_accesses(Node *loop, const Node *part);
// This loop or the one around it that has lanes, or NULL.
Node *loop_with_lanes(Node *loop);

#endif
