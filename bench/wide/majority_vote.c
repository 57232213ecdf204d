#include <R.h>
#include <Rinternals.h>
#include <string.h>

SEXP baseline(SEXP opinion_, SEXP rounds_) {
  const int n = nrows(opinion_), m = ncols(opinion_), rounds = asInteger(rounds_);
  const size_t cells = (size_t)n * m;
  SEXP out = PROTECT(duplicate(opinion_));
  int *old = INTEGER(out), *new = (int *)R_alloc(cells, sizeof(int));

  for (int r = 0; r < rounds; r++) {
#pragma omp parallel for
    for (int j = 0; j < m; j++) {
      const int *here = old + (size_t)j * n;
      const int *left = old + (size_t)((j + m - 1) % m) * n,
                *right = old + (size_t)((j + 1) % m) * n;
      int *restrict to = new + (size_t)j *n;
      to[0] = here[n - 1] + here[0] + here[1] + left[0] + right[0] >= 3;
      for (int i = 1; i < n - 1; i++)
        to[i] = here[i - 1] + here[i] + here[i + 1] + left[i] + right[i] >= 3;
      to[n - 1] = here[n - 2] + here[n - 1] + here[0] + left[n - 1] + right[n - 1] >= 3;
    }
    int *swap = old;
    old = new;
    new = swap;
  }
  if (old != INTEGER(out)) memcpy(INTEGER(out), old, cells * sizeof(int));
  UNPROTECT(1);
  return out;
}
