#include <R.h>
#include <Rinternals.h>
#include <math.h>

static inline double gate(double x, double opening, double closing, double dt) {
  return x + dt * (opening * (1 - x) - closing * x);
}

SEXP baseline(SEXP currents_, SEXP dt_, SEXP steps_) {
  const int count = LENGTH(currents_), steps = asInteger(steps_);
  const double *currents = REAL(currents_), dt = asReal(dt_);
  SEXP out = PROTECT(allocMatrix(REALSXP, 2, count));
  double *result = REAL(out);

#pragma omp parallel for
  for (int c = 0; c < count; c++) {
    double u = -65, m = 0.053, h = 0.596, n = 0.318, total = u;
    int spikes = 0;
    for (int i = 0; i < steps; i++) {
      const double ionic =
          120 * m * m * m * h * (u - 50) + 36 * n * n * n * n * (u + 77) + 0.3 * (u + 54.4);
      /* Five of the six exponentials are multiples of powers of one. */
      const double e80 = exp((u + 65) * (-1.0 / 80)), e40 = e80 * e80;
      const double e20 = e40 * e40, e10 = e20 * e20, e18 = exp((u + 65) * (-1.0 / 18));
      m = gate(m, 0.1 * (u + 40) / (1 - e10 * exp(2.5)), 4 * e18, dt);
      h = gate(h, 0.07 * e20, 1 / (1 + e10 * exp(3.0)), dt);
      n = gate(n, 0.01 * (u + 55) / (1 - e10 * exp(1.0)), 0.125 * e80, dt);
      const double next = u + dt * (currents[c] - ionic);
      spikes += u <= 0 && next > 0;
      total += u = next;
    }
    result[2 * c] = 1000.0 * spikes / (steps * dt);
    result[2 * c + 1] = total / (steps + 1);
  }
  UNPROTECT(1);
  return out;
}
