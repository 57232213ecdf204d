// Which nodes of an innermost loop can be computed a strip at a time.
#ifndef GPUCOMPILE_PLACEMENT_H
#define GPUCOMPILE_PLACEMENT_H

#include "host/flattener.h"

// A carry that one wide instruction can take through a strip.
typedef struct {
  WideOpcode opcode;
  const Node *carry, *error, *term; // `error` is another carry, or NULL
  const Node *nodes[6];             // all that the instruction stands for
  int node_count;
} Reduction;

// Sets each node's `placement`, and gives the number of scalar instructions that this saves.
int place_nodes(Flattener *f, const Node *loop);
// These three are for a loop whose nodes are placed.
bool find_reduction(const Flattener *f, const Node *carry, Reduction *reduction);
// Whether scalar code wants a value that is computed ahead of it.
bool is_fetched(const Flattener *f, const Node *node);
// Whether anything is left to do for each iteration of a strip.
bool has_scalar_code(const Flattener *f, const Node *loop);

#endif
