#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP a_, SEXP b_) {
  const int na = LENGTH(a_), nb = LENGTH(b_), n = na + nb - 1;
  const double *a = REAL(a_), *b = REAL(b_);
  SEXP out = PROTECT(allocVector(REALSXP, n));
  double *ab = REAL(out);
  for (int k = 0; k < n; k++) ab[k] = 0;

#pragma omp parallel for reduction(+ : ab[:n])
  for (int i = 0; i < na; i++) {
    const double ai = a[i];
    double *dst = ab + i;
#pragma omp simd
    for (int j = 0; j < nb; j++) dst[j] += ai * b[j];
  }
  UNPROTECT(1);
  return out;
}
