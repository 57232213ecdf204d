#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SEXP baseline(SEXP assets_, SEXP income_, SEXP transition_, SEXP interest_, SEXP beta_,
              SEXP sweeps_) {
  const int n = LENGTH(assets_), states = LENGTH(income_), sweeps = asInteger(sweeps_);
  const double *assets = REAL(assets_), *income = REAL(income_), *transition = REAL(transition_);
  const double gross = 1 + asReal(interest_), beta = asReal(beta_);
  const char *names[] = {"value", "policy", ""};
  SEXP out = PROTECT(mkNamed(VECSXP, names));
  SET_VECTOR_ELT(out, 0, allocMatrix(REALSXP, n, states));
  SET_VECTOR_ELT(out, 1, allocMatrix(REALSXP, n, states));
  double *value = REAL(VECTOR_ELT(out, 0)), *policy = REAL(VECTOR_ELT(out, 1));
  double *continuation = (double *)R_alloc((size_t)n * states, sizeof(double));
  int *feasible = (int *)R_alloc((size_t)n * states, sizeof(int));
  for (int s = 0; s < states; s++) { /* the grid ascends, so the feasible choices come first */
    for (int i = 0, j = 0; i < n; i++) {
      while (j < n && gross * assets[i] + income[s] - assets[j] > 0) j++;
      feasible[i + s * n] = j;
      value[i + s * n] = policy[i + s * n] = 0;
    }
  }

#pragma omp parallel
  for (int iter = 0; iter < sweeps; iter++) {
#pragma omp for
    for (int i = 0; i < n; i++) {
      for (int s = 0; s < states; s++) {
        double expected = 0;
        for (int t = 0; t < states; t++) expected += value[i + t * n] * transition[s + t * states];
        continuation[i + s * n] = beta * expected;
      }
    }
#pragma omp for schedule(dynamic, 32)
    for (int at = 0; at < n * states; at++) {
      const int s = at / n, m = feasible[at];
      const double cash = gross * assets[at % n] + income[s], *next = continuation + s * n;
      double candidates[n], top = -INFINITY;
#pragma omp simd reduction(max : top)
      for (int j = 0; j < m; j++) {
        const double v = next[j] - 1 / (cash - assets[j]);
        candidates[j] = v;
        top = v > top ? v : top;
      }
      value[at] = top;
      if (iter == sweeps - 1) {
        int best = 0;
        while (best < m - 1 && candidates[best] != top) best++;
        policy[at] = assets[best];
      }
    }
  }
  UNPROTECT(1);
  return out;
}
