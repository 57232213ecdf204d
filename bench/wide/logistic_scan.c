#include <R.h>
#include <Rinternals.h>
#include <math.h>

/* Overwrites the lower triangle of A with its Cholesky factor and b with the solution. */
static void cholesky_solve(int p, double A[p][p], double *b) {
  for (int i = 0; i < p; i++) {
    for (int j = 0; j <= i; j++) {
      double s = A[i][j];
      for (int k = 0; k < j; k++) s -= A[i][k] * A[j][k];
      A[i][j] = i == j ? sqrt(s) : s / A[j][j];
    }
    for (int k = 0; k < i; k++) b[i] -= A[i][k] * b[k];
    b[i] /= A[i][i];
  }
  for (int i = p - 1; i >= 0; i--) {
    for (int k = i + 1; k < p; k++) b[i] -= A[k][i] * b[k];
    b[i] /= A[i][i];
  }
}

static inline double dot(int n, const double *a, const double *b) {
  double s = 0;
#pragma omp simd reduction(+ : s)
  for (int i = 0; i < n; i++) s += a[i] * b[i];
  return s;
}

SEXP baseline(SEXP y_, SEXP covariates_, SEXP G_) {
  const int n = LENGTH(y_), p = ncols(covariates_) + 2, markers = ncols(G_);
  const double *y = REAL(y_), *covariates = REAL(covariates_), *G = REAL(G_);
  SEXP out = PROTECT(allocMatrix(REALSXP, markers, 2));
  double *result = REAL(out);
  double *ones = (double *)R_alloc(n, sizeof(double));
  for (int i = 0; i < n; i++) ones[i] = 1;

#pragma omp parallel for schedule(dynamic, 16)
  for (int g = 0; g < markers; g++) {
    const double *X[p];
    double beta[p], step[p], info[p][p], work[n], w[n], residual[n];
    for (int k = 0; k < p; k++) {
      X[k] = k == 0 ? ones : k == p - 1 ? G + (R_xlen_t)g * n : covariates + (R_xlen_t)(k - 1) * n;
      beta[k] = 0;
    }
    for (int iter = 0; iter < 25; iter++) {
      for (int i = 0; i < n; i++) work[i] = beta[0];
      for (int k = 1; k < p; k++) {
        const double *x = X[k], b = beta[k];
#pragma omp simd
        for (int i = 0; i < n; i++) work[i] += b * x[i];
      }
      for (int i = 0; i < n; i++) work[i] = exp(-work[i]);
#pragma omp simd
      for (int i = 0; i < n; i++) {
        const double mu = 1 / (1 + work[i]);
        w[i] = mu * (1 - mu);
        residual[i] = y[i] - mu;
      }
      for (int k = 0; k < p; k++) {
        const double *x = X[k];
#pragma omp simd
        for (int i = 0; i < n; i++) work[i] = w[i] * x[i];
        for (int l = 0; l <= k; l++) info[k][l] = dot(n, work, X[l]);
        step[k] = dot(n, x, residual);
      }
      cholesky_solve(p, info, step);
      double largest = 0;
      for (int k = 0; k < p; k++) {
        beta[k] += step[k];
        if (fabs(step[k]) > largest) largest = fabs(step[k]);
      }
      if (largest < 1e-8) break;
    }
    result[g] = beta[p - 1];
    result[g + markers] = 1 / info[p - 1][p - 1];
  }
  UNPROTECT(1);
  return out;
}
