# The gamma function and its relatives.

gamma <- function(x) {
  .distribution(function(x) {
    .assume(x < 171.61 | x > 171.63, "`gamma()` is about to overflow, which in R it does early")
    .gamma(.away_from_poles(x))
  }, x)
}

lgamma <- function(x) .distribution(function(x) .lgamma(.away_from_poles(x)), x)
factorial <- function(x) gamma(x + 1)
lfactorial <- function(x) lgamma(x + 1)

# R warns at a pole, and beside one of the digits that it loses.
.away_from_poles <- function(x) {
  .assume(
    x > 1e-300 & x < 1e300 | x > -10 & x < 0 & abs(x - round(x)) > 1e-6,
    "the gamma function is near a pole, or its argument is extreme"
  )
  x
}

digamma <- function(x) .distribution(function(x) .reflected(x, .digamma, .digamma_gap), x)
trigamma <- function(x) .distribution(function(x) .reflected(x, .trigamma, .trigamma_gap), x)

# `mirror(x, y)` turns the value y at 1 - x into the value at x.
.reflected <- function(x, f, mirror) {
  y <- f(.ordinary(if (.away_from_poles(x) < 0) 1 - x else x))
  if (x < 0) mirror(x, y) else y
}

.digamma_gap <- function(x, y) y - .pi() * cospi(x) / sinpi(x)
.trigamma_gap <- function(x, y) (.pi() / sinpi(x))^2 - y

# Twelve steps of the recurrence lead to where the series in Bernoulli's numbers is short.
.digamma <- function(x) {
  steps <- 0
  for (k in 11:0) steps <- steps + 1 / (x + k)
  y <- x + 12
  r <- 1 / (y * y)
  rest <- 1 / 240 - r * (1 / 132 - r * (691 / 32760 - r / 12))
  .log(y) - (0.5 / y + r * (1 / 12 - r * (1 / 120 - r * (1 / 252 - r * rest)))) - steps
}

.trigamma <- function(x) {
  steps <- 0
  for (k in 11:0) steps <- steps + 1 / (x + k)^2
  y <- x + 12
  r <- 1 / (y * y)
  rest <- 1 / 30 - r * (5 / 66 - r * (691 / 2730 - r * 7 / 6))
  (1 + 0.5 / y + r * (1 / 6 - r * (1 / 30 - r * (1 / 42 - r * rest)))) / y + steps
}

beta <- function(a, b) {
  .distribution(function(a, b) {
    is_small <- .ordinary(a) + .ordinary(b) < 171
    .simple(if (is_small) 1 / .gamma(a + b) * .gamma(a) * .gamma(b) else exp(.large_log_beta(a, b)))
  }, a, b)
}

lbeta <- function(a, b) .distribution(function(a, b) .log_beta(.ordinary(a), .ordinary(b)), a, b)

.log_beta <- function(a, b) if (a + b < 20) .log(.small_beta(a, b)) else .large_log_beta(a, b)

.small_beta <- function(a, b) .gamma(.pmin(a, b)) * (.gamma(.pmax(a, b)) / .gamma(a + b))

# With lgamma(x) = (x - 1) log(x) - x - .poisson_peak(x), the large terms cancel on paper.
.large_log_beta <- function(a, b) {
  less <- .pmin(a, b)
  more <- .pmax(a, b)
  share <- less / (a + b)
  peaks <- .poisson_peak(a + b) - .poisson_peak(more) - .poisson_peak(less)
  less * .log(share) + (more - 1) * log1p(-share) - .log(less) + peaks
}

choose <- function(n, k) {
  .distribution(function(n, k) {
    k <- .fewer_chosen(n, k)
    if (k < 0) 0 else if (k < 30) .short_choose(n, k) else exp(.log_choose(n, k))
  }, n, k)
}

lchoose <- function(n, k) {
  .distribution(function(n, k) {
    k <- .fewer_chosen(n, k)
    if (k < 0) -Inf else if (k == 0) 0 else if (k == 1) .log(abs(n)) else .log_choose(n, k)
  }, n, k)
}

# To choose `k` things is to leave the rest. R rounds an `n` that is nearly whole.
.fewer_chosen <- function(n, k) {
  fraction <- abs(n - round(n))
  .assume(k == floor(k) & abs(k) < 1e100, "`k` is not a whole number")
  .assume(abs(n) < 1e100 & (fraction == 0 | fraction > 2e-7 * (1 + abs(n))), "`n` is nearly whole")
  if (fraction == 0 && n >= 0) .pmin(k, n - k) else k
}

.short_choose <- function(n, k) {
  ways <- 1
  for (j in seq_len(k)) ways <- ways * ((n - j + 1) / j)
  if (n == floor(n)) round(ways) else ways
}

.log_choose <- function(n, k) {
  .assume(n > k - 1, "`n` is negative, or a fraction below `k`")
  -.log(n + 1) - .log_beta(n - k + 1, k + 1)
}
