# Random variates for `rng = "parallel"`, built on `.uniform()`. They have R's distributions, but
# not its algorithms or its numbers.

# `n` values of `draw`, with its parameters in `...` recycled and passed through `prepare`.
.for_parameters <- function(n, draw, prepare, ...) {
  is_one <- .is_constant(n) && n == 1L
  n <- if (.is_scalar(n) || .expect(length(n) == 1L)) .size(n) else length(.not_null(.atoms(n)))
  .fold(function(fits, x) .assume(length(.numbers(x)) > 0L, "a parameter is empty"), TRUE, ...)
  at <- function(i) .map(draw, function(x) prepare(.recycled_at(x, i, n)), ...)
  if (is_one) at(1L) else .generate(n, at)
}

.draws <- function(n, draw, ...) .for_parameters(n, draw, .finite_parameter, ...)

.finite_parameter <- function(x) {
  x <- .as_double(x)
  .assume(abs(x) < Inf, "a parameter is NA or infinite")
  x
}

set.seed <- function(seed) .unsupported("`set.seed()` cannot be compiled with parallel streams")

# Continuous distributions

runif <- function(n, min = 0, max = 1) {
  .draws(n, function(min, max) min + .not_negative(max - min) * .uniform(), min, max)
}

rnorm <- function(n, mean = 0, sd = 1) {
  .draws(n, function(mean, sd) mean + .not_negative(sd) * .normal(), mean, sd)
}

rlnorm <- function(n, meanlog = 0, sdlog = 1) exp(rnorm(n, meanlog, sdlog))
rexp <- function(n, rate = 1) .draws(n, function(rate) -log(.uniform()) / .positive(rate), rate)

rgamma <- function(n, shape, rate = 1, scale = 1 / rate) {
  .assume(missing(rate) || missing(scale), "`rgamma()` is given both `rate` and `scale`")
  .draws(n, function(shape, scale) .gamma_variate(shape) * .positive(scale), shape, scale)
}

rbeta <- function(n, shape1, shape2) .draws(n, .beta_variate, shape1, shape2)
rchisq <- function(n, df) .draws(n, function(df) 2 * .gamma_variate(df / 2), df)
rt <- function(n, df) .draws(n, function(df) .normal() / sqrt(2 * .gamma_variate(df / 2) / df), df)

rf <- function(n, df1, df2) {
  .draws(n, function(m, n) .gamma_variate(m / 2) / m / (.gamma_variate(n / 2) / n), df1, df2)
}

rweibull <- function(n, shape, scale = 1) {
  draw <- function(shape, scale) .positive(scale) * (-log(.uniform()))^(1 / .positive(shape))
  .draws(n, draw, shape, scale)
}

rlogis <- function(n, location = 0, scale = 1) {
  draw <- function(location, scale) location + .not_negative(scale) * qlogis(.uniform())
  .draws(n, draw, location, scale)
}

rcauchy <- function(n, location = 0, scale = 1) {
  draw <- function(location, scale) location + .not_negative(scale) * tanpi(.uniform() - 0.5)
  .draws(n, draw, location, scale)
}

# Box and Muller.
.normal <- function() sqrt(-2 * log(.uniform())) * cospi(2 * .uniform())

# Marsaglia and Tsang (2000). A shape below 1 is raised by 1, and the variate scaled back down.
.gamma_variate <- function(shape) {
  is_small <- .positive(shape) < 1
  d <- shape + is_small - 1 / 3
  repeat {
    z <- .normal()
    root <- 1 + z / sqrt(9 * d)
    v <- root * root * root
    if (v > 0 && log(.uniform()) < z * z / 2 + d * (1 - v + log(v))) break
  }
  if (is_small) d * v * exp(log(.uniform()) / shape) else d * v
}

.beta_variate <- function(a, b) {
  x <- .gamma_variate(a)
  total <- x + .gamma_variate(b)
  .assume(total > 0, "a shape is too small")
  x / total
}

# Discrete distributions

rbinom <- function(n, size, prob) {
  draw <- function(size, prob) {
    .assume(size >= 0 && size == floor(size) && prob >= 0 && prob <= 1, "a parameter is invalid")
    as.integer(.binomial_variate(size, prob))
  }
  .draws(n, draw, size, prob)
}

rpois <- function(n, lambda) .draws(n, .poisson_variate, lambda)

rgeom <- function(n, prob) {
  .draws(n, function(prob) as.integer(log(.uniform()) / log1p(-.positive(prob))), prob)
}

