# With rng = "R", the comparison includes the seed that a call leaves.

test_that("every generator gives R's own numbers, in R's order", {
  f <- function(n, p) {
    out <- matrix(0, n, 9)
    for (i in seq_len(n)) {
      out[i, 1:3] <- c(runif(1, -1, i), rnorm(1, i, p), rexp(1, p))
      out[i, 4] <- rgamma(1, i, p) + rbeta(1, p, 2) + rchisq(1, i) + rt(1, 3) + rf(1, 2, 3)
      out[i, 5] <- rweibull(1, 2, p) + rlogis(1, p) + rcauchy(1, i)
      out[i, 6:9] <- c(rbinom(1, 10 * i, p), rpois(1, i), rgeom(1, p), rnbinom(1, 2, p))
    }
    list(out, rpois(3, 1:3), rnbinom(2, 2, mu = 3))
  }
  expect_same_as_r(f, list(37L, 0.3), list(1L, 0.9), tolerance = 0)
})

test_that("the work around counted draws is parallel", {
  f <- function(x, times) {
    replicate(times, mean(sample(x, replace = TRUE)) - sum(sample(x, 3)) + max(cumsum(rnorm(5))))
  }
  in_both_shapes({
    g <- expect_same_as_r(f, list(sqrt(1:20), 101L), list(c(1, 5, 9), 2L))
    expect_true(all(gpuExplain(g)$where %in% c("parallel", "serial")))
    expect_identical(gpuExplain(g)$where[[1]], "parallel")
  })
})

test_that("weighted samples are R's, ties included", {
  f <- function(w, times) {
    replicate(times, c(
      sample(length(w), 1, prob = w), sample(w, 3, TRUE, w), sample(seq_along(w), 2, prob = w)
    ))
  }
  weights <- list(c(1, 1), c(0.8, 0.1, 0.1), rep(1, 7), c(0, 2, 1, 2, 0, 1, 2, 3), 1:150 %% 11 + 0)
  do.call(expect_same_as_r, c(f, lapply(weights, list, 50L), tolerance = 0))
})

test_that("the data and earlier draws may decide what is drawn", {
  f <- function(x) {
    claims <- numeric(length(x))
    for (i in seq_along(x)) {
      if (x[i] > 0) claims[i] <- sum(rlnorm(rpois(1, x[i])))
      while (runif(1) < 0.4) claims[i] <- claims[i] + rnorm(1)
      for (j in seq_len(i)) if (runif(1) < 0.3) break
    }
    claims
  }
  expect_same_as_r(f, list(sin(1:50) * 3))
})

test_that("a trap leaves the stream as it was", {
  f <- function(n, sd, lambda) {
    s <- 0
    for (i in seq_len(n)) s <- s + log(rnorm(1, 2, sd)) + rpois(1, lambda)
    s
  }
  expect_same_as_r(f, list(50L, 0, 1), list(50L, 9, 1), list(50L, 0.1, -1), on_device = FALSE)
  warns <- function(n) log(runif(n) - 0.5) + rnorm(n)
  expect_same_as_r(warns, list(20L), list(30L), on_device = FALSE)
})

test_that("an error ends a loop that would otherwise draw for ever", {
  f <- function(x) {
    k <- s <- 0
    repeat {
      k <- k + 1
      if (x[k] > 0) s <- s + runif(1)
      if (s > 3) break
    }
    k
  }
  expect_same_as_r(f, list(rep(1, 50)), list(c(1, 0, 1)), on_device = FALSE)
})

test_that("arguments that draw are evaluated when R would", {
  shift <- function(n, by) {
    x <- numeric(n)
    for (i in seq_len(n)) x[i] <- runif(1) + by
    x
  }
  expect_same_as_r(function(n) shift(n, rnorm(1)), list(5L), on_device = FALSE)
  expect_same_as_r(function(n) cor(rnorm(n), runif(n)), list(9L), on_device = FALSE)
  expect_same_as_r(function(n) cbind(rnorm(n), ifelse(runif(n) < 0.5, rexp(n), rnorm(n))), list(9L))

  g <- gpuCompile(shift, offload = "always")
  expect_identical(withr::with_seed(1, g(5, rnorm(1))), withr::with_seed(1, shift(5, rnorm(1))))
  g <- gpuCompile(shift, offload = "always")
  expect_identical(withr::with_seed(1, g(5, -1)), withr::with_seed(1, shift(5, -1)))
  expect_on_device(g)
})

test_that("other kinds of generator are followed, or left to R", {
  skip_without_device()
  withr::local_seed(1) # which also puts the kinds back
  f <- function(n) sapply(seq_len(n), function(i) log(rnorm(1) + sample(9, 1)))
  g <- gpuCompile(f, offload = "always")
  outcome <- function(h, ...) {
    suppressMessages(suppressWarnings(withr::with_seed(1, c(h(7L), h(41L), rnorm(1)), ...)))
  }
  for (kind in c("Ahrens-Dieter", "Box-Muller")) {
    kinds <- list(
      .rng_kind = "L'Ecuyer-CMRG", .rng_normal_kind = kind, .rng_sample_kind = "Rounding"
    )
    expect_equal(do.call(outcome, c(g, kinds)), do.call(outcome, c(f, kinds)))
  }
})

test_that("R code that a run calls cannot reset the generator", {
  compute <- compute_in_r
  calls <- 0
  withr::defer(utils::assignInNamespace("compute_in_r", compute, "gpucompile"))
  utils::assignInNamespace("compute_in_r", ns = "gpucompile", function(...) {
    calls <<- calls + 1
    withr::with_preserve_seed(runif(1)) # as loading the package parallel does
    compute(...)
  })
  withr::local_options(gpucompile.interpret = TRUE)
  expect_same_as_r(function(a) solve(a, rnorm(nrow(a))) + runif(1), list(diag(2, 200)))
  expect_gt(calls, 0)
})
