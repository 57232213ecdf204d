#include <R.h>
#include <Rinternals.h>

/* Serial: the draws come from R's generator, in the order R makes them. */
SEXP baseline(SEXP x_, SEXP n_boot_) {
  const int n = LENGTH(x_), n_boot = asInteger(n_boot_);
  const double *x = REAL(x_);
  SEXP out = PROTECT(allocVector(REALSXP, n_boot));
  double *means = REAL(out);

  GetRNGstate();
  for (int b = 0; b < n_boot; b++) {
    double total = 0;
    for (int i = 0; i < n; i++) total += x[(int)R_unif_index(n)];
    means[b] = total / n;
  }
  PutRNGstate();
  UNPROTECT(1);
  return out;
}
