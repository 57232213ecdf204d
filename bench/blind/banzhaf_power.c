#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SEXP baseline(SEXP votes_, SEXP quota_) {
  const int n = LENGTH(votes_), quota = asInteger(quota_), *votes = INTEGER(votes_);
  SEXP out = PROTECT(allocVector(REALSXP, n));
  double *swings = REAL(out), total = 0;

#pragma omp parallel
  {
    double *ways = malloc(quota * sizeof(double));
#pragma omp for schedule(dynamic)
    for (int i = 0; i < n; i++) {
      /* Stored backwards, so that the update in place runs forwards. */
      memset(ways, 0, quota * sizeof(double));
      ways[quota - 1] = 1;
      int first = quota - 1;
      for (int j = 0; j < n; j++) {
        if (j == i) continue;
        const int v = votes[j];
        first = first > v ? first - v : 0;
#pragma omp simd
        for (int s = first; s < quota - v; s++) ways[s] += ways[s + v];
      }
      double count = 0;
      for (int s = 0; s < votes[i] && s < quota; s++) count += ways[s];
      swings[i] = count;
    }
    free(ways);
  }
  for (int i = 0; i < n; i++) total += swings[i];
  for (int i = 0; i < n; i++) swings[i] /= total;
  UNPROTECT(1);
  return out;
}
