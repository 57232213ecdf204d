#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <string.h>

SEXP baseline(SEXP pos_, SEXP vel_, SEXP mass_, SEXP dt_, SEXP steps_) {
  const int n = nrows(pos_), steps = asInteger(steps_);
  const double *mass = REAL(mass_), dt = asReal(dt_), softening = 0.01;
  SEXP out = PROTECT(duplicate(pos_));
  double *pos = REAL(out);
  double *vel = (double *)R_alloc(3 * (size_t)n, sizeof(double));
  memcpy(vel, REAL(vel_), 3 * (size_t)n * sizeof(double));
  const double *x = pos, *y = pos + n, *z = pos + 2 * n;

  for (int step = 0; step < steps; step++) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
      const double xi = x[i], yi = y[i], zi = z[i];
      double ax = 0, ay = 0, az = 0;
#pragma omp simd reduction(+ : ax, ay, az)
      for (int j = 0; j < n; j++) {
        double dx = x[j] - xi, dy = y[j] - yi, dz = z[j] - zi;
        double r2 = dx * dx + dy * dy + dz * dz + softening;
        double s = mass[j] / (r2 * sqrt(r2));
        ax += s * dx;
        ay += s * dy;
        az += s * dz;
      }
      vel[i] += dt * ax;
      vel[i + n] += dt * ay;
      vel[i + 2 * n] += dt * az;
    }
    for (int i = 0; i < 3 * n; i++) pos[i] += dt * vel[i];
  }
  UNPROTECT(1);
  return out;
}
