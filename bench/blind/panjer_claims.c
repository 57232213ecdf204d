#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SEXP baseline(SEXP severity_, SEXP size_, SEXP prob_, SEXP largest_) {
  const int m = LENGTH(severity_), largest = asInteger(largest_);
  const double *severity = REAL(severity_), size = asReal(size_), prob = asReal(prob_);
  const double a = 1 - prob, b = (size - 1) * a;
  const char *names[] = {"density", "value_at_risk", "stop_loss", ""};
  SEXP out = PROTECT(mkNamed(VECSXP, names));
  SET_VECTOR_ELT(out, 0, allocVector(REALSXP, largest + 1));
  double *g = REAL(VECTOR_ELT(out, 0));
  double *plain = (double *)R_alloc(2 * (size_t)m, sizeof(double)), *weighted = plain + m;
  for (int j = 1; j <= m; j++) { /* reversed, so that the sums run forwards */
    plain[m - j] = severity[j - 1];
    weighted[m - j] = j * severity[j - 1];
  }

  /* Each term needs the last, and one sum is too short to share between threads. */
  g[0] = pow(prob, size);
  for (int s = 1; s <= largest; s++) {
    const int count = s < m ? s : m;
    const double *past = g + s - count, *p = plain + m - count, *w = weighted + m - count;
    double first[16] = {0}, second[16] = {0}, u = 0, v = 0;
    int j = 0;
    for (; j + 16 <= count; j += 16) {
#pragma omp simd
      for (int l = 0; l < 16; l++) {
        first[l] += p[j + l] * past[j + l];
        second[l] += w[j + l] * past[j + l];
      }
    }
    for (; j < count; j++) {
      u += p[j] * past[j];
      v += w[j] * past[j];
    }
    for (int l = 0; l < 16; l++) {
      u += first[l];
      v += second[l];
    }
    g[s] = a * u + b * v / s;
  }

  int at = 0;
  double total = 0, stop_loss = 0;
  while (at <= largest && (total += g[at]) < 0.995) at++;
  for (int s = at + 1; s <= largest; s++) stop_loss += (s - at) * g[s];
  SET_VECTOR_ELT(out, 1, ScalarReal(at <= largest ? at : NA_REAL));
  SET_VECTOR_ELT(out, 2, ScalarReal(at <= largest ? stop_loss : NA_REAL));
  UNPROTECT(1);
  return out;
}
