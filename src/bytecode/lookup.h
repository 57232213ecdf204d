// What compiled code depends on in R's environments.
//
// The reader records each name that it resolves, and what it found. A guard repeats the lookups
// in the same order, and the code is valid if they find the like. So whatever decides what a lookup
// may do belongs in the Lookup, and not in how the arguments happened to be passed the first time.
#ifndef GPUCOMPILE_LOOKUP_H
#define GPUCOMPILE_LOOKUP_H

#include <stdint.h>

#include "bytecode/code.h"
#include "bytecode/compat.h"

typedef enum {
  LOOKUP_VARIABLE,
  LOOKUP_FUNCTION,
  LOOKUP_EXPORT,     // finds the function `package::symbol`
  LOOKUP_REGISTERED, // finds the S3 method `symbol` of the generic `package`
  LOOKUP_CLASSES,    // finds a symbol that spells the classes of what `from` found
  LOOKUP_UNCLASSED,  // finds that without its classes
  LOOKUP_ATTRIBUTE,  // finds its attribute or slot `symbol`
  LOOKUP_MISSING,    // finds the answer of missing()
  LOOKUP_DOTS        // finds a symbol that spells the tags in `...`
} LookupMode;

// A lookup starts from one of these, or from the environment of the closure that an earlier
// lookup found, given by its position. If that found an environment or a list, it is of a field.
enum { FROM_FRAME = -1, FROM_ENCLOSURE = -2, FROM_BASE = -3 };

// An object that is opaque but for the methods of its classes (primitives.c).
typedef enum { SEAL_NONE, SEAL_S3, SEAL_S4 } Seal;

// Which promises can be forced before the region runs, with the value that R would get later.
typedef enum {
  FORCES_NONE,
  FORCES_GIVEN, // not a default, which might read what the region has assigned by then
  FORCES_ALL
} Forcing;

// The variables that a region assigns. R's environments show their old values until it has run.
typedef struct {
  Symbols local, enclosing;
} Targets;

typedef enum { FOUND_NOTHING, FOUND_VALUE, FOUND_PENDING } FoundState;

typedef struct {
  FoundState state;
  SEXP value;       // or the expression of a pending promise
  SEXP environment; // where the binding is
  bool is_default;  // a pending promise that will be evaluated in the frame
  bool is_peeked;   // the value of a promise that is still to be forced
} Found;

typedef struct {
  LookupMode mode;
  int from;
  SEXP symbol, package;
  Forcing forces;
  bool may_be_missing;    // missing() is asked of it, so forcing it must not be an error
  const Targets *targets; // or NULL

  // What is expected:
  FoundState state;
  bool in_frame, in_base, is_long;
  Type type; // of data
  Seal seal;
  bool is_any_list;    // whatever that says
  SEXP same;           // what must be found again: a function, its body, or a constant of base R
  uintptr_t methods;   // a checksum of them, if that is an S4 generic
  SEXP formals;        // of a closure that is inlined
  bool is_formula;     // any with the same code will do
  bool encloses_frame; // that closure or formula was made in the frame
  int same_home_as;    // or else the first lookup of a closure with its environment, or -1
  bool is_assigned;    // by `<<-`, outside the frame,
  int same_binding_as; // and then the first lookup of that variable
  bool is_replaced;    // by an output of the region
} Lookup;

typedef LIST_OF(Lookup) Lookups;

// The k of `..k`, or 0.
int dot_number(SEXP symbol);
// The k of `[[k]]`, which is the name that a lookup gives an element that has none. Or 0.
int position_named(SEXP symbol);
// As peek_binding(), but it knows `..k` too.
Binding peek_variable(SEXP environment, SEXP symbol);

// NULL unless the value is a formula with no other class or attributes.
SEXP formula_environment(SEXP value);

// `earlier` holds what the lookups before this one found.
Found look_up(const Lookup *lookup, SEXP frame, const Found *earlier);
// Remembers what was found, for is_as_expected().
void expect(Arena *arena, Lookup *lookup, Found found, SEXP frame);
// The same for a closure that is inlined, which may later be any with the same code.
void expect_code(Arena *arena, Lookup *lookup, Found found, SEXP frame);
bool is_same_code(SEXP a, SEXP b);
bool is_as_expected(const Lookup *lookup, Found found, SEXP frame, const Found *all);

// Whether the code names one of the symbols, itself or in the user's functions that it calls.
bool mentions(SEXP code, SEXP environment, const Symbols *symbols);

#endif
