#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SEXP baseline(SEXP sinogram_, SEXP angles_, SEXP size_) {
  const int detectors = nrows(sinogram_), views = LENGTH(angles_), size = asInteger(size_);
  const double *sinogram = REAL(sinogram_), *angles = REAL(angles_);
  const double centre = (detectors - 1) / 2.0, half = (size - 1) / 2.0;
  SEXP out = PROTECT(allocMatrix(REALSXP, size, size));
  double *slice = REAL(out), cosine[views], sine[views];
  for (int k = 0; k < views; k++) {
    cosine[k] = cos(angles[k]);
    sine[k] = sin(angles[k]);
  }

#pragma omp parallel for
  for (int j = 0; j < size; j++) {
    double *column = slice + (size_t)j * size;
    memset(column, 0, size * sizeof(double));
    for (int k = 0; k < views; k++) {
      const double *projection = sinogram + (size_t)k * detectors;
      const double step = cosine[k], start = centre + (j - half) * sine[k] - half * step;
      int lower[size];
      double weight[size];
#pragma omp simd
      for (int i = 0; i < size; i++) {
        const double position = start + i * step;
        lower[i] = (int)position;
        weight[i] = position - lower[i];
      }
#pragma omp simd if (0) /* plain loads measured faster than vector gathers */
      for (int i = 0; i < size; i++) {
        const double below = projection[lower[i]], above = projection[lower[i] + 1];
        column[i] += below + weight[i] * (above - below);
      }
    }
    for (int i = 0; i < size; i++) column[i] *= M_PI / views;
  }
  UNPROTECT(1);
  return out;
}
