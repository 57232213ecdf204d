# A long job that is mostly short loops is compiled again for the sizes behind them.

skip_without_device()

chain <- function(p, moves, steps) {
  for (t in seq_len(steps)) {
    p <- p %*% moves
    p <- p / sum(p)
  }
  p
}
chain_of <- function(states, steps) {
  list(seq_len(states) / 2, matrix(sin(seq_len(states^2)) + 2, states), steps)
}

# How many regions each call compiles, which must give R's answer.
compilations_by <- function(f, ...) {
  g <- compile_for_host(f)
  vapply(list(...), function(args) {
    count <- compilations_during(got <- do.call(g, args))
    expect_equal(got, do.call(f, args), tolerance = 1e-12)
    count
  }, 0)
}

test_that("only a long job with small sizes gets a region of its own, and only once", {
  long <- 5e5
  counts <- compilations_by(
    chain, chain_of(3, 10), chain_of(2, 10), chain_of(3, long), chain_of(3, long + 1),
    chain_of(2, long), chain_of(20, long / 20), chain_of(3, 11)
  )
  expect_identical(counts[-1], c(0, 1, 0, 1, 0, 0))
})

test_that("its short vectors are in registers", {
  g <- compile_for_host(chain)
  stages <- stages_during(do.call(g, chain_of(3, 5e5)))
  expect_false(any(c("loop", "buffer", "move") %in% ops_in_loops(stages[[length(stages)]])))
})

test_that("sizes may be numbers, and fields of a list", {
  withr::local_options(gpucompile.fix_sizes = TRUE)
  f <- function(model, order, x) {
    for (t in (order + 1):length(x)) {
      x[t] <- sum(model$weights * x[t - seq_along(model$weights)]) + max(x[t - 1:order])
    }
    x
  }
  args <- function(lags, order) list(list(weights = 1 / seq_len(lags)), order, cos(1:30))
  counts <- compilations_by(f, args(2, 3), args(2, 3), args(3, 3), args(3, 4))
  expect_identical(counts[-1], c(0, 1, 1))
})

test_that("past a dozen regions, the one for any sizes serves", {
  withr::local_options(gpucompile.fix_sizes = TRUE)
  f <- function(rows, columns, x) {
    for (t in seq_along(x)) {
      for (i in seq_len(rows)) x[t] <- x[t] / 2 + i
      for (j in seq_len(columns)) x[t] <- x[t] / 3 - j
    }
    x
  }
  sizes <- expand.grid(rows = 2:7, columns = 2:7)
  calls <- lapply(seq_len(nrow(sizes)), function(i) c(as.list(sizes[i, ]), list(1:5 / 2)))
  expect_lte(sum(do.call(compilations_by, c(list(f), calls))), 13)
})
