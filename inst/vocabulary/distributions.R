# Distributions. Each is written for one value and ordinary parameters.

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

pnorm <- function(q, mean = 0, sd = 1, lower.tail = TRUE, log.p = FALSE) {
  .distribution(function(q, mean, sd) {
    z <- .standardised(q, mean, sd) * (if (lower.tail) 1 else -1)
    if (log.p) .log_pnorm(z) else .pnorm(z)
  }, q, mean, sd)
}

qnorm <- function(p, mean = 0, sd = 1, lower.tail = TRUE, log.p = FALSE) {
  .distribution(function(p, mean, sd) {
    .standardised(p, mean, sd)
    z <- if (log.p) .qnorm_of_log(p) else .qnorm(.probability(p))
    mean + sd * (if (lower.tail) z else -z)
  }, p, mean, sd)
}

.qnorm_of_log <- function(p) {
  .assume(p <= 0 & (p > -700 | p == -Inf), "a log probability is positive, or very small")
  .qnorm(if (p < -0.7) exp(p) else -expm1(p)) * (if (p < -0.7) 1 else -1)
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

dweibull <- function(x, shape, scale = 1, log = FALSE) {
  .distribution(function(x, shape, scale) {
    z <- .standardised(x, 0, scale)
    power <- abs(z)^(.shape(shape) - 1)
    if (x < 0 || x == Inf) {
      return(.nowhere(log))
    }
    hazard <- shape * power / scale
    .assume(hazard < Inf & z < Inf, "the hazard of a Weibull distribution is infinite")
    if (log) .log(hazard) - power * z else hazard * exp(-power * z)
  }, x, shape, scale)
}

dt <- function(x, df, ncp, log = FALSE) {
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(x, df) {
    ratio <- x * x / .shape(df)
    .assume(ratio < Inf | abs(x) == Inf, "the square of a value overflows")
    .density(-(df + 1) / 2 * log1p(ratio) - (0.5 * .log(df) + .log_beta(df / 2, 0.5)), log)
  }, x, df)
}

# The densities from here on are products and quotients of Poisson probabilities. Written so, they
# have no large logarithms of factorials to cancel.
.log_poisson <- function(x, mean) .poisson_peak(x) - .poisson_drop(x, mean)

# Of `x` successes and `y` failures, which need not be whole. `q` is 1 - `p`.
.log_binomial <- function(x, y, p, q) {
  if (x == 0 || y == 0) {
    return(.log_power(x + y, if (x == 0) .log_either(q, p) else .log_either(p, q)))
  }
  n <- x + y
  .log_poisson(x, n * p) + .log_poisson(y, n * q) - .poisson_peak(n)
}

# log(p), from whichever of `p` and its complement has kept more digits.
.log_either <- function(p, q) if (p < 0.5) .log(p) else log1p(-q)

# The logarithm of a power, with 0^0 = 1.
.log_power <- function(exponent, logarithm) if (exponent == 0) 0 else exponent * logarithm

dpois <- function(x, lambda, log = FALSE) {
  .distribution(function(x, lambda) {
    .assume(lambda >= 0, "a parameter is NA or degenerate")
    if (.is_count(x)) .density(.log_poisson(x, lambda), log) else .nowhere(log)
  }, x, lambda)
}

dbinom <- function(x, size, prob, log = FALSE) {
  .distribution(function(x, size, p) {
    .assume(.is_count(size), "a parameter is NA or degenerate")
    q <- 1 - .probability(p)
    .density(if (.is_count(x) && x <= size) .log_binomial(x, size - x, p, q) else -Inf, log)
  }, x, size, prob)
}

dgeom <- function(x, prob, log = FALSE) {
  .distribution(function(x, p) {
    .probability(.shape(p))
    if (.is_count(x)) .density(.log(p) + .log_power(x, log1p(-p)), log) else .nowhere(log)
  }, x, prob)
}

