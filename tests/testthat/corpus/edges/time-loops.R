# Serial loops with short loops inside, which PoCL 7 miscompiles unless the emitter prevents it.
# tools/drivers always runs these. No step forgets its past, so one that runs twice shows.

case("a_vector_grows_by_its_sum", device = TRUE,
  f = function(x, n) {
    for (s in 1:n) x <- x + sum(x) * 1e-8
    x
  },
  args = function() list(x = as.double(1:20), n = 30000L))

case("a_vector_of_known_length_grows_by_its_sum", device = TRUE,
  f = function(n) {
    x <- as.double(1:20)
    for (s in 1:n) x <- x + sum(x) * 1e-8
    x
  },
  args = function() list(n = 30000L))

case("shares_follow_their_fitness", device = TRUE,
  f = function(p, w, n) {
    for (s in 1:n) p <- p + 1e-4 * p * (w - sum(p * w))
    p
  },
  args = function() list(p = prop.table(runif(20)), w = runif(20), n = 10000L))

case("a_time_loop_ends_by_its_condition", device = TRUE,
  f = function(x, limit) {
    steps <- 0L
    while (max(x) < limit) {
      x <- x + mean(x) * 1e-3
      steps <- steps + 1L
    }
    list(x, steps)
  },
  args = function() list(x = runif(19), limit = 100))

case("a_time_loop_changes_a_ring_in_place", device = TRUE,
  f = function(x, n) {
    trace <- numeric(n)
    for (s in seq_len(n)) {
      for (i in seq_along(x)) x[i] <- x[i] + 1e-4 * x[i %% length(x) + 1]
      trace[s] <- sum(x)
    }
    trace
  },
  args = function() list(x = runif(11), n = 5000L))

case("each_of_a_few_runs_has_its_own_time_loop", device = TRUE,
  f = function(rates, start, n) {
    totals <- numeric(length(rates))
    for (r in seq_along(rates)) {
      x <- start
      for (s in 1:n) x <- x + rates[r] * sum(x)
      totals[r] <- sum(x)
    }
    totals
  },
  args = function() list(rates = c(1, 2, 3) * 1e-6, start = runif(20), n = 5000L))

case("a_recurrence_has_more_rounds_than_sixteen_bits_count", device = TRUE, exact = TRUE,
  f = function(seeds, n) {
    for (i in seq_along(seeds)) for (k in 1:n) seeds[i] <- (seeds[i] * 75 + k) %% 65537
    seeds
  },
  args = function() list(seeds = c(1, 2, 3), n = 70000L))
