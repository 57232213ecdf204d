#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP beta_, SEXP x1_, SEXP x2_, SEXP y_) {
  const R_xlen_t n = XLENGTH(x1_);
  const double *beta = REAL(beta_), *x1 = REAL(x1_), *x2 = REAL(x2_);
  const int *y = INTEGER(y_);
  const double b0 = beta[0], b1 = beta[1], b2 = beta[2];
  double total = 0;

#pragma omp parallel for reduction(+ : total)
  for (R_xlen_t i = 0; i < n; i++) {
    double eta = b0 + b1 * x1[i] + b2 * x2[i];
    total += y[i] * eta - log1p(exp(eta));
  }
  return ScalarReal(total);
}
