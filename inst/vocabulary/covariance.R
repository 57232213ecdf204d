# Variances, covariances and correlations.

var <- function(x, y, na.rm = FALSE, use = if (na.rm) "complete.obs" else "everything") {
  .evaluates(use)
  if (missing(use)) .flag(na.rm)
  force(x)
  if (missing(y) && missing(use)) {
    if (is.matrix(.without_class(x))) .covariance_matrix(x, use) else .variance(x, na.rm)
  } else {
    cov(x, if (missing(y) || is.null(y)) x else y, use)
  }
}

.covariance_matrix <- function(x, use) {
  .assume(length(.numbers(x)) > 0L, "the variance of nothing is asked for")
  a <- .samples(.cases(x, x, x, use), "pearson")
  .with_dimnames(.of_columns(a, a, FALSE, TRUE), .labels(x, 2L), .labels(x, 2L))
}

sd <- function(x, na.rm = FALSE) {
  .evaluates(na.rm, x)
  sqrt(.variance(x, na.rm))
}

.variance <- function(x, na.rm) {
  .assume(!is.null(.numbers(x)), "the variance of NULL is asked for")
  x <- if (na.rm) .without_na(as.double(x)) else as.double(x)
  centre <- mean(x)
  squares <- sum((x - centre)^2)
  .covariance(squares, squares, length(x), centre, anyNA(x))
}

# A covariance as a fraction, from the sum of n `products` of deviations whose sizes add up to at
# most `bound`. For whole numbers n times that sum is whole, so rounding finds the exact fraction.
# Then samples with one covariance tie, as in R's long doubles. Other sums move by less than their
# rounding errors.
.moment <- function(products, bound, n) {
  whole <- round(n * products) + 0
  is_exact <- isTRUE(abs(whole - n * products) < 8e-16 * n * bound)
  list(over = if (is_exact) whole else products, under = (n - 1) * (if (is_exact) n else 1L))
}

# `centre` is not finite if some value is not. R gives NA for NaN too.
.covariance <- function(products, bound, n, centre, has_na) {
  moment <- .moment(products, bound, n)
  value <- if (n > 1L) moment$over / moment$under else NA_real_
  .assume(!isTRUE(abs(value) < 1e-290 & value != 0), "a covariance comes near underflow")
  if (.expect(!is.nan(value) & !is.infinite(value))) {
    return(value)
  }
  .assume(!is.finite(centre), "a covariance comes near overflow")
  if (has_na) NA_real_ else value
}

cov <- function(x, y, use = "everything", method = "pearson") {
  .evaluates(use, method, y, x)
  .assume(method != "kendall", "Kendall's covariance is asked for")
  .assume(method == "pearson" || !.is_pairwise(use), "the covariance of ranks is taken pairwise")
  .association(x, y, use, method, FALSE)
}

cor <- function(x, y, use = "everything", method = "pearson") {
  .evaluates(use, method, y, x)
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
  values <- if (.is_pairwise(use)) {
    .grid(NCOL(x), NCOL(y), function(i, j) of_pair(.column_of(x, i), .column_of(y, j)))
  } else {
    a <- .samples(.cases(x, x, y, use), method)
    .of_columns(a, if (is_alone) a else .samples(.cases(y, x, y, use), method), is_scaled, is_alone)
  }
  .with_own_dimnames(values, .dimnames(x, 2L), .dimnames(y, 2L))
}

.is_pairwise <- function(use) switch(use, pairwise = , pairwise.complete.obs = TRUE, FALSE)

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

