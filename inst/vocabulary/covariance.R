# Variances, covariances and correlations.

var <- function(x, y, na.rm = FALSE, use = if (na.rm) "complete.obs" else "everything") {
  force(x)
  if (missing(y) && missing(use)) {
    if (is.matrix(x)) .covariance_matrix(x, use) else .variance(x, na.rm)
  } else {
    cov(x, if (missing(y) || is.null(y)) x else y, use)
  }
}

.covariance_matrix <- function(x, use) {
  .assume(length(.numbers(x)) > 0L, "the variance of nothing is asked for")
  a <- .deviations(.cases(x, x, x, use), "pearson")
  .with_dimnames(.of_columns(a, a, FALSE), .labels(x, 2L), .labels(x, 2L))
}

sd <- function(x, na.rm = FALSE) sqrt(.variance(x, na.rm))

.variance <- function(x, na.rm) {
  .assume(!is.null(.numbers(x)), "the variance of NULL is asked for")
  x <- if (na.rm) .without_na(x) else as.double(x)
  .per_degree(sum((x - mean(x))^2), length(x))
}

.per_degree <- function(total, n) if (n > 1L) total / (n - 1L) else NA_real_

cov <- function(x, y, use = "everything", method = "pearson") {
  .assume(method != "kendall", "Kendall's covariance is asked for")
  .association(x, y, use, method, FALSE)
}

cor <- function(x, y, use = "everything", method = "pearson") {
  r <- .association(x, y, use, method, TRUE)
  if (missing(y)) diag(r) <- 1
  r
}

.association <- function(x, y, use, method, is_scaled) {
  force(x)
  is_alone <- missing(y)
  y <- if (is_alone) x else y
  .check_pairs(x, y, is_alone)
  of_pair <- function(a, b) {
    .of_vectors(.cases(a, a, b, use), .cases(b, a, b, use), method, is_scaled)
  }
  if (!is_alone && .rank(x) == 1L && .rank(y) == 1L) {
    return(of_pair(x, y))
  }
  values <- if (switch(use, pairwise = , pairwise.complete.obs = TRUE, FALSE)) {
    .grid(NCOL(x), NCOL(y), function(i, j) of_pair(.column_of(x, i), .column_of(y, j)))
  } else {
    a <- .deviations(.cases(x, x, y, use), method)
    .of_columns(a, if (is_alone) a else .deviations(.cases(y, x, y, use), method), is_scaled)
  }
  .with_dimnames(values, .dimnames(x, 2L), .dimnames(y, 2L))
}

.check_pairs <- function(x, y, is_alone) {
  .assume(!is_alone || is.matrix(x), "a vector has nothing to be paired with")
  .assume(.rank(x) <= 2L && .rank(y) <= 2L && NROW(x) == NROW(y), "the values are not in pairs")
  .assume(length(.numbers(x)) > 0L && length(.numbers(y)) > 0L, "there are no pairs")
}

.column_of <- function(x, j) if (is.matrix(x)) x[, j] else x

# The rows of `v` that `use` keeps, given the NAs of `x` and `y`.
.cases <- function(v, x, y, use) {
  v <- if (is.matrix(v)) .reshape(.as_double(v), nrow(v), ncol(v)) else as.double(v)
  if (.drops_cases(use)) .rows_where(v, complete.cases(x, y)) else v
}

.rows_where <- function(v, kept) {
  .assume(any(kept), "there are no complete pairs")
  if (is.matrix(v)) v[kept, , drop = FALSE] else v[kept]
}

.of_columns <- function(a, b, is_scaled) {
  squares <- function(x) if (is_scaled) .generate(ncol(x), function(j) sum(x[, j]^2))
  a_sums <- squares(a)
  b_sums <- squares(b)
  .grid(ncol(a), ncol(b), function(i, j) {
    products <- sum(a[, i] * b[, j])
    if (is_scaled) .cosine(products, a_sums[[i]], b_sums[[j]]) else .per_degree(products, nrow(a))
  })
}

.drops_cases <- function(use) {
  switch(use,
    everything = FALSE,
    complete.obs = , complete = , na.or.complete = , pairwise.complete.obs = , pairwise = TRUE,
    .unsupported("`use` is not one that is compiled")
  )
}

.of_vectors <- function(x, y, method, is_scaled) {
  if (is_scaled && switch(method, kendall = TRUE, FALSE)) {
    return(.kendall(x, y))
  }
  a <- .centred(x, method)
  b <- .centred(y, method)
  products <- sum(a * b)
  if (!is_scaled) {
    return(.per_degree(products, length(x)))
  }
  a_squares <- sum(a^2)
  b_squares <- sum(b^2)
  has_na <- is.na(products) && (anyNA(x) || anyNA(y))
  if (has_na) NA_real_ else .cosine(products, a_squares, b_squares)
}

.centred <- function(x, method) {
  scores <- switch(method,
    pearson = x,
    spearman = rank(x, na.last = "keep"),
    .unsupported("`method` is not one that is compiled")
  )
  scores - mean(scores)
}

.deviations <- function(x, method) {
  x <- .reshape(.as_double(x), NROW(x), NCOL(x))
  for (j in seq_len(ncol(x))) x[, j] <- .centred(x[, j], method)
  x
}

.cosine <- function(products, a_squares, b_squares) {
  spread <- sqrt(a_squares) * sqrt(b_squares)
  .assume(spread > 0 && spread < Inf, "a standard deviation is zero or NA")
  .pmax(.pmin(products / spread, 1), -1)
}

.kendall <- function(x, y) {
  agreement <- x_pairs <- y_pairs <- 0
  for (i in seq_along(x)) {
    for (j in seq_len(i - 1L)) {
      a <- sign(x[[i]] - x[[j]])
      b <- sign(y[[i]] - y[[j]])
      agreement <- agreement + a * b
      x_pairs <- x_pairs + abs(a)
      y_pairs <- y_pairs + abs(b)
    }
  }
  .cosine(agreement, x_pairs, y_pairs)
}

cov2cor <- function(V) {
  .assume(is.matrix(V) && is.double(V) && nrow(V) == ncol(V), "`cov2cor()` is not given a square")
  scales <- .generate(nrow(V), function(i) sqrt(1 / V[[i, i]]))
  .assume(length(V) > 0L && all(is.finite(scales)), "a variance is zero or NA")
  cell <- function(i, j) if (i == j) 1 else scales[[i]] * V[[i, j]] * scales[[j]]
  .like(.grid(nrow(V), nrow(V), cell), V)
}
