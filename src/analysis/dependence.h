// What links the iterations of a loop, for the passes that would run them apart.
#ifndef GPUCOMPILE_DEPENDENCE_H
#define GPUCOMPILE_DEPENDENCE_H

#include "ir/build.h"

// True if it is proved that only the loop's carries and the ignored buffers can link its
// iterations.
bool has_independent_memory(Func *fn, Node *loop, Nodes ignored);
// True unless it is proved that iterations keep to their own elements of the buffer.
bool is_shared_by_iterations(Func *fn, Node *loop, const Node *buffer);

// These need `users`.
bool is_independent_but_for(Func *fn, Node *loop, Nodes buffers);
// Flags the loop as independent, or gives it the reason why not.
void find_dependence(Func *fn, Node *loop);

#endif
