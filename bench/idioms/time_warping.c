#include <R.h>
#include <Rinternals.h>
#include <math.h>

static double smaller(double a, double b) { return a < b ? a : b; }

SEXP baseline(SEXP series_, SEXP query_) {
  const int n = nrows(series_), count = ncols(series_), m = LENGTH(query_);
  const double *series = REAL(series_), *b = REAL(query_);
  SEXP out = PROTECT(allocVector(REALSXP, count));
  double *distance = REAL(out);
#pragma omp parallel for
  for (int k = 0; k < count; k++) {
    double rows[2][m + 1], *previous = rows[0], *current = rows[1];
    for (int j = 0; j <= m; j++) previous[j] = j ? INFINITY : 0;
    for (int i = 0; i < n; i++) {
      const double a = series[i + (R_xlen_t)k * n];
      double left = current[0] = INFINITY;
      for (int j = 0; j < m; j++)
        current[j + 1] = left =
            fabs(a - b[j]) + smaller(smaller(previous[j], previous[j + 1]), left);
      double *spare = previous;
      previous = current;
      current = spare;
    }
    distance[k] = previous[m];
  }
  UNPROTECT(1);
  return out;
}
