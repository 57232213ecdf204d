// Which nodes of a loop can be computed a strip at a time.
#ifndef GPUCOMPILE_PLACEMENT_H
#define GPUCOMPILE_PLACEMENT_H

#include "host/flattener.h"

// Sets each node's `placement`, and gives the number of scalar instructions that this saves.
int place_nodes(Flattener *f, const Node *loop);
// Whether a value is there before the scalar code runs.
bool is_ahead(const Flattener *f, const Node *loop, const Node *value);
// Whether scalar code wants such a value.
bool is_fetched(const Flattener *f, const Node *node);
// Whether all its iterations go round the loops within it alike, and need no arrays of their own.
bool can_be_nest_in_strips(const Node *loop);
// Whether anything is left to do for each iteration of a strip.
bool has_scalar_code(const Flattener *f, const Node *loop);

// reductions.c

typedef struct {
  const Node *condition;
  bool value;
} Proviso;

enum { MAX_PROVISOS = 4 };

// The one step that changes a carry, and what must hold for an iteration to take it.
typedef struct {
  const Node *carry, *step, *term;
  Proviso provisos[MAX_PROVISOS]; // outermost first
  int proviso_count;
} Update;

// A carry that one wide instruction can take through a strip.
typedef struct {
  WideOpcode opcode;
  Update update;
  const Node *error;           // the carry that collects a sum's rounding errors, or NULL
  LIST_OF(const Node *) nodes; // all that the instruction stands for
} Reduction;

bool find_reduction(const Flattener *f, const Node *carry, Reduction *reduction);

#endif
