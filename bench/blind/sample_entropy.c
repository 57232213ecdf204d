#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SEXP baseline(SEXP intervals_, SEXP m_, SEXP scales_) {
  const int beats = LENGTH(intervals_), m = asInteger(m_), scales = asInteger(scales_);
  const double *intervals = REAL(intervals_);
  SEXP out = PROTECT(allocVector(REALSXP, scales));
  double *x = (double *)R_alloc(beats, sizeof(double)), mean = 0, squares = 0;
  for (int i = 0; i < beats; i++) mean += intervals[i];
  mean /= beats;
  for (int i = 0; i < beats; i++) squares += (intervals[i] - mean) * (intervals[i] - mean);
  const double r = 0.15 * sqrt(squares / (beats - 1));

  for (int width = 1; width <= scales; width++) {
    const int blocks = beats / width, n = blocks - m;
    for (int i = 0; i < blocks; i++) {
      double total = 0;
      for (int k = 0; k < width; k++) total += intervals[i * width + k];
      x[i] = total / width;
    }
    /* Pairs are taken lag by lag, so that each comparison is made once. */
    long shorter = 0, longer = 0;
#pragma omp parallel for schedule(dynamic, 32) reduction(+ : shorter, longer)
    for (int lag = 1; lag < n; lag++) {
      const int count = n - lag;
      unsigned char close[count + m], run[count];
      for (int i = 0; i < count + m; i++) close[i] = fabs(x[i] - x[i + lag]) <= r;
      memcpy(run, close, count);
      for (int k = 1; k < m; k++)
        for (int i = 0; i < count; i++) run[i] &= close[i + k];
      int b = 0, a = 0;
      for (int i = 0; i < count; i++) {
        b += run[i];
        a += run[i] & close[i + m];
      }
      shorter += b;
      longer += a;
    }
    REAL(out)[width - 1] = -log((double)longer / shorter);
  }
  UNPROTECT(1);
  return out;
}
