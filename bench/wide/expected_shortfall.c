#include <R.h>
#include <Rinternals.h>
#include <stdlib.h>

SEXP baseline(SEXP returns_, SEXP weights_, SEXP k_) {
  const int n = nrows(returns_), assets = ncols(returns_), m = ncols(weights_), k = asInteger(k_);
  const double *returns = REAL(returns_), *weights = REAL(weights_);
  SEXP out = PROTECT(allocVector(REALSXP, m));
  double *shortfall = REAL(out);

#pragma omp parallel
  {
    double *gain = malloc((size_t)(n + k) * sizeof(double)), *worst = gain + n;
#pragma omp for
    for (int p = 0; p < m; p++) {
      for (int i = 0; i < n; i++) gain[i] = 0;
      for (int a = 0; a < assets; a++)
        for (int i = 0; i < n; i++)
          gain[i] += returns[i + (size_t)a * n] * weights[a + (size_t)p * assets];
      for (int i = 0; i < k; i++) worst[i] = R_PosInf;
      for (int i = 0; i < n; i++) {
        if (gain[i] >= worst[k - 1]) continue;
        int at = k - 1;
        for (; at > 0 && worst[at - 1] > gain[i]; at--) worst[at] = worst[at - 1];
        worst[at] = gain[i];
      }
      double total = 0;
      for (int i = 0; i < k; i++) total += worst[i];
      shortfall[p] = total / k;
    }
    free(gain);
  }
  UNPROTECT(1);
  return out;
}
