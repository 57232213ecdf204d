# Running totals and extremes.

cumsum <- function(x) if (is.double(x)) .relabel(.cumsum(x), 1L, .names(x)) else .scan(x, 0L, `+`)
cummax <- function(x) .scan(x, if (is.double(x)) -Inf else -2147483647L, .pmax)
cummin <- function(x) .scan(x, if (is.double(x)) Inf else 2147483647L, .pmin)

# R multiplies in long double, which can come back from beyond the range of a double.
cumprod <- function(x) {
  .scan(x, 1, function(total, factor) {
    product <- total * factor
    .assume(
      abs(product) > 1e-300 && abs(product) < Inf || .is_absorbing(total) || .is_absorbing(factor),
      "a product comes near overflow or underflow"
    )
    product
  })
}

.is_absorbing <- function(x) !is.finite(x) || x == 0

.scan <- function(x, total, step) {
  .assume(!is.null(.atoms(x)), "a running total is asked of NULL")
  totals <- .blank(length(x))
  for (i in seq_along(x)) {
    total <- step(total, x[[i]])
    totals[[i]] <- total
  }
  .relabel(totals, 1L, .names(x))
}
