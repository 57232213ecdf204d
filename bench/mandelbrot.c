#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP re_, SEXP im_, SEXP max_iter_) {
  const int nx = LENGTH(re_), ny = LENGTH(im_), max_iter = asInteger(max_iter_);
  const double *re = REAL(re_), *im = REAL(im_);
  SEXP out = PROTECT(allocMatrix(INTSXP, nx, ny));
  int *counts = INTEGER(out);

#pragma omp parallel for schedule(dynamic)
  for (int j = 0; j < ny; j++) {
    for (int i = 0; i < nx; i++) {
      double x = 0, y = 0;
      int k = 0;
      while (k < max_iter && x * x + y * y <= 4) {
        double x_new = x * x - y * y + re[i];
        y = 2 * x * y + im[j];
        x = x_new;
        k++;
      }
      counts[i + (R_xlen_t)j * nx] = k;
    }
  }
  UNPROTECT(1);
  return out;
}
