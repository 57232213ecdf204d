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

.stream_sample.int <- function(n, size = n, replace = FALSE, prob = NULL) {
  .assume(n >= 1 && n == floor(n), "there is nothing to sample, or a fraction")
  population <- .size(n)
  is_one <- .is_constant(size) && size == 1L
  .assume(replace || size <= population, "a sample is larger than its population")
  if (is.null(prob)) {
    .assume(replace || population <= 1e7, "R samples from so many in another way")
    draw <- function() .stream_one_of(population)
    if (is_one || replace) .draws(size, draw) else .stream_without(population, .size(size))
  } else {
    .assume(length(prob) == population && all(prob >= 0 & prob < Inf), "a weight is invalid")
    ranked <- .by_weight(as.double(prob))
    if (is_one || replace) .stream_weighted(ranked, size) else .stream_exhausting(ranked, size)
  }
}

.stream_one_of <- function(n) as.integer(.draw("index", n)) + 1L

# The last of those that are left takes the place of each one that is chosen.
.stream_without <- function(n, size) {
  places <- .generate(size, function(i) .stream_one_of(n - i + 1L))
  pool <- seq_len(n)
  chosen <- .blank(size)
  for (i in seq_len(size)) {
    chosen[[i]] <- pool[[places[[i]]]]
    pool[[places[[i]]]] <- pool[[n - i + 1L]]
  }
  chosen
}

# The shares from the largest down, with their positions. Ties fall as a heapsort leaves them.
.by_weight <- function(weights) {
  total <- 0
  for (weight in weights) total <- total + weight
  shares <- weights / .positive(total)
  at <- seq_along(shares)
  n <- length(at)
  # The first half of the steps build the heap, and each of the rest takes its least out.
  for (step in seq_len(n %/% 2L + n - 1L)) {
    hole <- max(n %/% 2L + 1L - step, 1L)
    last <- min(n %/% 2L + n - step, n)
    sinking <- at[[if (last < n) last + 1L else hole]]
    if (last < n) at[[last + 1L]] <- at[[1L]]
    while (2L * hole <= last) {
      child <- 2L * hole
      if (child < last && shares[[at[[child + 1L]]]] < shares[[at[[child]]]]) child <- child + 1L
      if (shares[[sinking]] <= shares[[at[[child]]]]) break
      at[[hole]] <- at[[child]]
      hole <- child
    }
    at[[hole]] <- sinking
  }
  list(shares = shares[at], at = at)
}

# The first of `n` at which the shares add up to the target, or else the last.
.reaching <- function(shares, n, target) {
  force(target)
  k <- 1L
  reached <- shares[[1L]]
  while (k < n && reached < target) {
    k <- k + 1L
    reached <- reached + shares[[k]]
  }
  k
}

.stream_weighted <- function(ranked, size) {
  n <- length(ranked$at)
  .assume(sum(n * ranked$shares > 0.1) <= 200L, "R samples from so many weights in another way")
  .draws(size, function() ranked$at[[.reaching(ranked$shares, n, .draw("uniform"))]])
}

.stream_exhausting <- function(ranked, size) {
  size <- .size(size)
  shares <- ranked$shares
  at <- ranked$at
  .assume(size <= sum(shares > 0), "too few weights are positive")
  left <- 1
  chosen <- .blank(size)
  for (i in seq_len(size)) {
    n <- length(at) - i + 1L
    k <- .reaching(shares, n, left * .draw("uniform"))
    chosen[[i]] <- at[[k]]
    left <- left - shares[[k]]
    for (j in seq_len(n - k) + k) {
      shares[[j - 1L]] <- shares[[j]]
      at[[j - 1L]] <- at[[j]]
    }
  }
  chosen
}
