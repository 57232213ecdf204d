#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP x_, SEXP y_) {
  const int n = LENGTH(x_);
  const double *x = REAL(x_), *y = REAL(y_);
  long s = 0;
#pragma omp parallel for schedule(dynamic, 16) reduction(+ : s)
  for (int i = 0; i < n - 1; i++) {
#pragma omp simd reduction(+ : s)
    for (int j = i + 1; j < n; j++)
      s += ((x[j] > x[i]) - (x[j] < x[i])) * ((y[j] > y[i]) - (y[j] < y[i]));
  }
  return ScalarReal((double)s / (0.5 * n * (n - 1)));
}
