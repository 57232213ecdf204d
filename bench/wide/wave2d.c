#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP u0_, SEXP speed_, SEXP dt_, SEXP dx_, SEXP steps_) {
  const int nr = nrows(u0_), nc = ncols(u0_), steps = asInteger(steps_);
  const double *speed = REAL(speed_), ratio = asReal(dt_) / asReal(dx_);
  /* Two buffers: each new level overwrites the one before last. */
  SEXP cur = PROTECT(duplicate(u0_)), old = PROTECT(duplicate(u0_));

  for (int step = 0; step < steps; step++) {
    const double *u = REAL(cur);
    double *v = REAL(old);
#pragma omp parallel for
    for (int j = 1; j < nc - 1; j++) {
      const double *mid = u + (R_xlen_t)j * nr, *left = mid - nr, *right = mid + nr;
      const double *c = speed + (R_xlen_t)j * nr;
      double *dst = v + (R_xlen_t)j * nr;
#pragma omp simd
      for (int i = 1; i < nr - 1; i++) {
        double courant = c[i] * ratio;
        double laplacian = mid[i - 1] + mid[i + 1] + left[i] + right[i] - 4 * mid[i];
        dst[i] = 2 * mid[i] - dst[i] + courant * courant * laplacian;
      }
    }
    SEXP tmp = cur;
    cur = old;
    old = tmp;
  }
  UNPROTECT(2);
  return cur;
}
