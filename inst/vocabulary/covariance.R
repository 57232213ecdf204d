# Variances, covariances and correlations.

var <- function(x, y = NULL, na.rm = FALSE, use) {
  if (.rank(x) > 1L || !is.null(y) || !missing(use)) {
    if (missing(use)) use <- if (na.rm) "complete.obs" else "everything"
    return(cov(x, if (is.null(y)) x else y, use))
  }
  .assume(!is.null(x), "the variance of NULL is asked for")
  x <- if (na.rm) .known(x) else as.double(.numbers(x))
  .per_degree(sum((x - mean(x))^2), length(x))
}

sd <- function(x, na.rm = FALSE) sqrt(var(as.double(.numbers(x)), na.rm = na.rm))

.per_degree <- function(total, n) if (n > 1L) total / (n - 1L) else NA_real_

cov <- function(x, y = NULL, use = "everything", method = "pearson") {
  .assume(method != "kendall", "Kendall's covariance is asked for")
  .association(x, y, use, method, FALSE)
}

cor <- function(x, y = NULL, use = "everything", method = "pearson") {
  r <- .association(x, y, use, method, TRUE)
  if (is.null(y)) diag(r) <- 1
  r
}

.association <- function(x, y, use, method, is_scaled) {
  .assume(is.matrix(x) || !is.null(y), "a vector has nothing to be paired with")
  is_alone <- is.null(y)
  if (is_alone) y <- x
  .assume(.rank(x) <= 2L && .rank(y) <= 2L && NROW(x) == NROW(y), "the values are not in pairs")
  .assume(length(.numbers(x)) > 0L && length(.numbers(y)) > 0L, "there are no pairs")
  if (.rank(x) == 1L && .rank(y) == 1L) {
    return(.of_vectors(.cases(x, x, y, use), .cases(y, x, y, use), method, is_scaled))
  }
  values <- if (.drops_cases(use) && (use == "pairwise" || use == "pairwise.complete.obs")) {
    .grid(NCOL(x), NCOL(y), function(i, j) {
      a <- .column_of(x, i)
      b <- .column_of(y, j)
      .of_vectors(.cases(a, a, b, use), .cases(b, a, b, use), method, is_scaled)
    })
  } else {
    a <- .deviations(.cases(x, x, y, use), method)
    .of_columns(a, if (is_alone) a else .deviations(.cases(y, x, y, use), method), is_scaled)
  }
  .with_dimnames(values, .dimnames(x, 2L), .dimnames(y, 2L))
}

.column_of <- function(x, j) if (is.matrix(x)) x[, j] else x

# The rows of `v` that `use` keeps, given the NAs of `x` and `y`.
.cases <- function(v, x, y, use) {
  v <- if (is.matrix(v)) .reshape(.as_double(v), nrow(v), ncol(v)) else as.double(v)
  if (!.drops_cases(use)) {
    return(v)
  }
  kept <- complete.cases(x, y)
  .assume(any(kept), "there are no complete pairs")
  if (is.matrix(v)) v[kept, , drop = FALSE] else v[kept]
}

.of_columns <- function(a, b, is_scaled) {
  a_squares <- colSums(a^2)
  b_squares <- colSums(b^2)
  .grid(ncol(a), ncol(b), function(i, j) {
    products <- sum(a[, i] * b[, j])
    if (!is_scaled) {
      return(.per_degree(products, nrow(a)))
    }
    .cosine(products, a_squares[[i]], b_squares[[j]])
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
  if (is_scaled && method == "kendall") {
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
