// What can be told about a region before it is built or run.
//
// A gap is a check that stands for code that cannot be compiled, such as `cat()` under an `if`.
#ifndef GPUCOMPILE_FORESIGHT_H
#define GPUCOMPILE_FORESIGHT_H

#include "runtime/run.h"

// A run in which the host does all the work, for so many steps at most. The caller protects its
// arena.
Run *rehearse(Region *region, const Found *found, int64_t max_steps);
Seconds estimate_for(Region *region, const Found *found);
// Whether the device should run it, counting the build if there has been none.
bool pays(Region *region, const Found *found);
// A gap that the inputs and the counts of loops alone will lead to, or NULL.
const Node *foreseen_gap(Region *region, const Found *found);
bool checks_a_guess(const Region *region, const Node *node);
// Likewise the check of a guess that will fail, which then costs no build.
const Node *foreseen_wrong_guess(Region *region, const Found *found);
// A gap that the start of the run leads to, or NULL. This takes milliseconds.
const Node *rehearsed_gap(Region *region, const Found *found);

#endif
