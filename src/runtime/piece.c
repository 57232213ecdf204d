// Has R compile a piece of code once it has been run often enough.
#include "runtime/piece.h"

#include "bytecode/callback.h"

SEXP run_piece(Piece *piece, Arena *arena, SEXP recipe, int position, SEXP frame) {
  if (piece->runs_left == 0) {
    SEXP code = CALL_PACKAGE("compile_plain", recipe, PROTECT(Rf_ScalarInteger(position)), frame);
    *piece = (Piece){arena_keep(arena, PROTECT(code)), .runs_left = -1};
    UNPROTECT(2);
  }
  if (piece->runs_left > 0) piece->runs_left--;
  return Rf_eval(piece->code, frame);
}
