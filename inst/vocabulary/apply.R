# The apply family.

sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  FUN <- .function(FUN)
  .assume(length(X) > 0L, "`sapply()` is given nothing")
  .assume(isTRUE(simplify) && !is.na(USE.NAMES), "`sapply()` is asked for a list or an array")
  .simplified(.collect(length(X), function(i) FUN(X[[i]], ...)), .names(X))
}

mapply <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
  FUN <- .function(FUN)
  n <- .fold(function(n, x) max(n, length(x)), 0L, ...)
  .fold(function(fits, x) fits && .assume(n %% length(x) == 0L, "recycling is uneven"), TRUE, ...)
  .assume(is.null(MoreArgs) && isTRUE(SIMPLIFY), "`mapply()` is given `MoreArgs` or `SIMPLIFY`")
  first <- .fold(function(first, other) first, ...)
  names <- if (USE.NAMES) .names(first) else 0L
  .assume(names == 0L || length(first) == n, "`mapply()` runs out of names")
  .simplified(.collect(n, function(i) .map(FUN, function(x) .recycled_at(x, i, n), ...)), names)
}

.recycled_at <- function(x, i, n) {
  x[[if (.is_scalar(x)) 1L else if (.expect(length(x) == n)) i else (i - 1L) %% length(x) + 1L]]
}

.simplified <- function(results, names) {
  values <- results$values
  if (is.matrix(values)) {
    return(.with_dimnames(values, if (results$is_named) results$names[[1L]] else 0L, names))
  }
  .assume(names == 0L || !results$is_named, "two sets of names are pasted together")
  .relabel(values, 1L, if (results$is_named) .new_labels(results$names) else names)
}

vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
  FUN <- .function(FUN)
  names <- .names(X)
  .assume(.rank(FUN.VALUE) == 1L && !is.na(USE.NAMES), "`vapply()` is asked for an array")
  results <- .collect(length(X), function(i) FUN(X[[i]], ...))
  values <- results$values
  .assume(
    length(FUN.VALUE) == (if (is.matrix(values)) nrow(values) else 1L) &&
      (is.double(FUN.VALUE) || is.logical(values) || is.integer(FUN.VALUE) && is.integer(values)),
    "the function applied does not give what `FUN.VALUE` describes"
  )
  values <- .as_kind(values, FUN.VALUE)
  if (!USE.NAMES) {
    values
  } else if (is.matrix(values)) {
    first_names <- if (results$is_named) results$names[[1L]] else 0L
    .with_dimnames(values, if (.names(FUN.VALUE) != 0L) .names(FUN.VALUE) else first_names, names)
  } else {
    .relabel(values, 1L, names)
  }
}

apply <- function(X, MARGIN, FUN, ..., simplify = TRUE) {
  FUN <- .function(FUN)
  .assume(is.matrix(X) && length(X) > 0L, "`apply()` is not given a matrix with something in it")
  .assume(.is_scalar(MARGIN) && (MARGIN == 1L || MARGIN == 2L), "`MARGIN` is not 1 or 2")
  .assume(isTRUE(simplify), "`apply()` is asked for a list")
  by_row <- MARGIN == 1L
  # Without the margin's own names, a slice of one element keeps the other name.
  slices <- if (by_row) .relabel(X, 1L, 0L) else .relabel(X, 2L, 0L)
  results <- .collect(
    if (by_row) nrow(X) else ncol(X),
    function(i) FUN(if (by_row) slices[i, ] else slices[, i], ...)
  )
  names <- if (by_row) .labels(X, 1L) else .labels(X, 2L)
  if (!is.matrix(results$values)) {
    return(.relabel(results$values, 1L, names))
  }
  .assume(!results$is_named || all(results$names == results$names[[1L]]), "names may differ")
  .simplified(results, names)
}

sweep <- function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  FUN <- .function(FUN)
  .assume(is.matrix(x) && .is_scalar(MARGIN), "`sweep()` is not given a matrix and one margin")
  .assume(MARGIN == 1L || MARGIN == 2L, "`MARGIN` is not 1 or 2")
  .assume(.rank(STATS) == 1L && length(STATS) == dim(x)[[MARGIN]], "`STATS` does not fit")
  FUN(x, .grid(nrow(x), ncol(x), function(i, j) STATS[[if (MARGIN == 1L) i else j]]), ...)
}

# Gathers `value_at(1)` to `value_at(n)` in `values`: a vector if each is one number, or else the
# columns of a matrix. If any `is_named`, `names` has the handle of each one's names.
.collect <- function(n, value_at) {
  force(n)
  first <- .probe(value_at(1L))
  size <- length(first)
  .assume(size > 0L, "the function applied gives nothing")
  values <- if (.is_scalar(first)) .blank(n) else .reshape(.blank(size * n), size, n)
  names <- integer(n)
  is_named <- FALSE
  for (i in seq_len(n)) {
    value <- value_at(i)
    .assume(length(value) == size, "the function applied gives values of several lengths")
    if (.is_scalar(first)) values[[i]] <- value else values[, i] <- value
    if (.names(value) != 0L) {
      names[[i]] <- .names(value)
      is_named <- TRUE
    }
  }
  if (.is_single(first)) values <- .reshape(values)
  list(values = values, names = names, is_named = is_named)
}

local <- function(expr, envir) {
  if (!missing(envir)) .unsupported("`local()` is given an environment")
  .as_function(expr)()
}

Reduce <- function(f, x, init, right = FALSE, accumulate = FALSE) {
  n <- length(x)
  f <- .function(f)
  .assume(!missing(init) || n > 0L, "`Reduce()` is given nothing")
  total <- if (missing(init)) x[[.from_end(1L, n, right)]] else init
  steps <- if (missing(init)) n - 1L else n
  totals <- .blank(if (accumulate) steps + 1L else 0L)
  if (accumulate) totals[[.from_end(1L, steps + 1L, right)]] <- .lone_number(total)
  for (k in seq_len(steps)) {
    element <- x[[.from_end(n - steps + k, n, right)]]
    total <- f(if (right) element else total, if (right) total else element)
    if (accumulate) totals[[.from_end(k + 1L, steps + 1L, right)]] <- .lone_number(total)
  }
  if (accumulate) totals else total
}

.from_end <- function(k, n, right) if (right) n - k + 1L else k

.lone_number <- function(x) {
  .assume(length(x) == 1L && .names(x) == 0L, "`Reduce()` accumulates vectors or names")
  x
}
