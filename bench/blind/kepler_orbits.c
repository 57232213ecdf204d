#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP time_, SEXP velocity_, SEXP error_, SEXP period_, SEXP ecc_, SEXP omega_,
              SEXP phase_, SEXP amplitude_) {
  const int n = LENGTH(time_), orbits = LENGTH(period_);
  const double *time = REAL(time_), *velocity = REAL(velocity_), *sd = REAL(error_);
  const double *period = REAL(period_), *ecc = REAL(ecc_), *omega = REAL(omega_);
  const double *phase = REAL(phase_), *amplitude = REAL(amplitude_);
  SEXP out = PROTECT(allocVector(REALSXP, orbits));
  double *chi_squared = REAL(out);

#pragma omp parallel for schedule(dynamic, 16)
  for (int o = 0; o < orbits; o++) {
    const double e = ecc[o], root = sqrt(1 - e * e), cw = cos(omega[o]), sw = sin(omega[o]);
    double total = 0;
    for (int i = 0; i < n; i++) {
      double m = 2 * M_PI * time[i] / period[o] + phase[o];
      m -= 2 * M_PI * floor(m / (2 * M_PI));
      double anomaly = m + copysign(0.85 * e, M_PI - m), s, c, delta;
      do {
        s = sin(anomaly);
        c = cos(anomaly);
        delta = (anomaly - e * s - m) / (1 - e * c);
        anomaly -= delta;
      } while (fabs(delta) >= 1e-10);
      const double sine = s - delta * c, cosine = c + delta * s;
      const double along = ((cosine - e) * cw - root * sine * sw) / (1 - e * cosine);
      const double z = (velocity[i] - amplitude[o] * (along + e * cw)) / sd[i];
      total += z * z;
    }
    chi_squared[o] = total;
  }
  UNPROTECT(1);
  return out;
}
