# Summaries of each row or column.

rowSums <- function(x, na.rm = FALSE, dims = 1L) .by_row(.sum, x, na.rm, dims)
rowMeans <- function(x, na.rm = FALSE, dims = 1L) .by_row(.mean, x, na.rm, dims)
colSums <- function(x, na.rm = FALSE, dims = 1L) .by_column(.sum, x, na.rm, dims)
colMeans <- function(x, na.rm = FALSE, dims = 1L) .by_column(.mean, x, na.rm, dims)

.by_row <- function(summary, x, na.rm, dims) {
  cells <- .folded(x, dims)
  values <- .generate(nrow(cells), function(i) summary(na.rm, cells[i, ]))
  if (dims == 1L) .relabel(values, 1L, .labels(x, 1L)) else .shaped_along(values, x, 1:3, dims)
}

.by_column <- function(summary, x, na.rm, dims) {
  cells <- .folded(x, dims)
  values <- .generate(ncol(cells), function(j) summary(na.rm, cells[, j]))
  if (is.matrix(x)) {
    return(.relabel(values, 1L, .labels(x, 2L)))
  }
  # Spelled out so that it is a constant, which a difference would not be.
  left <- if (.rank(x) == 3L) switch(dims, 2L, 1L) else switch(dims, 3L, 2L, 1L)
  .shaped_along(values, x, dims + 1:3, left)
}

# As a matrix whose rows are the first `dims` dimensions.
.folded <- function(x, dims) {
  .assume(dims == 1L | dims == 2L | dims == 3L, "`dims` is not 1, 2 or 3")
  .assume(dims < .rank(x), "sums or means are asked of too few dimensions")
  if (is.matrix(x)) {
    return(.reshape(.as_double(x), nrow(x), ncol(x)))
  }
  .reshape(.as_double(x), prod(dim(x)[seq_len(dims)]), prod(dim(x)[-seq_len(dims)]))
}

max.col <- function(m, ties.method = "random") {
  m <- as.matrix(m)
  .assume(ncol(m) > 0L, "`max.col()` is given no columns")
  .generate(nrow(m), function(i) {
    if (anyNA(m[i, ])) NA_integer_ else .greatest_of(as.double(m[i, ]), ties.method)
  })
}

# R draws a random number only when a value comes close to the greatest before it.
.greatest_of <- function(x, ties.method) {
  margin <- if (ties.method == "random") 1.1e-5 * max(.select(abs(x) < Inf, abs(x), 0)) else 0
  best <- 1L
  greatest <- x[[1L]]
  for (j in 1L + seq_len(length(x) - 1L)) {
    is_better <- switch(ties.method,
      first = x[[j]] > greatest,
      last = x[[j]] >= greatest,
      random = .assume(abs(x[[j]] - greatest) > margin, "a tie is broken at random") &&
        x[[j]] > greatest,
      .unsupported("`ties.method` is unknown")
    )
    if (is_better) best <- j
    if (is_better) greatest <- x[[j]]
  }
  best
}
