# Tests of hypotheses, as a simulation repeats them.

p.adjust <- function(p, method = "holm") {
  .assume(is.double(p) && length(p) > 1L && !anyNA(p), "`p.adjust()` is not given several numbers")
  n <- length(p)
  adjusted <- switch(method,
    bonferroni = n * .reshape(p),
    holm = .stepwise(p, FALSE, function(p, k) cummax((n + 1L - k) * p)),
    hochberg = .stepwise(p, TRUE, function(p, k) cummin(k * p)),
    BH = , fdr = .stepwise(p, TRUE, function(p, k) cummin(n / (n + 1L - k) * p)),
    .unsupported("`p.adjust()` is asked for a method that is not compiled")
  )
  .relabel(.pmin(adjusted, 1), 1L, .names(p))
}

.stepwise <- function(p, decreasing, adjust) {
  p <- .reshape(p)
  positions <- order(p, decreasing = decreasing)
  p[positions] <- adjust(p[positions], seq_along(p))
  p
}

ppoints <- function(n, a = if (n <= 10) 3 / 8 else 1 / 2) {
  n <- if (.is_single(n)) .scalar(n) else length(n)
  .assume(n >= 1, "`ppoints()` is asked for nothing")
  (seq_len(.size(n)) - a) / (n + 1 - 2 * a)
}
