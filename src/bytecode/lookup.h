// What compiled code depends on in R's environments.
//
// The reader records each name that it resolves, and what it found. A guard repeats the lookups
// in the same order, and the code is valid if they find the like.
#ifndef GPUCOMPILE_LOOKUP_H
#define GPUCOMPILE_LOOKUP_H

#include "ir/type.h"

// LOOKUP_DOTS finds a symbol that spells the tags in `...`.
typedef enum { LOOKUP_VARIABLE, LOOKUP_FUNCTION, LOOKUP_MISSING, LOOKUP_DOTS } LookupMode;

// A lookup starts from one of these, or from the environment of the closure that an earlier
// lookup found, given by its position.
enum { FROM_FRAME = -1, FROM_ENCLOSURE = -2 };

typedef enum { FOUND_NOTHING, FOUND_VALUE, FOUND_PENDING } FoundState;

typedef struct {
  FoundState state;
  SEXP value;       // or the expression of a pending promise
  SEXP environment; // where the binding is
  bool is_default;  // a pending promise that will be evaluated in the frame
  bool peeked;      // the value of a promise that is still to be forced
} Found;

typedef struct {
  LookupMode mode;
  int from;
  SEXP symbol;
  bool forces; // R is certain to force the promise at this point

  FoundState state;
  bool in_frame, in_base, is_long;
  Type type;           // of data
  SEXP same;           // what must be found again: a function, its body, or a constant of base R
  SEXP formals;        // of a closure that is inlined
  bool encloses_frame; // that closure was made in the frame
  bool is_assigned;    // by `<<-`, outside the frame,
  int same_binding_as; // and then the first lookup of that variable
} Lookup;

typedef LIST_OF(Lookup) Lookups;

// The k of `..k`, or 0.
int dot_number(SEXP symbol);
// The tag of each argument in the `...` of this environment, or "".
SEXP dots_tags(SEXP environment);

// `earlier` holds what the lookups before this one found.
Found look_up(const Lookup *lookup, SEXP frame, const Found *earlier);
// Remembers what was found. A closure that is `inlined` may later be any with the same code.
void expect(Arena *arena, Lookup *lookup, Found found, SEXP frame, bool inlined);
bool is_as_expected(const Lookup *lookup, Found found, SEXP frame, const Found *all);

#endif
