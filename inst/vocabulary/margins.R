# Summaries of each row or column.

rowSums <- function(x, na.rm = FALSE, dims) {
  .evaluates(x, dims, na.rm)
  .by_row(.sum, x, na.rm, dims)
}
rowMeans <- function(x, na.rm = FALSE, dims) {
  .evaluates(x, dims, na.rm)
  .by_row(.mean, x, na.rm, dims)
}
colSums <- function(x, na.rm = FALSE, dims) {
  .evaluates(x, dims, na.rm)
  .by_column(.sum, x, na.rm, dims)
}
colMeans <- function(x, na.rm = FALSE, dims) {
  .evaluates(x, dims, na.rm)
  .by_column(.mean, x, na.rm, dims)
}

.by_row <- function(summary, x, na.rm, dims) {
  .flag(na.rm)
  x <- .plain_matrix(x)
  cells <- .as_rows_by(x, if (missing(dims)) 1L else dims)
  values <- .generate(nrow(cells), function(i) summary(na.rm, cells[i, ]))
  if (missing(dims)) .relabel(values, 1L, .labels(x, 1L)) else .margin_of(values, x, 1:3, dims)
}

.by_column <- function(summary, x, na.rm, dims) {
  .flag(na.rm)
  x <- .plain_matrix(x)
  if (missing(dims)) dims <- 1L
  cells <- .as_rows_by(x, dims)
  values <- .generate(ncol(cells), function(j) summary(na.rm, cells[, j]))
  if (is.matrix(x)) {
    return(.relabel(values, 1L, .labels(x, 2L)))
  }
  # Spelled out so that it is a constant, which a difference would not be.
  left <- if (.rank(x) == 3L) switch(dims, 2L, 1L) else switch(dims, 3L, 2L, 1L)
  .margin_of(values, x, dims + 1:3, left)
}

# As a matrix whose rows are the first `dims` dimensions.
.as_rows_by <- function(x, dims) {
  .assume(.rank(x) > dims, "sums or means are asked of too few dimensions")
  .assume(dims == 1L | dims == 2L | dims == 3L, "`dims` is not 1, 2 or 3")
  if (is.matrix(x)) {
    return(.reshape(.as_double(x), nrow(x), ncol(x)))
  }
  rows <- .extent(x, 1L) * (if (dims > 1L) .extent(x, 2L) else 1L)
  if (dims > 2L) rows <- rows * .extent(x, 3L)
  .reshape(.as_double(x), rows, length(x) %/% rows)
}

max.col <- function(m, ties.method = "random") {
  .evaluates(ties.method, m)
  m <- as.matrix(m)
  .assume(length(m) > 0L, "`max.col()` is given nothing")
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

scale <- function(x, center = TRUE, scale = TRUE) {
  x <- as.matrix(.numbers(x))
  .assume(length(x) > 0L, "`scale()` is given nothing")
  .assume(is.double(x) || isTRUE(center) || isTRUE(scale), "integers may stay integers")
  centres <- .per_column(x, center, 0, function(v) mean(v, na.rm = TRUE))
  centred <- .grid(nrow(x), ncol(x), function(i, j) x[[i, j]] - centres[[j]])
  scales <- .per_column(centred, scale, 1, function(v) {
    sqrt(sum(v^2, na.rm = TRUE) / max(sum(!is.na(v)) - 1, 1))
  })
  .obscure(.like(.grid(nrow(x), ncol(x), function(i, j) centred[[i, j]] / scales[[j]]), x))
}

.per_column <- function(x, given, neutral, summary) {
  if (is.logical(given)) {
    return(.generate(ncol(x), function(j) if (given) summary(x[, j]) else neutral))
  }
  .assume(length(.numbers(given)) == ncol(x), "there is not a centre or a scale for each column")
  as.double(given)
}
