#include <R.h>
#include <Rinternals.h>
#include <string.h>

enum { CHUNK = 8192 };

static inline int count_below(const double *sorted, int w, double value) {
  long count = 0;
#pragma omp simd reduction(+ : count)
  for (int k = 0; k < w; k++) count += sorted[k] < value;
  return count;
}

SEXP baseline(SEXP x_, SEXP w_) {
  const int w = asInteger(w_);
  const R_xlen_t n = XLENGTH(x_) - w + 1;
  const double *x = REAL(x_);
  SEXP out = PROTECT(allocVector(REALSXP, n));
  double *median = REAL(out);

/* Each chunk keeps its window sorted: one value leaves and one enters at each step. */
#pragma omp parallel for
  for (R_xlen_t first = 0; first < n; first += CHUNK) {
    const R_xlen_t end = first + CHUNK < n ? first + CHUNK : n;
    double sorted[w];
    for (int k = 0; k < w; k++) {
      int at = count_below(sorted, k, x[first + k]);
      memmove(sorted + at + 1, sorted + at, (k - at) * sizeof(double));
      sorted[at] = x[first + k];
    }
    for (R_xlen_t i = first;; i++) {
      median[i] = (sorted[(w - 1) / 2] + sorted[w / 2]) / 2;
      if (i + 1 == end) break;
      int from = count_below(sorted, w, x[i]), to = count_below(sorted, w, x[i + w]);
      if (to > from) {
        to--;
        memmove(sorted + from, sorted + from + 1, (to - from) * sizeof(double));
      } else {
        memmove(sorted + to + 1, sorted + to, (from - to) * sizeof(double));
      }
      sorted[to] = x[i + w];
    }
  }
  UNPROTECT(1);
  return out;
}
