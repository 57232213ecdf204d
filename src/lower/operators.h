// What R's elementwise operations do to one element.
#ifndef GPUCOMPILE_OPERATORS_H
#define GPUCOMPILE_OPERATORS_H

#include "lower/lower.h"

// One element of each operand. An operation of one operand sees it twice.
typedef struct {
  Builder *b;
  const Node *node;
  Node *x, *y, *tag;
  Truth truth[2];
  Node *any_na;
  Node **warned; // in a loop that goes on after a warning: whether there has been one
} Elements;

Node *operate(const Elements *e);
// Whether the host can raise the operation's warning, once its loop has ended.
bool can_warn_later(const Node *node);

#endif