rnbinom <- function(n, size, prob, mu) {
  .assume(missing(prob) != missing(mu), "`rnbinom()` is not given one of `prob` and `mu`")
  draw <- function(size, scale) .poisson_variate(.gamma_variate(size) * .not_negative(scale))
  counts <- .draws(n, draw, size, if (missing(mu)) (1 - prob) / prob else mu / size)
  if (missing(mu)) counts else as.double(counts)
}

rhyper <- function(nn, m, n, k) {
  .draws(nn, function(m, n, k) {
    .check_urn(m, n, k)
    white <- 0L
    for (drawn in .offsets(k)) white <- white + (.uniform() * (m + n - drawn) < m - white)
    white
  }, m, n, k)
}

# The ranks of a sample of `m` among `m + n`, less the least that they could add up to.
rwilcox <- function(nn, m, n) {
  .draws(nn, function(m, n) {
    .check_urn(m, n, 0)
    chosen <- total <- 0L
    for (seen in .offsets(m + n)) {
      is_chosen <- .uniform() * (m + n - seen) < m - chosen
      total <- total + is_chosen * (seen - chosen)
      chosen <- chosen + is_chosen
    }
    total
  }, m, n)
}

rsignrank <- function(nn, n) {
  .draws(nn, function(n) {
    .check_urn(n, 0, 0)
    total <- 0L
    for (rank in seq_len(n)) total <- total + rank * (.uniform() < 0.5)
    total
  }, n)
}

# Each count is binomial, given those before it.
rmultinom <- function(n, size, prob) {
  .assume(all(prob >= 0 & prob < Inf) && sum(prob) > 0, "a weight is invalid")
  rest <- rev(cumsum(rev(as.double(prob))))
  counts <- matrix(0L, length(prob), n)
  for (j in seq_len(ncol(counts))) {
    left <- .size(size)
    for (i in seq_along(prob)) {
      share <- if (left > 0L) min(prob[[i]] / rest[[i]], 1) else 0
      counts[[i, j]] <- as.integer(.binomial_variate(as.double(left), share))
      left <- left - counts[[i, j]]
    }
  }
  .relabel(counts, 1L, .names(prob))
}

# Counts from 0 until the probabilities add up to a uniform. `ratio(k)` is P(k + 1) / P(k).
.by_inversion <- function(mass, ratio) {
  rest <- .uniform() - mass
  k <- 0
  while (rest > 0 && mass > 0) {
    mass <- mass * ratio(k)
    rest <- rest - mass
    k <- k + (mass > 0)
  }
  k
}

# The median of `size` uniforms is a beta variate, and settles half of them at once.
.binomial_variate <- function(size, p) {
  successes <- 0
  while (size * min(p, 1 - p) > 30) {
    middle <- ceiling(size / 2)
    median <- .beta_variate(middle, size + 1 - middle)
    is_below <- median <= p
    successes <- successes + is_below * middle
    size <- if (is_below) size - middle else middle - 1
    p <- if (is_below) (p - median) / (1 - median) else p / median
  }
  rare <- min(p, 1 - p)
  k <- .by_inversion(exp(size * log1p(-rare)), function(k) (size - k) / (k + 1) * rare / (1 - rare))
  successes + (if (p > 0.5) size - k else k)
}

# Likewise the time of an arrival is a gamma variate.
.poisson_variate <- function(time) {
  time <- .not_negative(time)
  count <- 0
  while (time > 30) {
    arrivals <- floor(0.875 * time)
    needed <- .gamma_variate(arrivals)
    seen <- if (needed < time) arrivals else .binomial_variate(arrivals - 1, time / needed)
    count <- count + seen
    time <- max(time - needed, 0)
  }
  as.integer(count + .by_inversion(exp(-time), function(k) time / (k + 1)))
}

# By Bartlett's decomposition.
rWishart <- function(n, df, Sigma) {
  .assume(is.double(Sigma) && is.matrix(Sigma), "`Sigma` is not a matrix of doubles")
  root <- chol(.reshape(Sigma, nrow(Sigma), ncol(Sigma)))
  p <- nrow(root)
  .assume(is.numeric(df) && df >= p && df < Inf && n >= 1, "`df` or `n` is too small")
  draws <- .reshape(double(p * p * .size(n)), p, p, .size(n))
  for (k in seq_len(.size(n))) {
    upper <- .reshape(double(p * p), p, p)
    for (j in seq_len(p)) {
      upper[[j, j]] <- sqrt(rchisq(1L, .scalar(df) - (j - 1L)))
      for (i in seq_len(j - 1L)) upper[[i, j]] <- rnorm(1L)
    }
    draws[, , k] <- crossprod(upper %*% root)
  }
  draws
}
