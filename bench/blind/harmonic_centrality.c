#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

SEXP baseline(SEXP from_, SEXP to_, SEXP n_) {
  const int edges = LENGTH(from_), n = asInteger(n_), *from = INTEGER(from_), *to = INTEGER(to_);
  SEXP out = PROTECT(allocVector(REALSXP, n));
  double *centrality = REAL(out);
  int *first = (int *)S_alloc(n + 2, sizeof(int));
  int *friends = (int *)R_alloc(2 * (size_t)edges, sizeof(int));
  for (int e = 0; e < edges; e++) {
    first[from[e] + 1]++;
    first[to[e] + 1]++;
  }
  for (int v = 1; v <= n + 1; v++) first[v] += first[v - 1];
  for (int e = 0; e < edges; e++) {
    friends[first[from[e]]++] = to[e] - 1;
    friends[first[to[e]]++] = from[e] - 1;
  }

#pragma omp parallel
  {
    int *seen = calloc(2u * n + 1, sizeof(int)), *queue = seen + n;
#pragma omp for schedule(dynamic, 16)
    for (int person = 0; person < n; person++) {
      const int mark = person + 1;
      int head = 0, tail = 1;
      double total = 0;
      queue[0] = person;
      seen[person] = mark;
      for (int depth = 1; head < tail; depth++) {
        const int end = tail;
        for (; head < end; head++) {
          const int v = queue[head], stop = first[v + 1];
          for (int e = first[v]; e < stop; e++) {
            const int w = friends[e];
            queue[tail] = w;
            tail += seen[w] != mark;
            seen[w] = mark;
          }
        }
        total += (double)(tail - end) / depth;
      }
      centrality[person] = total / (n - 1);
    }
    free(seen);
  }
  UNPROTECT(1);
  return out;
}
