// When a run may change a variable's old value in place: just when R itself would.
#ifndef GPUCOMPILE_OWNERSHIP_H
#define GPUCOMPILE_OWNERSHIP_H

#include "runtime/run.h"

typedef LIST_OF(SEXP) Objects;

// Whether the vector that a node gives is worth the asking, and only its variable leads to it.
bool owns_vector(const Run *run, const Node *object);

// R never takes back the references that a dead list holds, so whatever the list that replaces it
// shares with it would be copied when next changed. Call the first before the outputs are
// assigned, and the second after.
Objects find_owned_lists(const Run *run);
void empty_dead_lists(Objects lists);

#endif
