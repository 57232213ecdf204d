#include <R.h>
#include <Rinternals.h>
#include <math.h>

SEXP baseline(SEXP abundance_, SEXP labellings_) {
  const int n = nrows(abundance_), species = ncols(abundance_), m = ncols(labellings_);
  const int pairs = n * (n - 1) / 2, *labellings = INTEGER(labellings_);
  const double *abundance = REAL(abundance_);
  double *d = (double *)R_alloc(pairs, sizeof(double));
  int *index = (int *)R_alloc(pairs, sizeof(int));
  int *twice_rank = (int *)R_alloc(pairs, sizeof(int));
  const char *names[] = {"statistic", "p_value", ""};
  SEXP out = PROTECT(mkNamed(VECSXP, names));
  double *statistic = REAL(SET_VECTOR_ELT(out, 0, allocVector(REALSXP, m)));

#pragma omp parallel for schedule(dynamic, 4)
  for (int i = 0; i < n - 1; i++)
    for (int j = i + 1, at = i * (2 * n - i - 1) / 2; j < n; j++, at++) {
      double apart = 0, both = 0;
      for (int s = 0; s < species; s++) {
        apart += fabs(abundance[i + s * n] - abundance[j + s * n]);
        both += abundance[i + s * n] + abundance[j + s * n];
      }
      d[at] = apart / both;
      index[at] = at;
    }
  R_qsort_I(d, index, 1, pairs);
  for (int from = 0, to = 0; from < pairs; from = to) {
    do to++;
    while (to < pairs && d[to] == d[from]);
    for (int k = from; k < to; k++) twice_rank[index[k]] = from + to + 1;
  }

#pragma omp parallel for
  for (int p = 0; p < m; p++) {
    const int *habitat = labellings + (size_t)p * n, *rank = twice_rank;
    double within = 0;
    int count = 0;
    for (int i = 0; i < n - 1; rank += n - 1 - i, i++) {
      unsigned row = 0; /* enough for 1600 sites */
      for (int j = 0; j < n - 1 - i; j++) {
        const int same = habitat[i + 1 + j] == habitat[i];
        row += rank[j] & -same;
        count += same;
      }
      within += row / 2.0;
    }
    const double between = pairs * (pairs + 1.0) / 2 - within;
    statistic[p] = (between / (pairs - count) - within / count) / (pairs / 2.0);
  }
  int extreme = 0;
  for (int p = 0; p < m; p++) extreme += statistic[p] >= statistic[0];
  SET_VECTOR_ELT(out, 1, ScalarReal((double)extreme / m));
  UNPROTECT(1);
  return out;
}