# `a` and `b` are from .samples(). For one matrix, R takes roots of variances that it has rounded.
.of_columns <- function(a, b, is_scaled, is_alone) {
  n <- nrow(a$deviations)
  spreads <- function(x) {
    if (is_scaled) .each_of(x$squares, function(j) .spread_of(x$squares[[j]], n, !is_alone))
  }
  a_spreads <- spreads(a)
  b_spreads <- spreads(b)
  .grid(length(a$squares), length(b$squares), function(i, j) {
    products <- sum(a$deviations[, i] * b$deviations[, j])
    bound <- sqrt(a$squares[[i]] * b$squares[[j]])
    centre <- a$centres[[i]] + b$centres[[j]]
    value <- .covariance(products, bound, n, centre, a$has_na[[i]] || b$has_na[[j]])
    if (is_scaled) .cosine(value, a_spreads[[i]], b_spreads[[j]]) else value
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
  x <- .scores(x, method)
  y <- .scores(y, method)
  n <- length(x)
  x_centre <- mean(x)
  y_centre <- mean(y)
  a <- x - x_centre
  b <- y - y_centre
  products <- sum(a * b)
  a_squares <- .without_underflow(sum(a^2), x, x_centre)
  b_squares <- .without_underflow(sum(b^2), y, y_centre)
  bound <- sqrt(a_squares * b_squares)
  value <- .covariance(products, bound, n, x_centre + y_centre, anyNA(x) || anyNA(y))
  if (!is_scaled || is.na(value) && !is.nan(value)) {
    return(value)
  }
  .cosine(value, .spread_of(a_squares, n, TRUE), .spread_of(b_squares, n, TRUE))
}

.scores <- function(x, method) {
  switch(method,
    pearson = x,
    spearman = rank(x, na.last = "keep"),
    .unsupported("`method` is not one that is compiled")
  )
}

# The `deviations` of each column's scores from their `centres`, and the sums of their `squares`.
.samples <- function(x, method) {
  x <- .reshape(.as_double(x), NROW(x), NCOL(x))
  if (method != "pearson") for (j in seq_len(ncol(x))) x[, j] <- .scores(x[, j], method)
  centres <- .generate(ncol(x), function(j) mean(x[, j]))
  deviations <- .grid(nrow(x), ncol(x), function(i, j) x[[i, j]] - centres[[j]])
  list(
    deviations = deviations, centres = centres,
    squares = .generate(ncol(x), function(j) {
      .without_underflow(sum(deviations[, j]^2), x[, j], centres[[j]])
    }),
    has_na = .generate(ncol(x), function(j) anyNA(x[, j]))
  )
}

# The sum of the `squares` of x about its `centre`, which may be tiny only if x is constant.
.without_underflow <- function(squares, x, centre) {
  .assume(!isTRUE(squares < 1e-280) || all(x == centre), "squared deviations come near underflow")
  squares
}

# A standard deviation. With `rounds_once`, a step of Newton's undoes the rounding of the variance.
.spread_of <- function(squares, n, rounds_once) {
  .assume(squares > 1e-280 & squares < 1e280, "a standard deviation is zero, NA or extreme")
  moment <- .moment(squares, squares, n)
  variance <- moment$over / moment$under
  root <- sqrt(variance)
  if (!rounds_once) {
    return(root)
  }
  lost <- .less_product(moment$over, variance, moment$under) / moment$under
  root + (.less_product(variance, root, root) + lost) / (2 * root)
}

# x - a * b, where the two nearly cancel, by Dekker's (1971) exact product.
.less_product <- function(x, a, b) {
  upper_half <- function(v) 134217729 * v - (134217729 * v - v)
  a_high <- upper_half(a)
  b_high <- upper_half(b)
  a_low <- a - a_high
  b_low <- b - b_high
  x - a_high * b_high - a_high * b_low - a_low * b_high - a_low * b_low
}

.cosine <- function(covariance, a_spread, b_spread) {
  .pmax(.pmin(covariance / (a_spread * b_spread), 1), -1)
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
  .assume(x_pairs > 0 && y_pairs > 0, "a standard deviation is zero or NA")
  # R counts each pair twice, which shows in the rounding of the roots.
  .cosine(2 * agreement, sqrt(2 * x_pairs), sqrt(2 * y_pairs))
}

cov2cor <- function(V) {
  .assume(is.matrix(V) && is.double(V) && nrow(V) == ncol(V), "`cov2cor()` is not given a square")
  scales <- .generate(nrow(V), function(i) sqrt(1 / V[[i, i]]))
  .assume(length(V) > 0L && all(is.finite(scales)), "a variance is zero or NA")
  cell <- function(i, j) if (i == j) 1 else scales[[i]] * V[[i, j]] * scales[[j]]
  .like(.grid(nrow(V), nrow(V), cell), V)
}
