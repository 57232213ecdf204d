#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP a_, SEXP x_, SEXP y_) {
  const R_xlen_t n = XLENGTH(x_);
  const double a = asReal(a_), *x = REAL(x_), *y = REAL(y_);
  double total = 0;

#pragma omp parallel for simd reduction(+ : total)
  for (R_xlen_t i = 0; i < n; i++) {
    double v = a * x[i] + y[i];
    total += v * v;
  }
  return ScalarReal(total);
}
