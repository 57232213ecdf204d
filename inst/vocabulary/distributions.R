# What the distributions share. Each is written for one value and ordinary parameters.

# Beyond these, one tail would be too near 1 to give the other, or an expansion too long.
.moderate <- function(shape) {
  .assume(shape >= 0.05 & shape <= 2e5, "a shape is NA, or very small or large")
  shape
}

# As the caller wants it, from its logarithm.
.density <- function(logarithm, log) if (log) logarithm else exp(logarithm)

# R warns of a fraction, unless it is so nearly whole that it rounds it.
.is_count <- function(x) {
  .assume(x == floor(x) & (x < 1e100 | x == Inf), "a count is not a whole number, or is vast")
  x >= 0 & x < Inf
}

# A positive parameter of ordinary size.
.ordinary <- function(x) {
  .assume(x > 1e-100 & x < 1e100, "a parameter is NA or degenerate")
  x
}

# The density outside the support.
.nowhere <- function(log) if (log) -Inf else 0

.standardised <- function(x, location, scale) {
  .assume(abs(location) < Inf & scale > 1e-300 & scale < 1e300, "a parameter is NA or degenerate")
  (x - location) / scale
}

# R truncates `log`, `lower.tail` and `log.p` to integers, so it takes 0.5 for FALSE.
.switches <- function(...) {
  is_plain <- function(x) is.logical(x) || .numbers(x) == 0 || x == 1
  .assume(.map(all, is_plain, ...), "an option is not TRUE or FALSE")
}

# Applies `f` to the elements of `...` in step. NA in the first stays as it is.
.distribution <- function(f, ...) {
  model <- .fold(.longer, ...)
  n <- length(model)
  fits <- function(x) !is.null(.numbers(x)) && (.is_scalar(x) || length(x) <= n)
  .assume(.map(all, fits, ...), "a parameter is longer than the values")
  .assume(.is_bare(model) || n > 0L, "an empty vector has attributes")
  at <- function(i) {
    .map(
      function(x, ...) if (is.na(x)) x else f(x, ...),
      function(x) .as_double(.recycled_at(x, i, n)),
      ...
    )
  }
  values <- if (.is_scalar(model)) at(1L) else .generate(n, at)
  if (.is_bare(model)) values else .like(values, model)
}

# The first of the longest arguments gives the result its attributes.
.longer <- function(x, y) {
  is_longest <- !.is_scalar(x) | .is_scalar(y)
  if (is_longest) {
    return(x)
  }
  .assume(.is_bare(x) && .is_bare(y) || length(y) > 1L, "attributes come from a short argument")
  y
}

# log(1 - exp(x)), by whichever way keeps its digits.
.log_complement <- function(x) if (x > -0.7) .log(0 - expm1(x)) else log1p(0 - exp(x))

# The tail with this logarithm if it `is_wanted`, or else the other.
.in_tail <- function(logarithm, is_wanted, log.p) {
  if (is_wanted) {
    .density(logarithm, log.p)
  } else if (log.p) {
    .log_complement(logarithm)
  } else {
    0 - expm1(logarithm)
  }
}
