# Distribution functions, in either tail and as logarithms.

pnorm <- function(q, mean = 0, sd = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(q, mean, sd) {
    z <- .standardised(q, mean, sd) * (if (lower.tail) 1 else -1)
    if (log.p) .log_pnorm(z) else .pnorm(z)
  }, q, mean, sd)
}

plnorm <- function(q, meanlog = 0, sdlog = 1, lower.tail = TRUE, log.p = FALSE) {
  pnorm(.log(pmax(q, 0)), meanlog, sdlog, lower.tail, log.p)
}

punif <- function(q, min = 0, max = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(q, min, max) {
    .standardised(q, min, max - min)
    share <- .pmin(.pmax((if (lower.tail) q - min else max - q) / (max - min), 0), 1)
    if (log.p) .log(share) else share
  }, q, min, max)
}

pcauchy <- function(q, location = 0, scale = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(q, location, scale) {
    z <- .standardised(q, location, scale)
    smaller <- atan(1 / abs(z)) / .pi()
    if (xor(z < 0, !lower.tail)) {
      if (log.p) .log(smaller) else smaller
    } else {
      if (log.p) log1p(-smaller) else 1 - smaller
    }
  }, q, location, scale)
}

plogis <- function(q, location = 0, scale = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(q, location, scale) {
    z <- .standardised(q, location, scale) * (if (lower.tail) 1 else -1)
    if (log.p) .pmin(z, 0) - log1p(exp(-abs(z))) else 1 / (1 + exp(-z))
  }, q, location, scale)
}

pexp <- function(q, rate = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(q, scale) {
    .in_tail(0 - .pmax(.standardised(q, 0, scale), 0), !lower.tail, log.p)
  }, q, 1 / rate)
}

pweibull <- function(q, shape, scale = 1, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(q, shape, scale) {
    .in_tail(0 - .pmax(.standardised(q, 0, scale), 0)^.ordinary(shape), !lower.tail, log.p)
  }, q, shape, scale)
}

pgamma <- function(q, shape, rate = 1, scale = 1 / rate, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .assume(missing(rate) || missing(scale), "`pgamma()` is given both `rate` and `scale`")
  .distribution(function(q, shape, scale) {
    .gamma_probability(.pmax(.standardised(q, 0, scale), 0), .moderate(shape), lower.tail, log.p)
  }, q, shape, scale)
}

# A probability is computed in the smaller tail, roughly, where its expansion converges quickly.
.gamma_probability <- function(x, a, lower.tail, log.p) {
  .shared()
  is_closed <- a == 1 | x == Inf # the upper tail is exp(-x)
  is_lower <- x < .pmax(a, 0.5) & !is_closed
  ratio <- if (is_lower) .lower_gamma(x, a) else if (is_closed) 1 else .upper_gamma(x, a)
  logarithm <- if (is_closed) 0 - x else .log_poisson(a, x) + .log(ratio)
  .in_tail(logarithm, xor(is_lower, !lower.tail), log.p)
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
  .switches(lower.tail, log.p)
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(q, a, b) {
    x <- .pmin(.pmax(q, 0), 1)
    .beta_probability(x, 1 - x, .moderate(a), .moderate(b), lower.tail, log.p)
  }, q, shape1, shape2)
}

# `y` is 1 - `x`. The answer is exact where that is simple.
.beta_probability <- function(x, y, a, b, lower.tail, log.p) {
  .shared()
  is_lower <- .is_lower_tail_smaller(x, y, a, b)
  if (!log.p && .is_dyadic((if (is_lower) b else a) - 1, a + b - 1, x, y)) {
    return(.binomial_tail(x, y, a, b, is_lower, xor(is_lower, !lower.tail)))
  }
  is_centre <- !log.p & a == b & x == y
  if (is_centre) 0.5 else .simple_probability(.beta_tail(x, y, a, b, lower.tail, log.p), log.p)
}

.is_lower_tail_smaller <- function(x, y, a, b) x * (b + 1) < y * (a + 1)

