#ifndef GPUCOMPILE_DEPENDENCE_H
#define GPUCOMPILE_DEPENDENCE_H

#include "ir/ir.h"

// True if it is proved that only the loop's carries can link its iterations.
bool has_independent_memory(Func *fn, Node *loop);

#endif
