// R's own vectors, which a run changes in place (see runtime/ownership.h).
//
// Each change is logged, and undone when the run ends, however it ends. So R finds the vector as it
// was, until the run is committed and the changes are made again.
#ifndef GPUCOMPILE_LOANS_H
#define GPUCOMPILE_LOANS_H

#include "runtime/run.h"

typedef struct {
  int64_t at;
  Scalar other; // what the element is not at present
} Change;

struct Loan {
  Rep rep;
  char *elements;
  LIST_OF(Change) changes;
  bool is_result; // so the changes are wanted
};

Loan *new_loan(Run *run, Rep rep, char *elements);
void change_element(Run *run, Loan *loan, int64_t at, Scalar value);
void undo_changes(const Run *run);
void redo_changes(const Run *run);

#endif
