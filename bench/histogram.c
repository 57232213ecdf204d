#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP x_, SEXP lo_, SEXP hi_, SEXP nbins_) {
  const R_xlen_t n = XLENGTH(x_);
  const int nbins = asInteger(nbins_);
  const double *x = REAL(x_), lo = asReal(lo_);
  const double width = (asReal(hi_) - lo) / nbins;
  SEXP out = PROTECT(allocVector(INTSXP, nbins));
  int *counts = INTEGER(out);
  for (int b = 0; b < nbins; b++) counts[b] = 0;

#pragma omp parallel for reduction(+ : counts[:nbins])
  for (R_xlen_t i = 0; i < n; i++) {
    double b = (x[i] - lo) / width;
    if (b >= 0 && b < nbins) counts[(int)b]++;
  }
  UNPROTECT(1);
  return out;
}
