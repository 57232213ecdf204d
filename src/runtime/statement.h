// A statement of a block, and the choice of how it is to be run.
#ifndef GPUCOMPILE_STATEMENT_H
#define GPUCOMPILE_STATEMENT_H

#include "runtime/guard.h"
#include "runtime/pace.h"
#include "runtime/piece.h"

typedef struct GuardedBlock GuardedBlock;

typedef enum { JUMP_NONE, JUMP_BREAK, JUMP_NEXT, JUMP_RETURN } Jump;

// In the order of `forms` in R/guard.R.
typedef enum {
  SYNTAX_OTHER,
  SYNTAX_BRACES,
  SYNTAX_IF,
  SYNTAX_BREAK,
  SYNTAX_NEXT,
  SYNTAX_RETURN,
  SYNTAX_LOOP,
  SYNTAX_APPLY
} Syntax;

typedef enum {
  WAY_PLAIN,    // R is to run the statements as they are
  WAY_INSIDE,   // R is to run the first, with the guards inside it
  WAY_BRIEF,    // the same, for a loop of few iterations
  WAY_SPANS,    // it is a loop that R is to run only some iterations of
  WAY_DONE,     // a region has run them
  WAY_RETURNED, // and the function, or the block if its value is used, gives `value`
} Way;

typedef struct {
  Way way;
  int count;  // of statements
  SEXP value; // unprotected
  bool is_visible;
  Region *interrupted;
} Choice;

// What gpuExplain() has been told of a statement for which no region has been tried.
typedef enum { EXPLAINED_NOTHING, EXPLAINED_SMALL, EXPLAINED_LARGE } Explained;

// What one call of the compiled function has seen of a statement.
typedef struct {
  int64_t call;
  int arrivals;                 // since it was first seen to have work
  Workload workload;            // the last time that it was gauged
  double work, inside_work;     // foreseen for its region and for the guards inside it
  bool is_read, is_inside_made; // the budget has been charged for that
  bool has_been_open;           // an arrival has foreseen a loop of unknown length
  bool leads_to_little;         // an earlier statement has looked past it
} Arrivals;

typedef struct {
  int position; // in its block, from 1
  Syntax syntax;
  bool jumps;          // it holds a `break` or a `next` that only its block can follow
  bool is_resumable;   // it is a loop that can be run in spans
  bool is_heavy;       // it is a loop whose body R need not compile (R/bodies.R)
  struct Spans *spans; // once it has been
  int size;            // in names
  const SEXP *code;    // its own, and then that of the statements after it
  Guard guard;         // whose `stretch` is NULL if there is none
  Piece plain;         // of a `return()` that its block follows, only the argument
  // What R runs if the guard does not. It is made when first needed, and then is bytecode, a list
  // of the blocks of an `if` or of braces, or R's NULL if there are no guards inside.
  SEXP inside;
  SEXP brief_inside; // the same for a loop of few iterations, which needs no plain copy
  Gauge gauge;
  double *elapsed; // seconds, in its marker (R/profile.R), or NULL
  Explained explained;
  bool deserves_note;

  // In the budget's current call:
  Pace pace, guard_pace;
  Arrivals so_far;
  Choice idle_choice; // the last that ran no region, if the budget is not paced
} Statement;

// Runs the region that starts at the statement, if there is one and it is worth looking for.
Choice choose_way(GuardedBlock *block, Statement *statement, SEXP frame);
// For a loop that prints in every iteration, and is left to R after all.
void explain_interruption(GuardedBlock *block, Statement *statement, SEXP frame);

#endif
