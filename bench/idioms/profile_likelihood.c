#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP x_, SEXP shapes_) {
  const int n = LENGTH(x_), m = LENGTH(shapes_);
  const double *x = REAL(x_), *shapes = REAL(shapes_);
  SEXP out = PROTECT(allocVector(REALSXP, m));
  double *loglik = REAL(out);
#pragma omp parallel for
  for (int j = 0; j < m; j++) {
    double k = shapes[j], powers = 0, total = 0;
    for (int i = 0; i < n; i++) powers += pow(x[i], k);
    double scale = pow(powers / n, 1 / k);
    for (int i = 0; i < n; i++) total += (k - 1) * log(x[i] / scale) - pow(x[i] / scale, k);
    loglik[j] = n * log(k / scale) + total;
  }
  UNPROTECT(1);
  return out;
}
