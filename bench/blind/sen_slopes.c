#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>

/* Quickselect with a branch-free partition: leaves a[0..k) <= a[k] <= a(k..n). */
static void select_nth(double *a, int n, int k) {
  int low = 0, high = n - 1;
  while (low < high) {
    const double pivot = a[k];
    a[k] = a[high];
    int at = low;
    for (int i = low; i < high; i++) {
      const double value = a[i];
      a[i] = a[at];
      a[at] = value;
      at += value < pivot;
    }
    a[high] = a[at];
    a[at] = pivot;
    if (at == k) return;
    if (at < k)
      low = at + 1;
    else
      high = at - 1;
  }
}

SEXP baseline(SEXP temperature_, SEXP year_) {
  const int cells = nrows(temperature_), n = LENGTH(year_), pairs = n * (n - 1) / 2;
  const double *temperature = REAL(temperature_), *year = REAL(year_);
  const double sd_s = sqrt(n * (n - 1.0) * (2 * n + 5) / 18);
  SEXP out = PROTECT(allocMatrix(REALSXP, 2, cells));
  double *result = REAL(out);

#pragma omp parallel
  {
    double *slope = malloc((size_t)(pairs + n) * sizeof(double)), *y = slope + pairs;
#pragma omp for
    for (int c = 0; c < cells; c++) {
      for (int i = 0; i < n; i++) y[i] = temperature[c + (size_t)i * cells];
      int s = 0, at = 0;
      for (int j = 0; j < n; j++)
        for (int i = j + 1; i < n; i++) {
          const double change = y[i] - y[j];
          s += (change > 0) - (change < 0);
          slope[at++] = change / (year[i] - year[j]);
        }
      select_nth(slope, pairs, pairs / 2);
      double median = slope[pairs / 2];
      if (pairs % 2 == 0) {
        double below = slope[0];
        for (int i = 1; i < pairs / 2; i++) below = slope[i] > below ? slope[i] : below;
        median = (median + below) / 2;
      }
      result[2 * c] = median;
      result[2 * c + 1] = (s - (s > 0) + (s < 0)) / sd_s;
    }
    free(slope);
  }
  UNPROTECT(1);
  return out;
}
