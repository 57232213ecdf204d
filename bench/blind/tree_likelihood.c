#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK = 32 };

SEXP baseline(SEXP alignment_, SEXP children_, SEXP branch_, SEXP base_freq_) {
  const int sites = nrows(alignment_), tips = ncols(alignment_), inner = tips - 1;
  const int *alignment = INTEGER(alignment_), *children = INTEGER(children_);
  const double *branch = REAL(branch_), *freq = REAL(base_freq_);
  SEXP out = PROTECT(allocVector(REALSXP, sites));
  double *loglik = REAL(out), change[2 * inner][4][4], same = 0;
  for (int a = 0; a < 4; a++) same += freq[a] * freq[a];
  for (int e = 0; e < 2 * inner; e++) { /* transposed: [to][from] */
    const double stay = exp(-branch[e] / (1 - same));
    for (int b = 0; b < 4; b++)
      for (int a = 0; a < 4; a++) change[e][b][a] = stay * (a == b) + (1 - stay) * freq[b];
  }

#pragma omp parallel for
  for (int from = 0; from < sites; from += BLOCK) {
    const int count = sites - from < BLOCK ? sites - from : BLOCK;
    _Alignas(64) double partial[inner][BLOCK][4], up[2][BLOCK][4];
    for (int node = 0; node < inner; node++) {
      for (int side = 0; side < 2; side++) {
        const int child = children[node + side * inner] - 1;
        double p[4][4];
        memcpy(p, change[child], sizeof p);
        if (child < tips) {
          const int *base = alignment + (size_t)child * sites + from;
          for (int i = 0; i < count; i++) memcpy(up[side][i], p[base[i] - 1], sizeof p[0]);
          continue;
        }
        for (int i = 0; i < count; i++) {
          const double *l = partial[child - tips][i];
#pragma omp simd
          for (int a = 0; a < 4; a++)
            up[side][i][a] = p[0][a] * l[0] + p[1][a] * l[1] + p[2][a] * l[2] + p[3][a] * l[3];
        }
      }
      for (int i = 0; i < count; i++)
        for (int a = 0; a < 4; a++) partial[node][i][a] = up[0][i][a] * up[1][i][a];
    }
    for (int i = 0; i < count; i++) {
      const double *l = partial[inner - 1][i];
      loglik[from + i] = log(freq[0] * l[0] + freq[1] * l[1] + freq[2] * l[2] + freq[3] * l[3]);
    }
  }
  UNPROTECT(1);
  return out;
}
