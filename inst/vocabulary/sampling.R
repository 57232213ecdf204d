# sample(). The `.stream_` functions are for `rng = "R"`, and take what R would from its stream.

sample <- function(x, size, replace = FALSE, prob = NULL) {
  if (.is_scalar(x)) {
    .assume(is.numeric(x) && x >= 1, "`sample()` is given one value that is not a count")
    return(sample.int(x, if (missing(size)) x else size, replace, prob))
  }
  .assume(length(x) != 1L, "`sample()` is given one value")
  x[sample.int(length(x), if (missing(size)) length(x) else size, replace, prob)]
}

sample.int <- function(n, size = n, replace = FALSE, prob = NULL) {
  population <- .population(n)
  is_one <- .is_constant(size) && size == 1L
  .assume(replace || size <= population, "a sample is larger than its population")
  if (is.null(prob)) {
    draw <- function() .one_of(population)
    if (is_one || replace) .draws(size, draw) else .shuffled(population, size)
  } else {
    weights <- .weights(prob, population)
    if (is_one || replace) .weighted_draws(weights, size) else .weighted_without(weights, size)
  }
}

.population <- function(n) {
  .assume(n >= 1 && n == floor(n), "there is nothing to sample, or a fraction")
  .size(n)
}

.weights <- function(prob, n) {
  .assume(length(prob) == n && all(prob >= 0 & prob < Inf), "a weight is invalid")
  as.double(prob)
}

.one_of <- function(n) as.integer(.uniform() * n) + 1L

.shuffled <- function(n, size) {
  pool <- seq_len(n)
  for (i in seq_len(size)) {
    j <- i - 1L + .one_of(n - i + 1L)
    chosen <- pool[[j]]
    pool[[j]] <- pool[[i]]
    pool[[i]] <- chosen
  }
  pool[seq_len(size)]
}

.weighted_draws <- function(weights, size) {
  totals <- cumsum(weights)
  .draws(size, function() .weighted_one(totals))
}

# By bisection: the first position whose running total reaches a uniform share of the whole.
.weighted_one <- function(totals) {
  low <- 1L
  high <- length(totals)
  target <- .uniform() * .positive(totals[[high]])
  while (low < high) {
    middle <- low + (high - low) %/% 2L
    if (totals[[middle]] < target) low <- middle + 1L else high <- middle
  }
  low
}

.weighted_without <- function(weights, size) {
  chosen <- integer(size)
  for (i in seq_along(chosen)) {
    chosen[[i]] <- .weighted_one(cumsum(weights))
    weights[[chosen[[i]]]] <- 0
  }
  chosen
}

# From R's stream

.stream_sample.int <- function(n, size = n, replace = FALSE, prob = NULL) {
  population <- .population(n)
  is_one <- .is_constant(size) && size == 1L
  .assume(replace || size <= population, "a sample is larger than its population")
  if (is.null(prob)) {
    .assume(replace || population <= 1e7, "R samples from so many in another way")
    draw <- function() .stream_one_of(population)
    if (is_one || replace) .draws(size, draw) else .stream_without(population, .size(size))
  } else {
    ranked <- .by_weight(.weights(prob, population))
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