dnbinom <- function(x, size, prob, mu, log = FALSE) {
  .assume(missing(prob) != missing(mu), "`dnbinom()` needs one of `prob` and `mu`")
  by_mean <- missing(prob)
  .distribution(function(x, size, given) {
    .assume(.shape(size) < 1e9, "a negative binomial is nearly a Poisson")
    p <- .shape(if (by_mean) size / (size + given) else given)
    q <- .probability(if (by_mean) given / (size + given) else 1 - given)
    .density(if (.is_count(x)) .log_binomial(size, x, p, q) - log1p(x / size) else -Inf, log)
  }, x, size, if (by_mean) mu else prob)
}

dgamma <- function(x, shape, rate = 1, scale = 1 / rate, log = FALSE) {
  .assume(missing(rate) || missing(scale), "`dgamma()` is given both `rate` and `scale`")
  .distribution(function(x, shape, scale) {
    z <- .standardised(x, 0, scale)
    .assume(x <= 0 | z > 1e-300, "a value is vanishingly small")
    if (.shape(shape) < 1 && x >= 0) {
      .density((shape - 1) * .log(z) - z - .lgamma(shape) - .log(scale), log)
    } else if (x >= 0) {
      .density(.log_poisson(shape - 1, z) - .log(scale), log)
    } else {
      .nowhere(log)
    }
  }, x, shape, scale)
}

dchisq <- function(x, df, ncp = 0, log = FALSE) {
  .assume(missing(ncp), "a distribution is not central")
  dgamma(x, df / 2, scale = 2, log = log)
}

dbeta <- function(x, shape1, shape2, ncp = 0, log = FALSE) {
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(x, a, b) {
    is_peaked <- .shape(a) > 2 & .shape(b) > 2
    if (x < 0 || x > 1) {
      .nowhere(log)
    } else if (is_peaked) {
      .density(.log(a + b - 1) + .log_binomial(a - 1, b - 1, x, 1 - x), log)
    } else {
      .density(.log_power(a - 1, .log(x)) + .log_power(b - 1, log1p(-x)) - .log_beta(a, b), log)
    }
  }, x, shape1, shape2)
}

# A probability is computed in the smaller tail, roughly, where its expansion converges quickly.
pgamma <- function(q, shape, rate = 1, scale = 1 / rate, lower.tail = TRUE, log.p = FALSE) {
  .assume(missing(rate) || missing(scale), "`pgamma()` is given both `rate` and `scale`")
  .distribution(function(q, shape, scale) {
    x <- .pmax(.standardised(q, 0, scale), 0)
    a <- .moderate(shape)
    is_lower <- x < .pmax(a, 0.5)
    ratio <- if (is_lower) .lower_gamma(x, a) else if (x < Inf) .upper_gamma(x, a) else 1
    .tail(.log_poisson(a, x) + .log(ratio), xor(is_lower, !lower.tail), log.p)
  }, q, shape, scale)
}

pchisq <- function(q, df, ncp = 0, lower.tail = TRUE, log.p = FALSE) {
  .assume(missing(ncp), "a distribution is not central")
  pgamma(q, df / 2, scale = 2, lower.tail = lower.tail, log.p = log.p)
}

# Each tail over x^a e^-x / a!: by its series, and by Legendre's continued fraction.
.lower_gamma <- function(x, a) {
  term <- 1
  total <- 1
  while (term > 1e-18 * total) {
    a <- a + 1
    term <- term * x / a
    total <- total + term
  }
  total
}

.upper_gamma <- function(x, a) {
  a / .continued_fraction(x - a + 1, function(n) n * (a - n), function(n) x - a + 2 * n + 1)
}

pbeta <- function(q, shape1, shape2, ncp = 0, lower.tail = TRUE, log.p = FALSE) {
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(q, a, b) {
    x <- .pmin(.pmax(q, 0), 1)
    .beta_probability(x, 1 - x, .moderate(a), .moderate(b), lower.tail, log.p)
  }, q, shape1, shape2)
}

# `y` is 1 - `x`. The upper tail is the lower one of the mirror image.
.beta_probability <- function(x, y, a, b, lower.tail, log.p) {
  is_lower <- x * (b + 1) < y * (a + 1)
  fraction <- if (is_lower) .beta_fraction(x, y, a, b) else .beta_fraction(y, x, b, a)
  .tail(.log_beta_kernel(x, y, a, b) - .log(fraction), xor(is_lower, !lower.tail), log.p)
}

