#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP x_, SEXP y_, SEXP at_, SEXP h_) {
  const int n = LENGTH(x_), m = LENGTH(at_);
  const double *x = REAL(x_), *y = REAL(y_), *at = REAL(at_), inverse = 1 / asReal(h_);
  SEXP out = PROTECT(allocVector(REALSXP, m));
  double *fit = REAL(out);
#pragma omp parallel for
  for (int i = 0; i < m; i++) {
    double weights = 0, total = 0;
    for (int j = 0; j < n; j++) {
      double z = (at[i] - x[j]) * inverse, weight = exp(-0.5 * z * z);
      weights += weight;
      total += weight * y[j];
    }
    fit[i] = total / weights;
  }
  UNPROTECT(1);
  return out;
}
