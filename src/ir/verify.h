// Whether a function is well formed, and for which stage.
#ifndef GPUCOMPILE_VERIFY_H
#define GPUCOMPILE_VERIFY_H

#include "ir/ir.h"

// The forms that a function takes on its way through the passes. Each op belongs to some of them.
typedef enum {
  FORM_R = 1 << 0,
  FORM_ARRAYS = 1 << 1,
  FORM_BUFFERS = 1 << 2,
  FORMS_LOWERED = FORM_ARRAYS | FORM_BUFFERS,
  FORMS_ALL = FORM_R | FORMS_LOWERED
} Form;

// Those that all of a verified function's nodes belong to.
unsigned forms_of(const Func *fn);

typedef struct {
  const Node *node; // NULL if the function is well formed
  const char *problem;
} Fault;

Fault find_fault(Func *fn);
// Raises an R error, naming the stage, if the function is not well formed.
void verify(Func *fn, const char *stage);

#endif
