#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP r_, SEXP omega_, SEXP alpha_, SEXP beta_) {
  const R_xlen_t n = XLENGTH(r_);
  const double *r = REAL(r_);
  const double omega = asReal(omega_), alpha = asReal(alpha_), beta = asReal(beta_);
  const double log_2pi = log(2 * M_PI);
  double h = omega / (1 - alpha - beta), loglik = 0;

  for (R_xlen_t t = 0; t < n; t++) {
    double r2 = r[t] * r[t];
    loglik -= 0.5 * (log_2pi + log(h) + r2 / h);
    h = omega + alpha * r2 + beta * h;
  }
  return ScalarReal(loglik);
}
