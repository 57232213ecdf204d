#include <R.h>
#include <Rinternals.h>
#include <math.h>

enum { MAX_STATES = 8 };

/* Inlined with a constant m, so the little loops unroll. */
static inline __attribute__((always_inline)) double filter(const int m, const double *y, int n,
                                                           const double *T, const double *Z,
                                                           const double *Q, double h) {
  double a[MAX_STATES], PZ[MAX_STATES], Ta[MAX_STATES];
  double P[MAX_STATES][MAX_STATES], TP[MAX_STATES][MAX_STATES], loglik = 0;
  for (int i = 0; i < m; i++) {
    a[i] = 0;
    for (int j = 0; j < m; j++) P[i][j] = i == j ? 10 : 0;
  }
  for (int t = 0; t < n; t++) {
    if (!isnan(y[t])) {
      double v = y[t], F = h;
      for (int i = 0; i < m; i++) {
        double s = 0;
        for (int j = 0; j < m; j++) s += P[i][j] * Z[j];
        PZ[i] = s;
        F += Z[i] * s;
        v -= Z[i] * a[i];
      }
      const double inverse = 1 / F;
      for (int i = 0; i < m; i++) {
        const double K = PZ[i] * inverse;
        a[i] += K * v;
        for (int j = 0; j < m; j++) P[i][j] -= K * PZ[j];
      }
      loglik -= 0.5 * (log(2 * M_PI * F) + v * v * inverse);
    }
    for (int i = 0; i < m; i++) {
      double s = 0;
      for (int k = 0; k < m; k++) s += T[i + k * m] * a[k];
      Ta[i] = s;
      for (int j = 0; j < m; j++) {
        s = 0;
        for (int k = 0; k < m; k++) s += T[i + k * m] * P[k][j];
        TP[i][j] = s;
      }
    }
    for (int i = 0; i < m; i++) {
      a[i] = Ta[i];
      for (int j = 0; j <= i; j++) {
        double s = Q[i + j * m];
        for (int k = 0; k < m; k++) s += TP[i][k] * T[j + k * m];
        P[i][j] = P[j][i] = s;
      }
    }
  }
  return loglik;
}

SEXP baseline(SEXP Y_, SEXP T_, SEXP Z_, SEXP Q_, SEXP H_) {
  const int n = nrows(Y_), series = ncols(Y_), m = LENGTH(Z_);
  const double *Y = REAL(Y_), *T = REAL(T_), *Z = REAL(Z_), *Q = REAL(Q_), *H = REAL(H_);
  if (m > MAX_STATES) error("too many states");
  SEXP out = PROTECT(allocVector(REALSXP, series));
  double *loglik = REAL(out);

#pragma omp parallel for
  for (int s = 0; s < series; s++) {
    const double *y = Y + (R_xlen_t)s * n;
    loglik[s] = m == 3 ? filter(3, y, n, T, Z, Q, H[s]) : filter(m, y, n, T, Z, Q, H[s]);
  }
  UNPROTECT(1);
  return out;
}
