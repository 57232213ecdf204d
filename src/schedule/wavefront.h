// What the plans that go by fronts have in common.
#ifndef GPUCOMPILE_WAVEFRONT_H
#define GPUCOMPILE_WAVEFRONT_H

#include "schedule/plan.h"

enum { BAND = 8 }; // iterations of an outer loop that a core takes together

// Whether the loop's carries end the same whatever the order of its iterations. Needs `users`.
bool carries_allow_any_order(Func *fn, const Node *loop);
// Puts a loop in one tile of a wavefront, and gives that tile's row and column. The tiles of a
// front are independent, and each row is `delay` columns behind the one before.
void nest_in_fronts(Func *fn, Node *loop, Node *const tiles[2], int64_t delay, Node *place[2]);
// Has one core go through a nest by fronts, if it allows that.
void skew_within_tile(Func *fn, Node *loop);

#endif
