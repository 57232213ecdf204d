# Random variates for `rng = "R"`, where `.stream_name` stands for `name`. The host makes each
# `.draw()` with R's own generator, and must compute its parameters to do so. So a location and a
# scale, which do not change what is taken from the stream, are applied afterwards.

.stream_runif <- function(n, min = 0, max = 1) {
  .draws(n, function(min, max) .placed("uniform", min, max - min), min, max)
}

.stream_rnorm <- function(n, mean = 0, sd = 1) {
  .draws(n, function(mean, sd) .placed("normal", mean, sd), mean, sd)
}

.stream_rexp <- function(n, rate = 1) {
  .draws(n, function(scale) .placed("exponential", 0, scale), 1 / rate)
}

# R takes nothing from the stream when the scale is 0.
.placed <- function(distribution, location, scale) {
  if (.expect(.not_negative(scale) > 0)) location + scale * .draw(distribution) else location
}

.stream_rgamma <- function(n, shape, rate = 1, scale = 1 / rate) {
  .assume(missing(rate) || missing(scale), "`rgamma()` is given both `rate` and `scale`")
  .variates(n, "gamma", shape, scale)
}

# With `ncp`, all but the first are put together from whole vectors of simpler variates.
.stream_rchisq <- function(n, df, ncp = 0) {
  if (missing(ncp)) .variates(n, "chisq", df) else .variates(n, "nchisq", df, ncp)
}

.stream_rbeta <- function(n, shape1, shape2, ncp = 0) {
  .evaluates(n, shape1)
  if (missing(ncp)) {
    return(.variates(n, "beta", shape1, shape2))
  }
  x <- rchisq(n, 2 * shape1, ncp)
  x / (x + rchisq(n, 2 * shape2))
}

.stream_rt <- function(n, df, ncp) {
  .evaluates(n)
  if (missing(ncp)) .variates(n, "t", df) else rnorm(n, ncp) / sqrt(rchisq(n, df) / df)
}

.stream_rf <- function(n, df1, df2, ncp) {
  .evaluates(n, df1)
  if (missing(ncp)) {
    return(.variates(n, "f", df1, df2))
  }
  rchisq(n, df1, ncp) / df1 / (rchisq(n, df2) / df2)
}

.stream_rweibull <- function(n, shape, scale = 1) .variates(n, "weibull", shape, scale)
.stream_rlogis <- function(n, location = 0, scale = 1) .variates(n, "logistic", location, scale)
.stream_rcauchy <- function(n, location = 0, scale = 1) .variates(n, "cauchy", location, scale)
.stream_rbinom <- function(n, size, prob) .counts(n, "binomial", size, prob)
.stream_rpois <- function(n, lambda) .counts(n, "poisson", lambda)
.stream_rgeom <- function(n, prob) .counts(n, "geometric", prob)
.stream_rhyper <- function(nn, m, n, k) .counts(nn, "hyper", m, n, k)
.stream_rwilcox <- function(nn, m, n) .counts(nn, "wilcox", m, n)
.stream_rsignrank <- function(nn, n) .counts(nn, "signrank", n)

# Given a mean, R's counts are doubles.
.stream_rnbinom <- function(n, size, prob, mu) {
  .assume(missing(prob) != missing(mu), "`rnbinom()` is not given one of `prob` and `mu`")
  if (missing(mu)) .counts(n, "nbinom", size, prob) else .variates(n, "nbinom_mean", size, mu)
}

.stream_rmultinom <- function(n, size, prob) {
  shares <- .shares(.weights(prob, length(prob)))
  trials <- .size(size)
  counts <- .reshape(.blank(length(shares) * .size(n)), length(shares), .size(n))
  for (j in seq_len(ncol(counts))) counts[, j] <- as.integer(.draw("multinomial", trials, shares))
  .relabel(counts, 1L, .names(prob))
}

.stream_set.seed <- function(seed) {
  .only_in_loops("`set.seed()` is compiled only in a loop")
  .variate("seed", .as_double(.scalar(.numbers(seed))))
  invisible()
}

# The generators know which parameters are valid.
.variate <- function(distribution, ...) {
  x <- .draw(distribution, ...)
  .assume(!is.na(x), "a parameter of a random draw is invalid")
  x
}

.variates <- function(n, distribution, ...) {
  .for_parameters(n, function(...) .variate(distribution, ...), .as_double, ...)
}

.counts <- function(n, distribution, ...) {
  .for_parameters(n, function(...) as.integer(.variate(distribution, ...)), .as_double, ...)
}
