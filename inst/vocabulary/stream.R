# Random variates for `rng = "R"`, where `.stream_name` stands for `name`. The host makes each
# `.draw()` with R's own generator, and must compute its parameters to do so. So a location and a
# scale, which do not change what is taken from the stream, are applied afterwards.

.stream_runif <- function(n, min = 0, max = 1) {
  .draws(n, function(min, max) min + .positive(max - min) * .draw("uniform"), min, max)
}

.stream_rnorm <- function(n, mean = 0, sd = 1) {
  .draws(n, function(mean, sd) mean + .positive(sd) * .draw("normal"), mean, sd)
}

.stream_rexp <- function(n, rate = 1) {
  .draws(n, function(scale) .positive(scale) * .draw("exponential"), 1 / rate)
}

.stream_rgamma <- function(n, shape, rate = 1, scale = 1 / rate) {
  .assume(missing(rate) || missing(scale), "`rgamma()` is given both `rate` and `scale`")
  .variates(n, "gamma", shape, scale)
}

.stream_rbeta <- function(n, shape1, shape2) .variates(n, "beta", shape1, shape2)
.stream_rchisq <- function(n, df) .variates(n, "chisq", df)
.stream_rt <- function(n, df) .variates(n, "t", df)
.stream_rf <- function(n, df1, df2) .variates(n, "f", df1, df2)
.stream_rweibull <- function(n, shape, scale = 1) .variates(n, "weibull", shape, scale)
.stream_rlogis <- function(n, location = 0, scale = 1) .variates(n, "logistic", location, scale)
.stream_rcauchy <- function(n, location = 0, scale = 1) .variates(n, "cauchy", location, scale)
.stream_rbinom <- function(n, size, prob) .counts(n, "binomial", size, prob)
.stream_rpois <- function(n, lambda) .counts(n, "poisson", lambda)
.stream_rgeom <- function(n, prob) .counts(n, "geometric", prob)

# Given a mean, R's counts are doubles.
.stream_rnbinom <- function(n, size, prob, mu) {
  .assume(missing(prob) != missing(mu), "`rnbinom()` is not given one of `prob` and `mu`")
  if (missing(mu)) .counts(n, "nbinom", size, prob) else .variates(n, "nbinom_mean", size, mu)
}

.variates <- function(n, distribution, ...) .draws(n, function(...) .draw(distribution, ...), ...)

.counts <- function(n, distribution, ...) {
  .draws(n, function(...) as.integer(.draw(distribution, ...)), ...)
}
