#include <R.h>
#include <Rinternals.h>
#include <math.h>

static inline double norm_cdf(double x) { return 0.5 * erfc(-x * M_SQRT1_2); }

SEXP baseline(SEXP spot_, SEXP strike_, SEXP tau_, SEXP sigma_, SEXP r_) {
  const R_xlen_t n = XLENGTH(spot_);
  const double *spot = REAL(spot_), *strike = REAL(strike_);
  const double *tau = REAL(tau_), *sigma = REAL(sigma_);
  const double r = asReal(r_);
  SEXP out = PROTECT(allocVector(REALSXP, n));
  double *price = REAL(out);

#pragma omp parallel for
  for (R_xlen_t i = 0; i < n; i++) {
    double vol = sigma[i] * sqrt(tau[i]);
    double d1 = (log(spot[i] / strike[i]) + (r + sigma[i] * sigma[i] / 2) * tau[i]) / vol;
    double d2 = d1 - vol;
    price[i] = spot[i] * norm_cdf(d1) - strike[i] * exp(-r * tau[i]) * norm_cdf(d2);
  }
  UNPROTECT(1);
  return out;
}
