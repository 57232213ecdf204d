# Running totals and extremes.

cumsum <- function(x) if (is.double(x)) .compensated_sums(x) else .scan(x, 0L, `+`)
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

# Carrying what each addition rounds away (Knuth's two-sum) stands in for R's long double.
.compensated_sums <- function(x) {
  totals <- .blank(length(x))
  total <- 0
  error <- 0
  for (i in seq_along(x)) {
    term <- x[[i]]
    .assume(abs(term) < 1e290 || !is.finite(term), "a sum may overflow")
    rounded <- total + term
    added <- rounded - total
    error <- error + ((total - (rounded - added)) + (term - added))
    total <- rounded
    totals[[i]] <- if (is.na(error)) total else total + error
  }
  .relabel(totals, 1L, .names(x))
}
