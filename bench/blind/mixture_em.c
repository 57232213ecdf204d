#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP y_, SEXP mu_, SEXP iterations_) {
  const int n = LENGTH(y_), k = LENGTH(mu_), iterations = asInteger(iterations_);
  const double *y = REAL(y_);
  const char *names[] = {"prop", "mu", "sigma", "loglik", ""};
  SEXP out = PROTECT(mkNamed(VECSXP, names));
  double *prop = REAL(SET_VECTOR_ELT(out, 0, allocVector(REALSXP, k)));
  double *mu = REAL(SET_VECTOR_ELT(out, 1, duplicate(mu_)));
  double *sigma = REAL(SET_VECTOR_ELT(out, 2, allocVector(REALSXP, k)));
  double loglik = 0;
  for (int j = 0; j < k; j++) {
    prop[j] = 1.0 / k;
    sigma[j] = 1;
  }

  for (int iter = 1; iter <= iterations; iter++) {
    double height[k], rate[k], m0[k], m1[k], m2[k]; /* moments about the old means */
    for (int j = 0; j < k; j++) {
      height[j] = prop[j] / (sigma[j] * sqrt(2 * M_PI));
      rate[j] = -0.5 / (sigma[j] * sigma[j]);
      m0[j] = m1[j] = m2[j] = 0;
    }
#pragma omp parallel for reduction(+ : loglik, m0[:k], m1[:k], m2[:k])
    for (int i = 0; i < n; i++) {
      double dens[k], total = 0;
      for (int j = 0; j < k; j++) {
        const double d = y[i] - mu[j];
        total += dens[j] = height[j] * exp(rate[j] * d * d);
      }
      const double inverse = 1 / total;
      for (int j = 0; j < k; j++) {
        const double d = y[i] - mu[j], resp = dens[j] * inverse;
        m0[j] += resp;
        m1[j] += resp * d;
        m2[j] += resp * d * d;
      }
      if (iter == iterations) loglik += log(total);
    }
    for (int j = 0; j < k; j++) {
      const double shift = m1[j] / m0[j];
      prop[j] = m0[j] / n;
      mu[j] += shift;
      sigma[j] = sqrt(m2[j] / m0[j] - shift * shift);
    }
  }
  SET_VECTOR_ELT(out, 3, ScalarReal(loglik));
  UNPROTECT(1);
  return out;
}