# The upper tail is the lower one of the mirror image.
.beta_tail <- function(x, y, a, b, lower.tail, log.p) {
  .shared()
  is_lower <- .is_lower_tail_smaller(x, y, a, b)
  either <- function(lower, upper) if (is_lower) lower else upper
  fraction <- .beta_fraction(either(x, y), either(y, x), either(a, b), either(b, a))
  .in_tail(.log_beta_kernel(x, y, a, b) - .log(fraction), xor(is_lower, !lower.tail), log.p)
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

# The logarithm of a tail for odds of x / y, from which neither loses digits.
.log_odds_tail <- function(odds, a, b, lower.tail) {
  .beta_tail(1 / (1 + 1 / odds), 1 / (1 + odds), a, b, lower.tail, TRUE)
}

.log_odds_kernel <- function(odds, a, b) .log_beta_kernel(1 / (1 + 1 / odds), 1 / (1 + odds), a, b)

pt <- function(q, df, ncp, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(q, df) {
    .assume(abs(q) < 1e150 | abs(q) == Inf, "the square of a value overflows")
    both <- .log_odds_tail(q * q / df, 0.5, .moderate(df / 2), FALSE)
    .simple_tail(both - .log(2), xor(q < 0, !lower.tail), log.p)
  }, q, df)
}

pf <- function(q, df1, df2, ncp, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .assume(missing(ncp), "a distribution is not central")
  .distribution(function(q, m, n) {
    .assume(q <= 0 | q == Inf | q > 1e-290 & q < 1e290, "a value is extreme")
    odds <- .pmax(q, 0) * m / n
    a <- .moderate(m / 2)
    .beta_probability(1 / (1 + 1 / odds), 1 / (1 + odds), a, .moderate(n / 2), lower.tail, log.p)
  }, q, df1, df2)
}

pbinom <- function(q, size, prob, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(q, size, p) {
    .assume(.is_count(size), "a parameter is NA or degenerate")
    .probability(p)
    .up_to_count(q, size, lower.tail, log.p, function(k) {
      .beta_probability(1 - p, p, .moderate(size - k), .moderate(k + 1), lower.tail, log.p)
    })
  }, q, size, prob)
}

ppois <- function(q, lambda, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(q, lambda) {
    .assume(lambda >= 0, "a parameter is NA or degenerate")
    .up_to_count(q, Inf, lower.tail, log.p, function(k) {
      .gamma_probability(lambda, .moderate(k + 1), !lower.tail, log.p)
    })
  }, q, lambda)
}

pgeom <- function(q, prob, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(q, p) {
    .probability(.ordinary(p))
    .up_to_count(q, Inf, lower.tail, log.p, function(k) {
      if (log.p || 1024 * p != floor(1024 * p)) {
        return(.simple_tail(log1p(-p) * (k + 1), !lower.tail, log.p))
      }
      if (lower.tail) 1 - (1 - p)^(k + 1) else (1 - p)^(k + 1)
    })
  }, q, prob)
}

pnbinom <- function(q, size, prob, mu, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .assume(missing(prob) != missing(mu), "`pnbinom()` needs one of `prob` and `mu`")
  by_mean <- missing(prob)
  .distribution(function(q, size, given) {
    p <- .ordinary(if (by_mean) .moderate(size) / (size + given) else given)
    rest <- .probability(if (by_mean) given / (size + given) else 1 - given)
    .moderate(size)
    .up_to_count(q, Inf, lower.tail, log.p, function(k) {
      .beta_probability(p, rest, size, .moderate(k + 1), lower.tail, log.p)
    })
  }, q, size, if (by_mean) mu else prob)
}

phyper <- function(q, m, n, k, lower.tail = TRUE, log.p = FALSE) {
  .switches(lower.tail, log.p)
  .distribution(function(q, m, n, k) {
    .check_urn(m, n, k)
    .assume(q >= 0 | q < -1e-6, "a count is all but zero")
    .up_to_count(q, .pmin(m, k), lower.tail, log.p, function(x) {
      is_lower <- x * (m + n) <= k * m
      logarithm <- .log_urn_tail(
        if (is_lower) x else k - x - 1, if (is_lower) m else n, if (is_lower) n else m, k
      )
      .simple_tail(logarithm, xor(is_lower, !lower.tail), log.p)
    })
  }, q, m, n, k)
}

# The lower tail, from below the mean, where its terms dwindle.
.log_urn_tail <- function(x, m, n, k) {
  .shared()
  first <- .log_hypergeometric(x, m, n, k)
  term <- total <- 1
  while (first > -Inf && term > 1e-18 * total) {
    term <- term * x * (n - k + x) / ((m - x + 1) * (k - x + 1))
    total <- total + term
    x <- x - 1
  }
  first + .log(total)
}

# `probability(k)` serves for the counts below `most`. R rounds up a value that is nearly whole.
.up_to_count <- function(q, most, lower.tail, log.p, probability) {
  k <- floor(q + 1e-7)
  if (q < 0 || k >= most) .in_tail(if (q < 0) -Inf else 0, lower.tail, log.p) else probability(k)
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
