#include <R.h>
#include <Rinternals.h>
#include <math.h>

/* Gauss-Jordan inverse, in place, of a positive definite matrix. */
static void invert(int p, double a[p][p]) {
  for (int k = 0; k < p; k++) {
    const double pivot = 1 / a[k][k];
    a[k][k] = 1;
    for (int j = 0; j < p; j++) a[k][j] *= pivot;
    for (int i = 0; i < p; i++) {
      if (i == k) continue;
      const double factor = a[i][k];
      a[i][k] = 0;
      for (int j = 0; j < p; j++) a[i][j] -= factor * a[k][j];
    }
  }
}

SEXP baseline(SEXP x_, SEXP status_, SEXP steps_) {
  const int n = nrows(x_), p = ncols(x_), steps = asInteger(steps_), *status = INTEGER(status_);
  const double *x = REAL(x_);
  const char *names[] = {"coef", "se", ""};
  SEXP out = PROTECT(mkNamed(VECSXP, names));
  double *beta = REAL(SET_VECTOR_ELT(out, 0, allocVector(REALSXP, p)));
  double *se = REAL(SET_VECTOR_ELT(out, 1, allocVector(REALSXP, p)));
  double *risk = (double *)R_alloc(n, sizeof(double));
  for (int j = 0; j < p; j++) beta[j] = 0;

  for (int step = 0; step < steps; step++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
      double eta = 0;
      for (int j = 0; j < p; j++) eta += x[i + (size_t)j * n] * beta[j];
      risk[i] = exp(eta);
    }
    double s0 = 0, s1[p], score[p], xi[p], xbar[p], s2[p][p], info[p][p];
    for (int j = 0; j < p; j++) {
      s1[j] = score[j] = 0;
      for (int k = 0; k < p; k++) s2[j][k] = info[j][k] = 0;
    }
    for (int i = 0; i < n; i++) {
      s0 += risk[i];
      for (int j = 0; j < p; j++) {
        xi[j] = x[i + (size_t)j * n];
        const double weighted = risk[i] * xi[j];
        s1[j] += weighted;
        for (int k = 0; k <= j; k++) s2[j][k] += weighted * xi[k];
      }
      if (status[i] != 1) continue;
      const double inverse = 1 / s0;
      for (int j = 0; j < p; j++) {
        xbar[j] = s1[j] * inverse;
        score[j] += xi[j] - xbar[j];
        for (int k = 0; k <= j; k++) info[j][k] += s2[j][k] * inverse - xbar[j] * xbar[k];
      }
    }
    for (int j = 0; j < p; j++)
      for (int k = 0; k < j; k++) info[k][j] = info[j][k];
    invert(p, info);
    for (int j = 0; j < p; j++) {
      for (int k = 0; k < p; k++) beta[j] += info[j][k] * score[k];
      se[j] = sqrt(info[j][j]);
    }
  }
  UNPROTECT(1);
  return out;
}
