// The parts of `vectorise` that have files of their own.
#ifndef GPUCOMPILE_VECTORISE_H
#define GPUCOMPILE_VECTORISE_H

#include "passes/pass.h"

// Flags an if that only appends, so that it is emitted without a branch.
bool compact(const Context *context, Node *branch);
// For a loop that has lanes.
void narrow_integers(Func *fn, Node *loop);
// Tiles a dense nest for the registers, once its lanes are chosen.
bool jam(Func *fn, Node *loop);

#endif
