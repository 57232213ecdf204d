# Exact answers. Distributions are computed through logarithms, which lose the last bit or two. But
# users compare `pbinom(4, 9, 0.5)` with 0.5, and Fisher's 1 / 20 with a level of 0.05.

# The simple fraction that `x` is within its own rounding error of, if there is one, or else `x`.
# Of other numbers below 1, at most three in a thousand are moved.
.simple <- function(x) {
  denominator <- 147456000000 # 2^20 3^2 5^6
  fraction <- round(x * denominator) / denominator
  if (isTRUE(abs(x - fraction) < 1e-14 * abs(x))) fraction else x
}

.simple_density <- function(logarithm, log) if (log) logarithm else .simple(exp(logarithm))

# A probability near 1 is left alone, since it holds so few digits of its complement.
.simple_probability <- function(p, log) if (log || p > 0.9999) p else .simple(p)

.simple_tail <- function(logarithm, is_wanted, log.p) {
  .simple_probability(.in_tail(logarithm, is_wanted, log.p), log.p)
}

# Whether the first `count` + 1 terms of a binomial distribution are whole numbers over powers of
# two, and so few that a double may hold them.
.is_dyadic <- function(count, n, p, q) {
  count == floor(count) & count >= 0 & count <= 28 & n == floor(n) & n <= 100 &
    1024 * p == floor(1024 * p) & 1024 * q == floor(1024 * q)
}

# The probability of `from` to `to` successes in `n` trials, by Horner's rule in `q`. No step rounds
# unless it needs more than 53 bits, which takes 52 tosses of a fair coin.
.binomial_sum <- function(from, to, n, p, q) {
  total <- 0
  ways <- power <- 1
  k <- 0
  while (k <= to) {
    total <- total * q + (k >= from) * ways * power
    power <- power * p
    ways <- ways * (n - k) / (k + 1)
    k <- k + 1
  }
  total * q^(n - to)
}

# Of `x` successes and `y` failures, counting whichever are fewer.
.binomial_term <- function(x, y, p, q) {
  .binomial_sum(.pmin(x, y), .pmin(x, y), x + y, if (x < y) p else q, if (x < y) q else p)
}

# A tail of the beta distribution with whole shapes, from the terms of its smaller one.
.binomial_tail <- function(x, y, a, b, is_lower, is_wanted) {
  count <- (if (is_lower) b else a) - 1
  smaller <- .binomial_sum(0, count, a + b - 1, if (is_lower) y else x, if (is_lower) x else y)
  if (is_wanted) smaller else 0.5 - smaller + 0.5 # which reaches 1 where R does
}
