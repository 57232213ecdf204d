#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP u_, SEXP alpha_, SEXP steps_) {
  const int nr = nrows(u_), nc = ncols(u_), steps = asInteger(steps_);
  const double alpha = asReal(alpha_);
  /* Two buffers, swapped after each step; both start with the fixed edges. */
  SEXP cur = PROTECT(duplicate(u_)), next = PROTECT(duplicate(u_));

  for (int step = 0; step < steps; step++) {
    const double *u = REAL(cur);
    double *u_new = REAL(next);
#pragma omp parallel for
    for (int j = 1; j < nc - 1; j++) {
      const double *mid = u + (R_xlen_t)j * nr, *left = mid - nr, *right = mid + nr;
      double *dst = u_new + (R_xlen_t)j * nr;
#pragma omp simd
      for (int i = 1; i < nr - 1; i++)
        dst[i] = mid[i] + alpha * (mid[i - 1] + mid[i + 1] + left[i] + right[i] - 4 * mid[i]);
    }
    SEXP tmp = cur;
    cur = next;
    next = tmp;
  }
  UNPROTECT(2);
  return cur;
}
