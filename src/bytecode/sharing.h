// Which R functions are read once and invoked, rather than inlined at each call.
//
// The reader knows no types, so it tries sharing, and a region is read again without it where
// inference objects. This record lasts from one reading to the next.
#ifndef GPUCOMPILE_SHARING_H
#define GPUCOMPILE_SHARING_H

#include "ir/ir.h"

typedef enum { INLINED_SO_FAR, SHARED, INLINED_ALWAYS } Treatment;

typedef struct {
  Treatment treatment;
  int number; // the `which` of its functions in the IR
} Callee;

typedef struct {
  LIST_OF(Callee *) callees;
  Map by_code;
  Map lessons; // likewise, of those that are recursive (recursion.c)
  int readings;
  bool never_recurses; // types rule out every call of a function by itself
  bool is_eager;       // for tests: shares whatever the user's code calls
  bool came_late;      // this reading inlined a function that it then began to share
  bool is_outdated;    // this reading shared a function that must be inlined, or met one too large
} Sharing;

// Call after inference, with the functions that it objects to. True if the region is to be read
// again.
bool revise_sharing(Sharing *sharing, Nodes misfits);
// Likewise, for a region that has been typed throughout.
bool revise_recursions(Sharing *sharing, const Func *fn);

#endif
