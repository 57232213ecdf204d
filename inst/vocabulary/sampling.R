# sample(). The `.stream_` functions are for `rng = "R"`, and take what R would from its stream.

sample <- function(x, size, replace = FALSE, prob = NULL) {
  is_count <- is.numeric(x) && (.is_scalar(x) || !.expect(length(x) != 1L)) &&
    .expect(is.finite(x[[1L]]) && x[[1L]] >= 1)
  n <- if (is_count) x[[1L]] else length(x)
  at <- sample.int(n, if (missing(size)) n else size, replace, prob)
  if (is_count) at else x[at]
}

sample.int <- function(n, size = n, replace = FALSE, prob = NULL) {
  population <- .population(n, size, replace)
  is_one <- .is_constant(size) && size == 1L
  if (is.null(prob)) {
    draw <- function() .one_of(population)
    if (is_one || replace) .draws(.scalar(size), draw) else .shuffled(population, size)
  } else {
    weights <- .weights(prob, population)
    if (is_one || replace) .weighted_draws(weights, size) else .weighted_without(weights, size)
  }
}

.population <- function(n, size, replace) {
  .assume(n == floor(n), "the size of a population is a fraction")
  .assume(replace && n > 0 || size <= n, "a sample is larger than its population")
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
  .draws(.scalar(size), function() .weighted_one(totals))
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
  population <- .population(n, size, replace)
  is_one <- .is_constant(size) && size == 1L
  if (is.null(prob)) {
    if (is_one || replace) {
      .draws(.scalar(size), function() .stream_one_of(population))
    } else if (.expect(population <= 1e7 | size > population / 2)) {
      .stream_without(population, .size(size))
    } else {
      .stream_distinct(population, .size(size))
    }
  } else {
    shares <- .shares(.weights(prob, population))
    if (!is_one && !replace) {
      .stream_exhausting(.ranked(shares), size)
    } else if (.expect(!replace || sum(population * shares > 0.1) <= 200L)) {
      .stream_weighted(.ranked(shares), .scalar(size))
    } else {
      .stream_aliased(.alias_table(shares), .scalar(size))
    }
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

# For a few out of very many: a repeat is drawn again. `seen` is a hash table with linear probing.
.stream_distinct <- function(n, size) {
  seen <- integer(2L * size + 1L)
  chosen <- .blank(size)
  count <- 0L
  while (count < size) {
    drawn <- .stream_one_of(n)
    at <- drawn %% length(seen) + 1L
    while (seen[[at]] != 0L && seen[[at]] != drawn) at <- at %% length(seen) + 1L
    if (seen[[at]] == 0L) {
      count <- count + 1L
      chosen[[count]] <- seen[[at]] <- drawn
    }
  }
  chosen
}

# The total is rounded at each step, unlike that of sum().
.shares <- function(weights) {
  total <- 0
  for (weight in weights) total <- total + weight
  weights / .positive(total)
}

# The shares from the largest down, with their positions. Ties fall as a heapsort leaves them.
.ranked <- function(shares) {
  at <- seq_along(shares)
  n <- length(at)
  depth <- .depth_of(n)
  # The first half of the steps build the heap, and each of the rest takes its least out.
  for (step in seq_len(n %/% 2L + n - 1L)) {
    hole <- max(n %/% 2L + 1L - step, 1L)
    last <- min(n %/% 2L + n - step, n)
    from <- if (last < n) last + 1L else hole
    share <- shares[[from]]
    position <- at[[from]]
    if (last < n) {
      shares[[from]] <- shares[[1L]]
      at[[from]] <- at[[1L]]
    }
    for (level in seq_len(depth)) {
      child <- 2L * hole
      if (child > last) break
      if (child < last) child <- child + (shares[[child + 1L]] < shares[[child]])
      if (share <= shares[[child]]) break
      shares[[hole]] <- shares[[child]]
      at[[hole]] <- at[[child]]
      hole <- child
    }
    shares[[hole]] <- share
    at[[hole]] <- position
  }
  list(shares = shares, at = at)
}

# How often `n` can be halved.
.depth_of <- function(n) as.integer(log2(n + 0.5))

# The first of `n` at which the shares add up to the target, or else the last.
.reaching <- function(shares, n, target) {
  force(target)
  k <- 1L
  reached <- shares[[1L]]
  for (step in seq_len(n - 1L)) {
    if (reached >= target) break
    k <- step + 1L
    reached <- reached + shares[[k]]
  }
  k
}

# The same by bisection, for many targets.
.stream_weighted <- function(ranked, size) {
  n <- length(ranked$at)
  totals <- ranked$shares
  for (k in seq_len(n - 1L)) totals[[k + 1L]] <- totals[[k]] + totals[[k + 1L]]
  depth <- .depth_of(n) + 1L
  .draws(size, function() {
    target <- .draw("uniform")
    low <- 1L
    high <- n
    for (level in seq_len(depth)) {
      middle <- low + (high - low) %/% 2L
      if (middle < high && totals[[middle]] < target) low <- middle + 1L else high <- middle
    }
    ranked$at[[low]]
  })
}

# Walker (1977), set up as in Ripley (1987). Each position has a slot of width 1, and fills what its
# own share leaves of that from one `alias`. `queue` has the poor at its front and the rich behind.
.alias_table <- function(shares) {
  n <- length(shares)
  widths <- shares * n
  queue <- alias <- seq_len(n)
  poor <- 0L
  rich <- n + 1L
  for (i in seq_len(n)) {
    if (widths[[i]] < 1) poor <- poor + 1L else rich <- rich - 1L
    queue[[if (widths[[i]] < 1) poor else rich]] <- i
  }
  for (k in seq_len(if (poor > 0L) n - 1L else 0L)) {
    if (rich > n) break
    donor <- queue[[rich]]
    alias[[queue[[k]]]] <- donor
    widths[[donor]] <- widths[[donor]] + (widths[[queue[[k]]]] - 1)
    if (widths[[donor]] < 1) rich <- rich + 1L
  }
  list(ends = widths + .offsets(n), alias = alias)
}

# With `sample.kind = "Rounding"`, one uniform gives both the slot and the place within it.
.stream_aliased <- function(table, size) {
  n <- length(table$ends)
  rejects <- .expect(.draw("rejects") == 1)
  .draws(size, function() {
    point <- if (rejects) .draw("index", n) else .draw("uniform") * n
    slot <- as.integer(point) + 1L
    end <- table$ends[[slot]]
    is_own <- if (rejects) .draw("uniform") < end - point else point < end
    if (is_own) slot else table$alias[[slot]]
  })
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
