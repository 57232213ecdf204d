// From R statements to IR.
#ifndef GPUCOMPILE_READ_H
#define GPUCOMPILE_READ_H

#include "bytecode/code.h"
#include "bytecode/dispatch.h"
#include "bytecode/lookup.h"
#include "bytecode/sharing.h"

// The constant that the typing rules make of an operation on constants, or NULL.
typedef Node *Settler(Func *fn, const Node *node);

typedef struct {
  Settler *settle;
  SEXP frame;      // where the statements are about to run
  SEXP report;     // the compiled function's records (R/report.R)
  SEXP statements; // their definitions (R/bytecode.R)
  int count;       // how many of them to read
  bool may_draw;   // from a stream other than R's
  bool always_offloads;
  Sharing *sharing;         // NULL to inline every call
  const Symbols *left_to_r; // calls that the vocabulary has refused; NULL if R may evaluate none
  SEXP unread;              // the symbols that no other code reads
} Source;

// A statement of the user's, in the region or in a helper.
typedef struct {
  SEXP marker;   // R/mark.R
  int statement; // the statement of the region that it runs under
} Origin;

// The call that a warning from an R operation would name.
typedef struct {
  int site;
  SEXP call;
} Blame;

// What the calls of one of the user's functions came to, with all that they call.
typedef struct {
  const char *name;
  int calls, nodes;
} Bulk;

// The user's call of a pure function that the nodes from this one on were read for, or NULL.
typedef struct {
  int first_node;
  SEXP call;
} Attribution;
typedef LIST_OF(Attribution) Attributions;

typedef struct {
  LIST_OF(Blame) blames;
  Attributions attributions;
  Func *fn; // an input's `which` is its place among the lookups
  int draw_count;
  bool expects_conditions; // it has a handler for them
  Lookups lookups;
  int first_lookups; // how many of them the first statement made
  int first_nodes;   // and how many nodes
  Targets *targets;
  Dispatch dispatch;       // too many methods to be lookups, so checked only before a launch
  Dispatch around;         // the same for the code around the region (runtime/exposure.c)
  bool drops_variables;    // it assigns some that it does not hand back
  Bulk bulkiest;           // of those that the first statement calls
  LIST_OF(Origin) origins; // a node's `origin` is a place here
} Reading;

// Never fails: what cannot be read becomes an r.unsupported node. It forces those of the frame's
// promises that R is certain to force.
Reading read_region(Arena *arena, const Source *source);

// If the first statement is refused as too large, and one function accounts for most of it, a cause
// that names that function. Otherwise the same cause.
const char *with_culprit(const Reading *reading, const char *cause);

// True if the blocker is in a call that R could evaluate instead, which is added to those.
bool leave_call_to_r(const Reading *reading, const Node *blocker, Symbols *left_to_r);
bool is_pure_name(SEXP name);

// Whether the reader knows any way to compile the function of R's that has this name.
bool is_compiled_name(SEXP name);

// Replaces an R operation by a call of the vocabulary's `.<class>_<operation>(.op, operands...)`,
// in which `.op` is the operation itself, marked as `dispatched`. False if there is no such method.
bool read_method(Func *fn, Node *node, const char *class, unsigned dispatched, Settler *settle);

#endif
