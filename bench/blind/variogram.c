#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SEXP baseline(SEXP x_, SEXP y_, SEXP z_, SEXP cutoff_, SEXP lags_) {
  const int n = LENGTH(z_), lags = asInteger(lags_);
  const double *x = REAL(x_), *y = REAL(y_), *z = REAL(z_);
  const double cutoff = asReal(cutoff_), width = cutoff / lags;
  double sums[3 * lags];
  memset(sums, 0, sizeof sums);

#pragma omp parallel for schedule(dynamic, 16) reduction(+ : sums[:3 * lags])
  for (int i = 0; i < n - 1; i++) {
    for (int from = i + 1; from < n; from += 256) {
      const int count = n - from < 256 ? n - from : 256;
      double h[256];
      int lag[256], near[256], kept = 0;
      for (int j = 0; j < count; j++) {
        const double dx = x[i] - x[from + j], dy = y[i] - y[from + j];
        h[j] = sqrt(dx * dx + dy * dy);
        const double q = h[j] / width;
        lag[j] = (int)q - ((int)q == q);
      }
      for (int j = 0; j < count; j++) { /* no branch: the test is unpredictable */
        near[kept] = j;
        kept += (unsigned)lag[j] < (unsigned)lags;
      }
      for (int a = 0; a < kept; a++) {
        const int j = near[a], k = 3 * lag[j];
        const double dz = z[i] - z[from + j];
        sums[k] += 1;
        sums[k + 1] += h[j];
        sums[k + 2] += dz * dz;
      }
    }
  }

  SEXP out = PROTECT(allocMatrix(REALSXP, lags, 3));
  for (int k = 0; k < lags; k++) {
    REAL(out)[k] = sums[3 * k];
    REAL(out)[k + lags] = sums[3 * k + 1] / sums[3 * k];
    REAL(out)[k + 2 * lags] = sums[3 * k + 2] / (2 * sums[3 * k]);
  }
  const char *labels[] = {"pairs", "distance", "gamma"};
  SEXP dimnames = PROTECT(allocVector(VECSXP, 2));
  SET_VECTOR_ELT(dimnames, 1, allocVector(STRSXP, 3));
  for (int k = 0; k < 3; k++) SET_STRING_ELT(VECTOR_ELT(dimnames, 1), k, mkChar(labels[k]));
  setAttrib(out, R_DimNamesSymbol, dimnames);
  UNPROTECT(2);
  return out;
}
