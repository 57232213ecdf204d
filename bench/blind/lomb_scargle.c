#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SEXP baseline(SEXP time_, SEXP flux_, SEXP frequencies_) {
  const int n = LENGTH(time_), m = LENGTH(frequencies_);
  const double *time = REAL(time_), *flux = REAL(flux_), *frequencies = REAL(frequencies_);
  SEXP out = PROTECT(allocVector(REALSXP, m));
  double *power = REAL(out), *y = (double *)R_alloc(n, sizeof(double));
  double mean = 0, variance = 0;
  for (int i = 0; i < n; i++) mean += flux[i];
  mean /= n;
  for (int i = 0; i < n; i++) {
    y[i] = flux[i] - mean;
    variance += y[i] * y[i];
  }
  variance /= n - 1;

/* One sine and cosine for each point: the shift by tau is a rotation of the sums. */
#pragma omp parallel for schedule(dynamic, 32)
  for (int k = 0; k < m; k++) {
    const double omega = 2 * M_PI * frequencies[k];
    double yc = 0, ys = 0, sin2 = 0, cos2 = 0;
    for (int i = 0; i < n; i++) {
      const double s = sin(omega * time[i]), c = cos(omega * time[i]);
      yc += y[i] * c;
      ys += y[i] * s;
      sin2 += 2 * s * c;
      cos2 += c * c - s * s;
    }
    const double phase = atan2(sin2, cos2) / 2, r = hypot(sin2, cos2);
    const double a = yc * cos(phase) + ys * sin(phase), b = ys * cos(phase) - yc * sin(phase);
    power[k] = (a * a / (n + r) + b * b / (n - r)) / variance;
  }
  UNPROTECT(1);
  return out;
}
