#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>

SEXP baseline(SEXP counts_) {
  const int markers = nrows(counts_);
  const int *aa = INTEGER(counts_), *ab = aa + markers, *bb = ab + markers;
  SEXP out = PROTECT(allocVector(REALSXP, markers));
  double *p_value = REAL(out);
  int most = 0;
  for (int m = 0; m < markers; m++)
    if (aa[m] + ab[m] + bb[m] > most) most = aa[m] + ab[m] + bb[m];
  double *lfact = (double *)R_alloc(most + 1, sizeof(double));
  for (int i = 0; i <= most; i++) lfact[i] = lgamma(i + 1.0);

#pragma omp parallel
  {
    double *log_p = malloc((most / 2 + 1) * sizeof(double));
#pragma omp for schedule(dynamic, 64)
    for (int m = 0; m < markers; m++) {
      const int n = aa[m] + ab[m] + bb[m], seen = aa[m] < bb[m] ? aa[m] : bb[m];
      const int rare = 2 * seen + ab[m];
      double top = -INFINITY, tail = 0, total = 0;
      for (int homs = 0; homs <= rare / 2; homs++) {
        const int hets = rare - 2 * homs;
        log_p[homs] = hets * M_LN2 - lfact[hets] - lfact[homs] - lfact[n - hets - homs];
        top = log_p[homs] > top ? log_p[homs] : top;
      }
      const double limit = exp(log_p[seen] - top) * (1 + 1e-7);
      for (int homs = 0; homs <= rare / 2; homs++) {
        const double p = exp(log_p[homs] - top);
        total += p;
        tail += p <= limit ? p : 0;
      }
      p_value[m] = tail / total;
    }
    free(log_p);
  }
  UNPROTECT(1);
  return out;
}
