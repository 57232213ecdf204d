#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP X_) {
  const int n = nrows(X_), d = ncols(X_);
  const double *X = REAL(X_);
  SEXP out = PROTECT(allocMatrix(REALSXP, n, n));
  double *D = REAL(out);

/* One column of D at a time, with the innermost loop down the columns of X. */
#pragma omp parallel for
  for (int j = 0; j < n; j++) {
    double *col = D + (R_xlen_t)j * n;
    for (int i = 0; i < n; i++) col[i] = 0;
    for (int k = 0; k < d; k++) {
      const double *xk = X + (R_xlen_t)k * n;
      const double xjk = xk[j];
#pragma omp simd
      for (int i = 0; i < n; i++) {
        double diff = xk[i] - xjk;
        col[i] += diff * diff;
      }
    }
#pragma omp simd
    for (int i = 0; i < n; i++) col[i] = sqrt(col[i]);
  }
  UNPROTECT(1);
  return out;
}
