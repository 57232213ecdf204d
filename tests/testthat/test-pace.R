# With `offload = "auto"`, guards that do not pay make way for plain code. Nothing here is timed:
# the tests count arrivals at guards, with wide margins.
skip_without_device()

arrivals_during <- function(code) {
  before <- .Call(C_arrivals)
  suppressMessages(code)
  .Call(C_arrivals) - before
}

wiggle <- function(x) {
  for (i in seq_along(x)) x[i] <- sqrt(abs(x[i])) + exp(x[i]) * cos(x[i])
  x
}

test_that("tiny calls soon skip their guards, and a large one is still compiled", {
  g <- gpuCompile(wiggle)
  tiny <- c(1, 2, 3)
  large <- sin(1:1e6)
  expect_lt(arrivals_during(for (i in 1:20000) y <- g(tiny)), 5000)
  expect_identical(y, wiggle(tiny))
  expect_length(gpuSource(g), 0)
  for (i in 1:1000) g(if (i) tiny)
  g(large)
  expect_true(gpuExplain(g)$where != "R")
})

test_that("a loop that stays in R skips its guards until its work grows", {
  f <- function(sizes) {
    seen <- new.env()
    for (n in sizes) {
      total <- 0
      for (i in seq_len(n)) total <- total + sqrt(i) * cos(i)
      seen$total <- total
    }
    seen$total
  }
  g <- gpuCompile(f)
  sizes <- c(rep(2, 50000), rep(2e4, 60))
  expect_lt(arrivals_during(total <- g(sizes)), length(sizes))
  expect_equal(total, f(2e4))
  expect_length(gpuSource(g), 1)
})

test_that("a tiny loop drops its guards for good, until it is next started", {
  f <- function(x, times) {
    seen <- new.env()
    for (i in seq_len(times)) {
      y <- sqrt(abs(x)) + exp(x) * cos(x)
      seen$last <- y
    }
    seen$last
  }
  g <- gpuCompile(f)
  expect_lt(arrivals_during(y <- g(0.5, 2e5)), 2e4)
  expect_identical(y, f(0.5, 1))
  suppressMessages(g(sin(1:1e6), 50))
  expect_length(gpuSource(g), 1)
})

pick <- function(v, limit) {
  if (v * v + 1 > limit) return(sys.call())
  nchar(limit)
}

jumping <- function(x) {
  kept <- list()
  for (v in x) {
    if (v %% 3 == 0) next
    if (v > 2000) break
    kept[[length(kept) + 1]] <- pick(v, 1e6)
  }
  if (length(kept) > 1) invisible(kept) else replicate(300, pick(x, 2))
}

test_that("the plain copies keep R's returns, jumps, visibility and calls", {
  g <- gpuCompile(jumping)
  for (args in list(list(1:3000), list(1L))) {
    want <- observe_call(jumping, args)
    for (i in 1:12) expect_identical(observe_call(g, args), want)
  }
})
