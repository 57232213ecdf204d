#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP wavelength_, SEXP index_, SEXP dispersion_, SEXP thickness_, SEXP substrate_) {
  const int count = LENGTH(wavelength_), layers = LENGTH(thickness_);
  const double *wavelength = REAL(wavelength_), *index = REAL(index_), s = asReal(substrate_);
  const double *dispersion = REAL(dispersion_), *thickness = REAL(thickness_);
  SEXP out = PROTECT(allocVector(REALSXP, count));
  double *reflectance = REAL(out);

#pragma omp parallel for
  for (int w = 0; w < count; w++) {
    const double inverse = 1 / wavelength[w];
    double m11 = 1, m12 = 0, m21 = 0, m22 = 1;
    for (int l = 0; l < layers; l++) {
      const double n = index[l] + dispersion[l] * inverse * inverse;
      const double phase = 2 * M_PI * n * thickness[l] * inverse;
      const double cosine = cos(phase), sine = sin(phase), up = sine * n, down = sine / n;
      const double new11 = m11 * cosine - m12 * up, new21 = m21 * cosine + m22 * up;
      m12 = m11 * down + m12 * cosine;
      m22 = m22 * cosine - m21 * down;
      m11 = new11;
      m21 = new21;
    }
    const double a = m11 - s * m22, b = s * m12 - m21, c = m11 + s * m22, d = s * m12 + m21;
    reflectance[w] = (a * a + b * b) / (c * c + d * d);
  }
  UNPROTECT(1);
  return out;
}
