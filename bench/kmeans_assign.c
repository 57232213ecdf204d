#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP X_, SEXP centers_) {
  const int n = nrows(X_), p = ncols(X_), k = nrows(centers_);
  const double *X = REAL(X_), *centers = REAL(centers_);
  SEXP out = PROTECT(allocVector(INTSXP, n));
  int *cluster = INTEGER(out);

#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    double d[k];
    for (int j = 0; j < k; j++) d[j] = 0;
    /* The innermost loop runs down the columns of centers. */
    for (int m = 0; m < p; m++) {
      const double xim = X[i + (R_xlen_t)m * n], *cm = centers + m * k;
#pragma omp simd
      for (int j = 0; j < k; j++) {
        double diff = xim - cm[j];
        d[j] += diff * diff;
      }
    }
    int best = 0;
    double best_d = d[0];
    for (int j = 1; j < k; j++) {
      if (d[j] < best_d) {
        best_d = d[j];
        best = j;
      }
    }
    cluster[i] = best + 1;
  }
  UNPROTECT(1);
  return out;
}
