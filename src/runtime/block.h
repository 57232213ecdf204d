// Blocks of statements that have guards. R/guard.R shows the code that they appear in.
#ifndef GPUCOMPILE_BLOCK_H
#define GPUCOMPILE_BLOCK_H

#include "runtime/statement.h"

struct GuardedBlock {
  Budget *budget;
  SEXP recipe;           // an environment, from which R makes its parts (R/guard.R)
  Statement *statements; // NULL until it is first run
  int count;
  bool follows_return; // only braces and ifs stand between it and the body of its function
  bool may_repeat;
  // For a block that is run again and again:
  Pace pace;
  int idle_passes; // since it was woken, or last had guards that paid
  int cold_passes; // of a loop's body, before it is compiled whole
  SEXP code;
  Piece plain;
  Gauge gauge;
  bool is_explained; // gpuExplain() has rows for a call that was too small
};

// An external pointer.
SEXP ffi_new_block(SEXP recipe);
// Runs the statements. A jump that is left to the caller is put in `jump`.
SEXP run_block(GuardedBlock *block, SEXP frame, Jump *jump);
// The same without guards, for a condition or for statements whose values are not used. R makes the
// jumps.
SEXP run_unguarded(GuardedBlock *block, SEXP frame);
// .External2(C_run_block, block, code) runs a block in the caller's frame. The list `code` holds
// its plain form, for after it has been saved and loaded.
SEXP ffi_run_block(SEXP call, SEXP op, SEXP arguments, SEXP frame);

#endif
