#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP A_) {
  const int n = nrows(A_);
  SEXP out = PROTECT(duplicate(A_));
  double *A = REAL(out);

  for (int k = 0; k < n; k++) {
    double *pivot = A + (size_t)k * n;
    for (int i = k + 1; i < n; i++) pivot[i] /= pivot[k];
#pragma omp parallel for if (n - k > 64)
    for (int j = k + 1; j < n; j++) {
      double *restrict column = A + (size_t)j * n;
      const double u = column[k];
      for (int i = k + 1; i < n; i++) column[i] -= pivot[i] * u;
    }
  }
  UNPROTECT(1);
  return out;
}
