#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP x_, SEXP grid_, SEXP h_) {
  const int n = LENGTH(x_), m = LENGTH(grid_);
  const double *x = REAL(x_), *grid = REAL(grid_);
  const double inv_h = 1 / asReal(h_);
  const double norm = inv_h / (sqrt(2 * M_PI) * n);
  SEXP out = PROTECT(allocVector(REALSXP, m));
  double *density = REAL(out);

#pragma omp parallel for
  for (int j = 0; j < m; j++) {
    const double g = grid[j];
    double total = 0;
    for (int i = 0; i < n; i++) {
      double z = (g - x[i]) * inv_h;
      total += exp(-0.5 * z * z);
    }
    density[j] = total * norm;
  }
  UNPROTECT(1);
  return out;
}
