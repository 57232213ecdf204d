#include <R.h>
#include <Rinternals.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <stdint.h>

typedef struct {
  uint64_t key;
  int cell, below;
} entry;

/* Ascending keys are descending heights. */
static inline uint64_t key_of(double height) {
  uint64_t bits;
  memcpy(&bits, &height, sizeof bits);
  return bits >> 63 ? bits : ~bits ^ 1ULL << 63;
}

/* Radix sort; returns whichever of the two buffers holds the result. */
static entry *sort_entries(int n, entry *a, entry *b) {
  for (int shift = 0; shift < 64; shift += 11) {
    int start[2049] = {0};
    for (int i = 0; i < n; i++) start[(a[i].key >> shift & 2047) + 1]++;
    for (int d = 1; d < 2048; d++) start[d] += start[d - 1];
    for (int i = 0; i < n; i++) b[start[a[i].key >> shift & 2047]++] = a[i];
    entry *spare = a;
    a = b;
    b = spare;
  }
  return a;
}

SEXP baseline(SEXP elevation_) {
  const int rows = nrows(elevation_), cols = ncols(elevation_), n = rows * cols;
  const double *elevation = REAL(elevation_);
  const int offset[8] = {-rows - 1, -rows, -rows + 1, -1, 1, rows - 1, rows, rows + 1};
  const double per_run[8] = {M_SQRT1_2, 1, M_SQRT1_2, 1, 1, M_SQRT1_2, 1, M_SQRT1_2};
  SEXP out = PROTECT(allocMatrix(REALSXP, rows, cols));
  double *area = REAL(out);
  entry *cells = R_Calloc(2 * (size_t)n, entry);

#pragma omp parallel for
  for (int j = 0; j < cols; j++) {
    for (int i = 0; i < rows; i++) {
      const int cell = i + j * rows;
      int below = -1;
      if (i > 0 && i < rows - 1 && j > 0 && j < cols - 1) {
        double steepest = 0;
        for (int k = 0; k < 8; k++) {
          const int other = cell + offset[k];
          const double slope = (elevation[cell] - elevation[other]) * per_run[k];
          below = slope > steepest ? other : below;
          steepest = slope > steepest ? slope : steepest;
        }
      }
      cells[cell] = (entry){key_of(elevation[cell]), cell, below};
      area[cell] = 1;
    }
  }
  const entry *sorted = sort_entries(n, cells, cells + n);
  for (int i = 0; i < n; i++)
    if (sorted[i].below >= 0) area[sorted[i].below] += area[sorted[i].cell];
  R_Free(cells);
  UNPROTECT(1);
  return out;
}
