#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP X_) {
  const int n = nrows(X_), m = ncols(X_);
  const double *X = REAL(X_);
  SEXP out = PROTECT(allocVector(REALSXP, n));
  double *entropy = REAL(out);
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double p[m], top = -INFINITY, total = 0, sum = 0;
    for (int j = 0; j < m; j++) {
      p[j] = X[i + (R_xlen_t)j * n];
      if (p[j] > top) top = p[j];
    }
    for (int j = 0; j < m; j++) total += p[j] = exp(p[j] - top);
    for (int j = 0; j < m; j++) sum += p[j] / total * log(p[j] / total);
    entropy[i] = -sum;
  }
  UNPROTECT(1);
  return out;
}
