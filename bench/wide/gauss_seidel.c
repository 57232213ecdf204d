#include <R.h>
#include <Rinternals.h>

enum { STRIP = 32 };

SEXP baseline(SEXP u_, SEXP rhs_, SEXP h_, SEXP omega_, SEXP sweeps_) {
  const int nr = nrows(u_), nc = ncols(u_), sweeps = asInteger(sweeps_);
  const double *rhs = REAL(rhs_), h2 = asReal(h_) * asReal(h_);
  const double keep = 1 - asReal(omega_), w = asReal(omega_) / 4;
  const int strips = (nc - 2 + STRIP - 1) / STRIP;
  SEXP out = PROTECT(duplicate(u_));
  double *u = REAL(out);

/* Sweeps are pipelined: each follows the one before it, a strip of columns behind. */
#pragma omp parallel for ordered(2) schedule(static, 1)
  for (int s = 0; s < sweeps; s++) {
    for (int b = 0; b < strips; b++) {
#pragma omp ordered depend(sink : s - 1, b) depend(sink : s - 1, b + 1)
      const int first = 1 + b * STRIP, end = first + STRIP < nc - 1 ? first + STRIP : nc - 1;
      for (int j = first; j < end; j++) {
        double *mid = u + (R_xlen_t)j * nr;
        const double *left = mid - nr, *right = mid + nr, *f = rhs + (R_xlen_t)j * nr;
        double above = mid[0];
        /* Only one multiply-add waits on the cell above. */
        for (int i = 1; i < nr - 1; i++) {
          double rest = keep * mid[i] + w * (mid[i + 1] + left[i] + right[i] - h2 * f[i]);
          mid[i] = above = rest + w * above;
        }
      }
#pragma omp ordered depend(source)
    }
  }
  UNPROTECT(1);
  return out;
}
