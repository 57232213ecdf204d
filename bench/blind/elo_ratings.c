#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SEXP baseline(SEXP white_, SEXP black_, SEXP score_, SEXP players_, SEXP advantage_) {
  const R_xlen_t games = XLENGTH(score_);
  const int *white = INTEGER(white_), *black = INTEGER(black_), players = asInteger(players_);
  const double *score = REAL(score_), advantage = asReal(advantage_);
  const char *names[] = {"rating", "brier", ""};
  SEXP out = PROTECT(mkNamed(VECSXP, names));
  SET_VECTOR_ELT(out, 0, allocVector(REALSXP, players));
  double *rating = REAL(VECTOR_ELT(out, 0)), squares = 0;
  int *played = (int *)R_alloc(players, sizeof(int));
  for (int p = 0; p < players; p++) {
    rating[p] = 1500;
    played[p] = 0;
  }

  for (R_xlen_t g = 0; g < games; g++) {
    const int a = white[g] - 1, b = black[g] - 1;
    const double odds = exp((rating[b] - rating[a] - advantage) * (M_LN10 / 400));
    const double surprise = score[g] - 1 / (1 + odds);
    rating[a] += (played[a]++ < 30 ? 40 : 20) * surprise;
    rating[b] -= (played[b]++ < 30 ? 40 : 20) * surprise;
    squares += surprise * surprise;
  }
  SET_VECTOR_ELT(out, 1, ScalarReal(squares / games));
  UNPROTECT(1);
  return out;
}
