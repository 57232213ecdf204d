#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NODES = 61, PADDED = 64 };
typedef double quad __attribute__((vector_size(32), may_alias));

SEXP baseline(SEXP responses_, SEXP slope_, SEXP difficulty_, SEXP guessing_) {
  const int n = nrows(responses_), items = ncols(responses_), *responses = INTEGER(responses_);
  const double *slope = REAL(slope_), *difficulty = REAL(difficulty_), *guess = REAL(guessing_);
  SEXP out = PROTECT(allocMatrix(REALSXP, n, 2));
  double *scores = REAL(out);
  _Alignas(64) double theta[PADDED], prior[PADDED], chance[2 * items][PADDED];
  for (int q = 0; q < PADDED; q++) {
    theta[q] = -4 + q * (8.0 / (NODES - 1));
    prior[q] = q < NODES ? exp(-theta[q] * theta[q] / 2) / sqrt(2 * M_PI) : 0;
    for (int j = 0; j < items; j++) {
      const double odds = exp(-slope[j] * (theta[q] - difficulty[j]));
      chance[2 * j + 1][q] = guess[j] + (1 - guess[j]) / (1 + odds);
      chance[2 * j][q] = 1 - chance[2 * j + 1][q];
    }
  }

#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    int rows[items], answered = 0;
    for (int j = 0; j < items; j++) {
      const int answer = responses[i + (size_t)j * n];
      rows[answered] = 2 * j + (answer == 1);
      answered += answer != NA_INTEGER;
    }
    double posterior[PADDED], total = 0, first = 0, second = 0;
    quad product[PADDED / 4];
    memcpy(product, prior, sizeof prior);
    for (int a = 0; a < answered; a++) {
      const quad *p = (const quad *)chance[rows[a]];
#pragma GCC unroll 16
      for (int q = 0; q < PADDED / 4; q++) product[q] *= p[q];
    }
    memcpy(posterior, product, sizeof posterior);
#pragma omp simd reduction(+ : total, first)
    for (int q = 0; q < PADDED; q++) {
      total += posterior[q];
      first += theta[q] * posterior[q];
    }
    const double ability = first / total;
#pragma omp simd reduction(+ : second)
    for (int q = 0; q < PADDED; q++)
      second += (theta[q] - ability) * (theta[q] - ability) * posterior[q];
    scores[i] = ability;
    scores[i + n] = sqrt(second / total);
  }
  UNPROTECT(1);
  return out;
}
