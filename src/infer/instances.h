// The typed copies of functions. `instances` has those of each template, and is empty at first.
#ifndef GPUCOMPILE_INSTANCES_H
#define GPUCOMPILE_INSTANCES_H

#include "ir/functions.h"

// The one for the present types of the operands, or NULL.
Node *find_instance(const Map *instances, const Node *invoke);
// Only its parameters are typed. It stands after the instances of all that it invokes.
Node *new_instance(Func *fn, Map *instances, const Node *invoke);

#endif
