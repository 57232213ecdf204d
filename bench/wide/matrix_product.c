#include <R.h>
#include <Rinternals.h>

enum { MR = 8, NR = 4, PANEL = 64 };

SEXP baseline(SEXP A_, SEXP B_) {
  const int n = nrows(A_), p = ncols(A_), m = ncols(B_);
  const double *A = REAL(A_), *B = REAL(B_);
  SEXP out = PROTECT(allocMatrix(REALSXP, n, m));
  double *C = REAL(out);
  double *packed = (double *)R_alloc((size_t)(n + MR) * p, sizeof(double));

/* A panel of rows of A is packed and stays in cache; an MR x NR tile of C stays in registers. */
#pragma omp parallel for schedule(dynamic)
  for (int top = 0; top < n; top += PANEL) {
    const int bottom = top + PANEL < n ? top + PANEL : n;
    for (int k = 0; k < p; k++)
      for (int i = top; i < bottom; i += MR)
        for (int r = 0; r < MR; r++)
          packed[(size_t)i * p + k * MR + r] = i + r < n ? A[i + r + (size_t)k * n] : 0;
    for (int j = 0; j < m; j += NR) {
      const double *b[NR];
      for (int c = 0; c < NR; c++) b[c] = B + (size_t)(j + c < m ? j + c : m - 1) * p;
      for (int i = top; i < bottom; i += MR) {
        const double *a = packed + (size_t)i * p;
        double tile[NR][MR] = {{0}};
        for (int k = 0; k < p; k++) {
          const double b0 = b[0][k], b1 = b[1][k], b2 = b[2][k], b3 = b[3][k];
#pragma omp simd
          for (int r = 0; r < MR; r++) {
            const double x = a[k * MR + r];
            tile[0][r] += x * b0;
            tile[1][r] += x * b1;
            tile[2][r] += x * b2;
            tile[3][r] += x * b3;
          }
        }
        for (int c = 0; c < NR && j + c < m; c++)
          for (int r = 0; r < MR && i + r < n; r++) C[i + r + (size_t)(j + c) * n] = tile[c][r];
      }
    }
  }
  UNPROTECT(1);
  return out;
}
