#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP x_, SEXP thresholds_) {
  const int n = LENGTH(x_), m = LENGTH(thresholds_);
  const double *x = REAL(x_), *thresholds = REAL(thresholds_);
  SEXP out = PROTECT(allocVector(REALSXP, m));
  double *excess = REAL(out);
#pragma omp parallel for
  for (int j = 0; j < m; j++) {
    double u = thresholds[j], total = 0, count = 0;
#pragma omp simd reduction(+ : total, count)
    for (int i = 0; i < n; i++) {
      total += x[i] > u ? x[i] - u : 0;
      count += x[i] > u ? 1 : 0;
    }
    excess[j] = total / count;
  }
  UNPROTECT(1);
  return out;
}