# The logarithm of x^a y^b / beta(a, b).
.log_beta_kernel <- function(x, y, a, b) .log_binomial(a, b, x, y) + .log(a * b / (a + b))

# That over the lower tail. The usual fraction cancels when `a` is large; this is its even part.
.beta_fraction <- function(x, y, a, b) {
  gap <- a * y - b * x + 1
  .continued_fraction(
    a * gap / (a + 1),
    function(n) (a + n - 1) * (a + b + n - 1) * n * (b - n) * (x / (a + 2 * n - 1))^2,
    function(n) {
      n + n * (b - n) * x / (a + 2 * n - 1) + (a + n) * (gap + n * (1 + y)) / (a + 2 * n + 1)
    }
  )
}

pt <- function(q, df, ncp, lower.tail = TRUE, log.p = FALSE) {
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(q, df) {
    .assume(abs(q) < 1e150 | abs(q) == Inf, "the square of a value overflows")
    both <- .log_t_tails(q, 2 * .moderate(df / 2))
    if (q == 0 && !log.p) 0.5 else .tail(both - .log(2), xor(q < 0, !lower.tail), log.p)
  }, q, df)
}

.log_t_tails <- function(t, df) {
  .beta_probability(df / (df + t * t), 1 / (1 + df / (t * t)), df / 2, 0.5, TRUE, TRUE)
}

qt <- function(p, df, ncp, lower.tail = TRUE, log.p = FALSE) {
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(p, df) {
    both <- 2 * .pmin(p, 1 - p)
    .assume(!log.p & both > 1e-100 & df >= 1, "a quantile is extreme, or given as a logarithm")
    .moderate(df / 2)
    if (p == 0.5) 0 else .t_beyond(.log(both), df) * (if (xor(p > 0.5, !lower.tail)) 1 else -1)
  }, p, df)
}

# Newton's method on log-log axes. There the tails are concave, so it descends steadily from the
# power law that bounds them.
.t_beyond <- function(log_tails, df) {
  t <- sqrt(df) * exp(-(log_tails + .log(df / 2) + .log_beta(df / 2, 0.5)) / df)
  for (attempt in 1:100) {
    reached <- .log_t_tails(t, df)
    kernel <- .log_beta_kernel(df / (df + t * t), t * t / (df + t * t), df / 2, 0.5)
    step <- (reached - log_tails) * exp(reached - kernel) / 2
    t <- t * exp(step)
    if (abs(step) < 1e-9) break
  }
  t
}

# first + above(1) / (below(1) + above(2) / (below(2) + ...)), by Steed's sum of the changes.
.continued_fraction <- function(first, above, below) {
  n <- 1
  ratio <- 1 / below(n)
  change <- above(n) * ratio
  total <- first + change
  while (abs(change) > 1e-17 * abs(total)) {
    n <- n + 1
    shift <- above(n) * ratio
    ratio <- 1 / (below(n) + shift)
    change <- -shift * ratio * change
    total <- total + change
  }
  total
}

# The tail with this logarithm if it `is_wanted`, or else the other.
.tail <- function(logarithm, is_wanted, log.p) {
  if (is_wanted) {
    .density(logarithm, log.p)
  } else if (log.p) {
    log1p(-exp(logarithm))
  } else {
    1 - exp(logarithm)
  }
}

# Beyond these, one tail would be too near 1 to give the other, or an expansion too long.
.moderate <- function(shape) {
  .assume(shape >= 0.05 & shape <= 2e5, "a shape is NA, or very small or large")
  shape
}

.density <- function(logarithm, log) if (log) logarithm else exp(logarithm)

# R warns of a fraction, unless it is so nearly whole that it rounds it.
.is_count <- function(x) {
  .assume(x == floor(x) & (x < 1e100 | x == Inf), "a count is not a whole number, or is vast")
  x >= 0 & x < Inf
}

.shape <- function(x) {
  .assume(x > 1e-100 & x < 1e100, "a parameter is NA or degenerate")
  x
}

.probability <- function(p) {
  .assume(p >= 0 & p <= 1, "a probability is NA or out of range")
  p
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
