# Quantile functions.

qnorm <- function(p, mean = 0, sd = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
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

qlnorm <- function(p, meanlog = 0, sdlog = 1, lower.tail = TRUE, log.p = FALSE) {
  exp(qnorm(p, meanlog, sdlog, lower.tail, log.p))
}

qunif <- function(p, min = 0, max = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(p, min, max) {
    .standardised(p, min, max - min)
    min + .share(p, lower.tail, log.p) * (max - min)
  }, p, min, max)
}

qlogis <- function(p, location = 0, scale = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(p, location, scale) {
    .standardised(p, location, scale)
    location + scale * if (log.p) {
      (p - .log_share(p, FALSE, TRUE)) * (if (lower.tail) 1 else -1)
    } else {
      .log(.share(p, lower.tail, FALSE) / .share(p, !lower.tail, FALSE))
    }
  }, p, location, scale)
}

qcauchy <- function(p, location = 0, scale = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(p, location, scale) {
    .standardised(p, location, scale)
    below <- .share(p, lower.tail, log.p)
    smaller <- .pmin(below, .share(p, !lower.tail, log.p))
    distance <- if (smaller == 0.5) 0 else scale / tanpi(smaller)
    if (below < 0.5) location - distance else location + distance
  }, p, location, scale)
}

qexp <- function(p, rate = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(p, scale) .ordinary(scale) * .hazard(p, lower.tail, log.p), p, 1 / rate)
}

qweibull <- function(p, shape, scale = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(p, shape, scale) {
    .ordinary(scale) * .hazard(p, lower.tail, log.p)^(1 / .ordinary(shape))
  }, p, shape, scale)
}

.hazard <- function(p, lower.tail, log.p) 0 - .log_share(p, !lower.tail, log.p)

# The probability that `p` stands for if it `is_wanted`, or else its complement.
.share <- function(p, is_wanted, log.p) {
  if (log.p) {
    return(.in_tail(.log_probability(p), is_wanted, FALSE))
  }
  if (is_wanted) .probability(p) else 1 - .probability(p)
}

.log_share <- function(p, is_wanted, log.p) {
  if (log.p) {
    return(.in_tail(.log_probability(p), is_wanted, TRUE))
  }
  if (is_wanted) .log(.probability(p)) else log1p(-.probability(p))
}

.log_probability <- function(p) {
  .assume(p < -1e-300 | p == 0, "a log probability is positive, or all but zero")
  p
}

qgamma <- function(p, shape, rate = 1, scale = 1 / rate, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .assume(missing(rate) || missing(scale), "`qgamma()` is given both `rate` and `scale`")
  .distribution(function(p, a, scale) {
    .assume(abs(.hazard(p, lower.tail, log.p) - 30) > 3, "R's own quantile has just ten digits")
    .ordinary(scale) * .gamma_quantile(p, a, lower.tail, log.p)
  }, p, shape, scale)
}

.gamma_quantile <- function(p, a, lower.tail, log.p) {
  .shared()
  .invert_tail(
    p, lower.tail, log.p, .moderate(a),
    function(x, is_lower) .gamma_probability(x, a, is_lower, TRUE),
    function(x) .log_poisson(a, x) + .log(a)
  )
}

qchisq <- function(p, df, ncp = 0, lower.tail = TRUE, log.p = FALSE) {
  .assume(missing(ncp), "a distribution is not central")
  qgamma(p, df / 2, scale = 2, lower.tail = lower.tail, log.p = log.p)
}

qbeta <- function(p, shape1, shape2, ncp = 0, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(p, a, b) {
    odds <- .beta_odds(p, a, b, lower.tail, log.p)
    .assume(odds < 1e9 | odds == Inf, "a quantile is so near 1 that R may warn")
    .simple(1 / (1 + 1 / odds))
  }, p, shape1, shape2)
}

qf <- function(p, df1, df2, ncp, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(p, m, n) {
    odds <- .beta_odds(p, m / 2, n / 2, lower.tail, log.p)
    .assume(odds > 1e-6 | odds == 0, "a quantile is so near 0 that R loses digits")
    .simple(odds * n / m)
  }, p, df1, df2)
}

qt <- function(p, df, ncp, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(p, df) {
    below <- .share(p, lower.tail, log.p)
    both <- 2 * .pmin(below, .share(p, !lower.tail, log.p))
    .assume((both > 1e-100 | abs(p) == Inf | p == 0 | p == 1) & df >= 1, "a quantile is extreme")
    .simple(sqrt(df * .beta_odds(both, 0.5, df / 2, FALSE, FALSE))) * (if (below < 0.5) -1 else 1)
  }, p, df)
}

.beta_odds <- function(p, a, b, lower.tail, log.p) {
  .shared()
  .invert_tail(
    p, lower.tail, log.p, .moderate(a) / .moderate(b),
    function(odds, is_lower) .log_odds_tail(odds, a, b, is_lower),
    function(odds) .log_odds_kernel(odds, a, b)
  )
}

# Newton's method for the smaller tail, from `x`, on log-log axes. There the tails are concave, so
# it overshoots once at most. `log_slope(x)` is the logarithm of x times the density.
.invert_tail <- function(p, lower.tail, log.p, x, log_tail, log_slope) {
  is_small <- p < (if (log.p) -0.7 else 0.5)
  target <- .log_share(p, is_small, log.p)
  is_lower <- xor(is_small, !lower.tail)
  if (target == -Inf) {
    return(if (is_lower) 0 else Inf)
  }
  for (attempt in 1:300) {
    .assume(x > 1e-300 & x < 1e300 & attempt < 300L, "a quantile is extreme")
    reached <- log_tail(x, is_lower)
    step <- (target - reached) * exp(reached - log_slope(x)) * (if (is_lower) 1 else -1)
    x <- x * exp(.pmin(step, 4))
    if (abs(step) < 1e-9) break
  }
  x
}

qbinom <- function(p, size, prob, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(p, size, prob) {
    .assume(size > 0 & prob > 0 & prob < 1, "a parameter is NA or degenerate")
    .assume(size < 4096 | prob < 0.9, "versions of R differ when nearly all of many trials succeed")
    .least_count(p, lower.tail, log.p, size, function(k) pbinom(k, size, prob, lower.tail, TRUE))
  }, p, size, prob)
}

qpois <- function(p, lambda, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(p, lambda) {
    most <- ceiling(.ordinary(lambda) + 40 * sqrt(lambda) + 200)
    .least_count(p, lower.tail, log.p, most, function(k) ppois(k, lambda, lower.tail, TRUE))
  }, p, lambda)
}

# By bisection up to `most`. R decides when a count comes within its own allowance of `p`.
.least_count <- function(p, lower.tail, log.p, most, log_tail) {
  target <- .log_share(p, TRUE, log.p)
  .assume(target > -200 & target < -1e-10, "a quantile is extreme")
  as.double(.count_leading(.size(most), function(k) {
    gap <- log_tail(k - 1) - target
    .assume(abs(gap) > 1e-12, "a probability is all but at a jump")
    xor(gap < 0, !lower.tail)
  }))
}
