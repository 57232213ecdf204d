// Arrays that R does not hold as kernels want them: a compact sequence, the codes of strings, one
// part of complex numbers, or a column of a series (lower/series.h).
//
// A view works out an element when it is asked for, so a run that reads a few pays for no more.
#ifndef GPUCOMPILE_VIEWS_H
#define GPUCOMPILE_VIEWS_H

#include "runtime/run.h"

struct View {
  const Node *node; // that gives the object, or that VIEWS it
  SEXP object;
  int64_t size;
  int64_t *starts; // of each element's numbers, for `cells` and `starts`
  int64_t last;    // the element that was last read among those cells
};

View view_of(Run *run, const Node *node);
Scalar view_at(Run *run, View *view, int64_t at, Rep element);
// Where R already holds so many elements side by side, as an array of this Rep would; or NULL.
const void *view_stretch(View *view, int64_t first, int64_t count, Rep array);
// Writes every element, as an array of this Rep holds it.
void spell_out(Run *run, View *view, Rep array, char *to);
// Of the list that a node stands for.
int64_t count_cells_roughly(Run *run, const Node *list);

#endif
