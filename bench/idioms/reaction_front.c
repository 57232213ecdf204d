#include <R.h>
#include <Rinternals.h>

SEXP baseline(SEXP u_, SEXP r_, SEXP growth_, SEXP steps_) {
  const int n = LENGTH(u_), steps = asInteger(steps_);
  const double r = asReal(r_), growth = asReal(growth_);
  SEXP now = PROTECT(duplicate(u_)), next = PROTECT(duplicate(u_));
  for (int step = 0; step < steps; step++) {
    const double *u = REAL(now);
    double *v = REAL(next);
#pragma omp parallel for simd
    for (int i = 1; i < n - 1; i++)
      v[i] = u[i] + r * (u[i - 1] - 2 * u[i] + u[i + 1]) + growth * u[i] * (1 - u[i]);
    SEXP spare = now;
    now = next;
    next = spare;
  }
  UNPROTECT(2);
  return now;
}
