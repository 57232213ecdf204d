# Distributions with closed forms. Each is written for one value and ordinary parameters.

dnorm <- function(x, mean = 0, sd = 1, log = FALSE) {
  .distribution(function(x, mean, sd) {
    z <- .standardised(x, mean, sd)
    if (log) -(0.918938533204672742 + 0.5 * z * z + .log(sd)) else .bell(z) / sd
  }, x, mean, sd)
}

# Rounding z^2 would cost digits in the tails, so z is split into a part whose square is exact and a
# rest so small that a few terms give its exponential.
.bell <- function(z) {
  z <- .pmin(abs(z), 40)
  coarse <- round(z * 65536) / 65536
  rest <- (z - coarse) * (z + coarse) * 0.5
  correction <- 1 - rest * (1 - rest * (0.5 - rest * (1 / 6 - rest * (1 / 24))))
  0.398942280401432678 * correction * exp(-0.5 * coarse * coarse)
}

dlnorm <- function(x, meanlog = 0, sdlog = 1, log = FALSE) {
  .distribution(function(x, meanlog, sdlog) {
    z <- .standardised(.log(.pmax(x, 0)), meanlog, sdlog)
    if (x <= 0) {
      .nowhere(log)
    } else if (log) {
      -(0.918938533204672742 + 0.5 * z * z + .log(x * sdlog))
    } else {
      .bell(z) / (x * sdlog)
    }
  }, x, meanlog, sdlog)
}

dcauchy <- function(x, location = 0, scale = 1, log = FALSE) {
  .distribution(function(x, location, scale) {
    spread <- 3.14159265358979324 * scale * (1 + .standardised(x, location, scale)^2)
    if (log) -.log(spread) else 1 / spread
  }, x, location, scale)
}

dunif <- function(x, min = 0, max = 1, log = FALSE) {
  .distribution(function(x, min, max) {
    .standardised(x, min, max - min)
    if (x < min || x > max) .nowhere(log) else if (log) -.log(max - min) else 1 / (max - min)
  }, x, min, max)
}

dexp <- function(x, rate = 1, log = FALSE) {
  .distribution(function(x, scale) {
    z <- .standardised(x, 0, scale)
    if (x < 0) .nowhere(log) else if (log) -z - .log(scale) else exp(-z) / scale
  }, x, 1 / rate)
}

pexp <- function(q, rate = 1, lower.tail = TRUE, log.p = FALSE) {
  .distribution(function(q, scale) {
    z <- .pmax(.standardised(q, 0, scale), 0)
    if (!lower.tail) {
      if (log.p) 0 - z else exp(-z)
    } else if (!log.p) {
      -expm1(-z)
    } else {
      if (z < 0.7) .log(-expm1(-z)) else log1p(-exp(-z))
    }
  }, q, 1 / rate)
}

dlogis <- function(x, location = 0, scale = 1, log = FALSE) {
  .distribution(function(x, location, scale) {
    z <- abs(.standardised(x, location, scale))
    odds <- exp(-z)
    if (log) -(z + .log(scale * (1 + odds)^2)) else odds / (scale * (1 + odds)^2)
  }, x, location, scale)
}

plogis <- function(q, location = 0, scale = 1, lower.tail = TRUE, log.p = FALSE) {
  .distribution(function(q, location, scale) {
    z <- .standardised(q, location, scale) * (if (lower.tail) 1 else -1)
    if (log.p) .pmin(z, 0) - log1p(exp(-abs(z))) else 1 / (1 + exp(-z))
  }, q, location, scale)
}

qlogis <- function(p, location = 0, scale = 1, lower.tail = TRUE, log.p = FALSE) {
  .distribution(function(p, location, scale) {
    .standardised(p, location, scale)
    .assume(!log.p && p >= 0 && p <= 1, "a probability is out of range, or a logarithm")
    location + scale * .log(if (lower.tail) p / (1 - p) else (1 - p) / p)
  }, p, location, scale)
}

.nowhere <- function(log) if (log) -Inf else 0

.standardised <- function(x, location, scale) {
  .assume(abs(location) < Inf & scale > 0 & scale < Inf, "a parameter is NA or degenerate")
  (x - location) / scale
}

# Applies `f` to the elements of `...` in step. NA in the first stays as it is.
.distribution <- function(f, ...) {
  model <- .fold(.longer, ...)
  n <- length(model)
  fits <- function(x) !is.null(x) && (.is_scalar(x) || length(x) <= n)
  .assume(.map(all, fits, ...), "a parameter is longer than the values")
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
  if (!.is_scalar(x) || .is_scalar(y)) {
    return(x)
  }
  .assume(.is_bare(x) && .is_bare(y) || length(y) > 1L, "attributes come from a short argument")
  y
}
