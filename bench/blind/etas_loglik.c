#include <R.h>
#include <Rinternals.h>
#include <math.h>

/* The catalogue is in time order. */
SEXP baseline(SEXP time_, SEXP magnitude_, SEXP theta_, SEXP cutoff_, SEXP horizon_) {
  const int n = LENGTH(time_);
  const double *time = REAL(time_), *magnitude = REAL(magnitude_), *theta = REAL(theta_);
  const double mu = theta[0], lag = theta[3], p = theta[4], whole = pow(lag, 1 - p);
  const double cutoff = asReal(cutoff_), horizon = asReal(horizon_);
  double *productivity = (double *)R_alloc(n, sizeof(double)), loglik = -mu * horizon;
  for (int i = 0; i < n; i++) productivity[i] = theta[1] * exp(theta[2] * (magnitude[i] - cutoff));

#pragma omp parallel for schedule(dynamic, 16) reduction(+ : loglik)
  for (int i = 0; i < n; i++) {
    double intensity = mu;
    for (int j = 0; time[j] < time[i]; j++)
      intensity += productivity[j] * pow(time[i] - time[j] + lag, -p);
    loglik += log(intensity);
    loglik -= productivity[i] * (whole - pow(horizon - time[i] + lag, 1 - p)) / (p - 1);
  }
  return ScalarReal(loglik);
}
