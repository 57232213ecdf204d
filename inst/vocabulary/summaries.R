# Functions that reduce vectors to a few values.

sum <- function(..., na.rm = FALSE) .sum(na.rm, ...)
prod <- function(..., na.rm = FALSE) .prod(na.rm, ...)
min <- function(..., na.rm = FALSE) .min(na.rm, ...)
max <- function(..., na.rm = FALSE) .max(na.rm, ...)
any <- function(..., na.rm = FALSE) .any(na.rm, ...)
all <- function(..., na.rm = FALSE) .all(na.rm, ...)

anyNA <- function(x, recursive = FALSE) any(.is_na(x))

range <- function(..., na.rm = FALSE, finite = FALSE) {
  .assume(!finite, "`range()` is given `finite`")
  c(.min(na.rm, ...), .max(na.rm, ...))
}

mean <- function(x, trim, na.rm = FALSE) {
  if (!missing(trim)) .unsupported("`mean()` is given `trim`")
  force(x)
  .mean(isTRUE(na.rm), x)
}

weighted.mean <- function(x, w, ..., na.rm = FALSE) {
  if (missing(w)) {
    return(mean(x, na.rm = na.rm))
  }
  .assume(length(x) == length(w), "there is not a weight for each value")
  x <- as.double(x)
  w <- as.double(w)
  if (na.rm) w[is.na(x)] <- 0
  # A value with no weight counts for nothing, even if it is infinite or NA.
  terms <- .generate(length(x), function(i) if (isTRUE(w[[i]] == 0)) 0 else x[[i]] * w[[i]])
  sum(terms) / sum(w)
}

var <- function(x, y = NULL, na.rm = FALSE, use) {
  .assume(.rank(x) == 1L && !is.null(x) && missing(use), "`var()` is given a matrix, or `use`")
  x <- as.double(x)
  if (is.null(y)) {
    if (na.rm) x <- x[!is.na(x)]
    return(.per_degree(sum((x - mean(x))^2), x))
  }
  .assume(!na.rm, "`var()` is asked to remove pairs")
  cov(x, y)
}

sd <- function(x, na.rm = FALSE) sqrt(var(as.double(x), na.rm = na.rm))

cov <- function(x, y) {
  .assume(.rank(x) == 1L & .rank(y) == 1L, "`cov()` is given a matrix")
  .assume(length(x) == length(y) && length(x) > 0L, "`cov()` is not given pairs")
  .per_degree(sum((x - mean(x)) * (y - mean(y))), x)
}

cor <- function(x, y) {
  covariance <- cov(x, y)
  spread <- sd(x) * sd(y)
  .assume(spread > 0 && spread < Inf, "a standard deviation is zero or NA")
  .pmax(.pmin(covariance / spread, 1), -1)
}

.per_degree <- function(total, x) if (length(x) > 1L) total / (length(x) - 1L) else NA_real_

which.min <- function(x) .position_of(x, .min(TRUE, x))
which.max <- function(x) .position_of(x, .max(TRUE, x))

# The least matching position is a reduction, where a search that stops would be serial.
.position_of <- function(x, value) {
  first <- length(x)
  for (i in seq_along(x)) {
    if (isTRUE(x[[i]] == value)) first <- .pmin(first, i)
  }
  .relabel(first, 1L, .labels(x[first], 1L))
}

rowSums <- function(x, na.rm = FALSE, dims = 1L) .by_row(.sum, .margins(x, dims), na.rm)
rowMeans <- function(x, na.rm = FALSE, dims = 1L) .by_row(.mean, .margins(x, dims), na.rm)
colSums <- function(x, na.rm = FALSE, dims = 1L) .by_column(.sum, .margins(x, dims), na.rm)
colMeans <- function(x, na.rm = FALSE, dims = 1L) .by_column(.mean, .margins(x, dims), na.rm)

.margins <- function(x, dims) {
  .assume(is.matrix(x) && dims == 1L, "sums or means are asked of something other than a matrix")
  .as_double(x)
}

.by_row <- function(summary, x, na.rm) {
  .relabel(.generate(nrow(x), function(i) summary(na.rm, x[i, ])), 1L, .labels(x, 1L))
}

.by_column <- function(summary, x, na.rm) {
  .relabel(.generate(ncol(x), function(j) summary(na.rm, x[, j])), 1L, .labels(x, 2L))
}

tabulate <- function(bin, nbins = max(1L, bin, na.rm = TRUE)) {
  .assume(is.numeric(bin), "`tabulate()` is not given numbers")
  counts <- integer(nbins)
  for (k in as.integer(bin)) {
    if (isTRUE(k >= 1L && k <= length(counts))) counts[[k]] <- counts[[k]] + 1L
  }
  counts
}
