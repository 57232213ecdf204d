#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP x_, SEXP w_) {
  const int w = asInteger(w_);
  const R_xlen_t m = XLENGTH(x_) - w + 1;
  const double *x = REAL(x_);
  SEXP out = PROTECT(allocVector(REALSXP, m));
  double *sd = REAL(out);

#pragma omp parallel for
  for (R_xlen_t i = 0; i < m; i++) {
    const double *window = x + i;
    double total = 0, squares = 0;
#pragma omp simd reduction(+ : total)
    for (int j = 0; j < w; j++) total += window[j];
    const double mean = total / w;
#pragma omp simd reduction(+ : squares)
    for (int j = 0; j < w; j++) {
      double diff = window[j] - mean;
      squares += diff * diff;
    }
    sd[i] = sqrt(squares / (w - 1));
  }
  UNPROTECT(1);
  return out;
}
