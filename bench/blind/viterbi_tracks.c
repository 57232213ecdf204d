#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SEXP baseline(SEXP steps_, SEXP initial_, SEXP transition_, SEXP meanlog_, SEXP sdlog_) {
  const int n = nrows(steps_), animals = ncols(steps_), k = LENGTH(initial_);
  const double *steps = REAL(steps_), *meanlog = REAL(meanlog_), *sdlog = REAL(sdlog_);
  SEXP out = PROTECT(allocMatrix(INTSXP, n, animals));
  int *paths = INTEGER(out);
  double start[k], offset[k], precision[k], move[k * k];
  for (int s = 0; s < k; s++) {
    start[s] = log(REAL(initial_)[s]);
    offset[s] = -log(sdlog[s]);
    precision[s] = 0.5 / (sdlog[s] * sdlog[s]);
  }
  for (int s = 0; s < k * k; s++) move[s] = log(REAL(transition_)[s]);

/* Terms of the log density that every state shares cannot change the path. */
#pragma omp parallel for schedule(dynamic, 4)
  for (int a = 0; a < animals; a++) {
    int *path = paths + (size_t)a * n, back[n][k];
    double x[n], delta[2][k];
    for (int i = 0; i < n; i++) x[i] = log(steps[i + (size_t)a * n]);
    for (int s = 0; s < k; s++) {
      const double z = x[0] - meanlog[s];
      delta[0][s] = start[s] + offset[s] - precision[s] * z * z;
    }
    for (int i = 1; i < n; i++) {
      const double *before = delta[(i - 1) & 1];
      for (int s = 0; s < k; s++) {
        double top = before[0] + move[s * k];
        int best = 0;
        for (int r = 1; r < k; r++) {
          const double v = before[r] + move[r + s * k];
          best += (r - best) & -(v > top);
          top = v > top ? v : top;
        }
        const double z = x[i] - meanlog[s];
        back[i][s] = best;
        delta[i & 1][s] = top + (offset[s] - precision[s] * z * z);
      }
    }
    const double *last = delta[(n - 1) & 1];
    int state = 0;
    for (int s = 1; s < k; s++)
      if (last[s] > last[state]) state = s;
    for (int i = n - 1; i > 0; i--) {
      path[i] = state + 1;
      state = back[i][state];
    }
    path[0] = state + 1;
  }
  UNPROTECT(1);
  return out;
}
