#include <R.h>
#include <Rinternals.h>

static inline double larger(double x, double y) { return x > y ? x : y; }

SEXP baseline(SEXP a_, SEXP b_, SEXP gap_) {
  const int n = LENGTH(a_), m = LENGTH(b_), *a = INTEGER(a_), *b = INTEGER(b_);
  const double gap = asReal(gap_);
  double *H = (double *)S_alloc((long)(n + 1) * (m + 1), sizeof(double)), best = 0;

  for (int j = 0; j < m; j++) {
    const double *before = H + (size_t)j * (n + 1);
    double *column = H + (size_t)(j + 1) * (n + 1), above = 0;
    for (int i = 0; i < n; i++) {
      const double diagonal = before[i] + (a[i] == b[j] ? 2 : -1);
      above = larger(larger(larger(0, diagonal), before[i + 1] - gap), above - gap);
      column[i + 1] = above;
      best = larger(best, above);
    }
  }
  return ScalarReal(best);
}
