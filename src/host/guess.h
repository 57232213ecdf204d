// Builds guesses at values that a loop or a region will compute, from those known before it.
#ifndef GPUCOMPILE_GUESS_H
#define GPUCOMPILE_GUESS_H

#include "ir/build.h"

typedef struct {
  Builder builder;
  const Node *root; // what lies outside it is known; with none, the guesses go in another function
  int mark;         // of the nodes whose `copy` is their guess
  bool is_rough;    // some value could not be worked out
} Guesser;

Node *guess_value(Guesser *g, Node *node);
// A condition that holds only if the inputs alone show that this one will have that value.
Node *is_certainly(Guesser *g, Node *condition, bool value);
// These give integers from 0 up.
Node *guess_length(Guesser *g, Node *integer);
Node *guess_length_of(Guesser *g, Node *object);
Node *guess_trips(Guesser *g, const Node *loop);

#endif
