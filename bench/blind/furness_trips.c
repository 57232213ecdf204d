#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP cost_, SEXP origins_, SEXP destinations_, SEXP beta_, SEXP rounds_) {
  const int n = nrows(cost_), m = ncols(cost_), rounds = asInteger(rounds_);
  const double *cost = REAL(cost_), *origins = REAL(origins_), beta = asReal(beta_);
  const double *destinations = REAL(destinations_);
  const char *names[] = {"trips", "mean_cost", ""};
  SEXP out = PROTECT(mkNamed(VECSXP, names));
  double *trips = REAL(SET_VECTOR_ELT(out, 0, allocMatrix(REALSXP, n, m)));
  double row_sum[n], factor[n], spent = 0, total = 0;
  for (int i = 0; i < n; i++) row_sum[i] = 0;

#pragma omp parallel for reduction(+ : row_sum[:n])
  for (int j = 0; j < m; j++)
    for (int i = 0; i < n; i++)
      row_sum[i] += trips[i + (size_t)j * n] = exp(-beta * cost[i + (size_t)j * n]);

  /* One pass a round: each column is scaled both ways while it is in the cache. */
  for (int k = 0; k < rounds; k++) {
    for (int i = 0; i < n; i++) {
      factor[i] = origins[i] / row_sum[i];
      row_sum[i] = 0;
    }
#pragma omp parallel for reduction(+ : row_sum[:n])
    for (int j = 0; j < m; j++) {
      double *column = trips + (size_t)j * n, sum = 0;
#pragma omp simd reduction(+ : sum)
      for (int i = 0; i < n; i++) sum += column[i] * factor[i];
      const double growth = destinations[j] / sum;
      for (int i = 0; i < n; i++) row_sum[i] += column[i] *= factor[i] * growth;
    }
  }
#pragma omp parallel for simd reduction(+ : spent, total)
  for (size_t i = 0; i < (size_t)n * m; i++) {
    spent += trips[i] * cost[i];
    total += trips[i];
  }
  SET_VECTOR_ELT(out, 1, ScalarReal(spent / total));
  UNPROTECT(1);
  return out;
}
