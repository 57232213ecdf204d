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

# The rest is about the front end and the passes, so the host interprets.
expect_same_draws <- function(f, ...) {
  withr::local_options(gpucompile.interpret = TRUE, gpucompile.small_blocks = TRUE)
  expect_same_as_r(f, ...)
}

test_that("an argument draws once, when it is first used, or never", {
  add_up <- function(k, x, more = x + runif(1)) {
    s <- 0
    for (j in seq_len(k)) s <- s + runif(1) * (if (j > 1) more else x)
    s
  }
  decay <- function(k, x) {
    for (j in seq_len(k)) if (runif(1) < 0.5) x <- x / 2
    k
  }
  twice <- function(k, x) (if (k > 1) x else runif(1)) + x
  pass_on <- function(k, ...) add_up(k, ...)
  f <- function(n) {
    sapply(seq_len(n) %% 4L, function(k) {
      pass_on(k, rnorm(1)) + decay(k, rexp(2)) + twice(k, rnorm(1)) + cor(rnorm(3), runif(3))
    })
  }
  expect_same_draws(f, list(40L))
})

test_that("an arm of ifelse() draws only if an element chooses it", {
  f <- function(n) replicate(n, sum(ifelse(runif(2) < 0.5, rpois(2, 3), rnorm(2))))
  expect_same_draws(f, list(40L))
})

test_that("chains, filters and branching processes draw from their own state", {
  gibbs <- function(y, n) {
    mu <- numeric(n + 1)
    for (i in seq_len(n)) {
      precision <- rgamma(1, length(y) / 2, sum((y - mu[i])^2) / 2)
      mu[i + 1] <- rnorm(1, mean(y), 1 / sqrt(precision))
    }
    mu
  }
  expect_same_draws(gibbs, list(sqrt(1:20), 30L))
  filter <- function(y, size) {
    x <- rnorm(size)
    for (seen in y) x <- sample(rnorm(size, x), size, TRUE, dnorm(seen, x, 3))
    x
  }
  expect_same_draws(filter, list(sqrt(1:5), 30L))
  offspring <- function(n) {
    replicate(n, Reduce(function(z, generation) sum(rpois(z, 1.3)), 1:6, 1L))
  }
  expect_same_draws(offspring, list(30L))
})

test_that("a degenerate parameter takes nothing from the stream", {
  f <- function(spread) {
    sapply(spread, function(s) rnorm(1, 2, s) + runif(1, 1, 1 + s) + rexp(1, 1 / s) + rt(1, 1 / s))
  }
  expect_same_draws(f, list(c(1, 2, 3)), list(c(1, 0, 3)))
})

test_that("sample() follows R where that changes its method", {
  weighted <- function(w) replicate(3, c(sample(length(w), 9, TRUE, w), sample(w, 1, prob = w)))
  sparse <- function(n, size) replicate(2, sample(n, size))
  sizes <- function(ns) sapply(ns, function(n) sample.int(n, 20, replace = TRUE))
  varying <- function(n) replicate(n, sum(sample(which(runif(3) < 0.5))))
  withr::local_seed(1) # which also puts the kind back
  for (kind in c("Rejection", "Rounding")) {
    suppressWarnings(RNGkind(sample.kind = kind))
    expect_same_draws(weighted, list(1:200 + 99), list(1:201 + 99), list(rep(0.1, 333)))
    expect_same_draws(sizes, list(c(1, 2, 3, 2^15 + 0:1, 2^16 + 0:1, 2^30 + 0:1, 2^31 - 2)))
    expect_same_draws(sparse, list(50, 5), list(1e7 + 1, 9000))
  }
  expect_same_draws(varying, list(40L))
})

test_that("multinomial counts are R's, where a conditional share is just a half", {
  f <- function(p) replicate(9, rmultinom(1, 90, p)[, 1])
  expect_same_draws(f, list(c(1, 1, 1)), list(c(1e-9, 0.1, 0.1, 0)))
})

test_that("a loop may set the seed, and a trap takes that back too", {
  f <- function(n, least) {
    sapply(seq_len(n), function(i) {
      before <- runif(1)
      set.seed(i)
      before + sqrt(rnorm(1) - least)
    })
  }
  expect_same_draws(f, list(30L, -9))
  expect_same_draws(f, list(30L, 0), on_device = FALSE)
})

test_that("a value whose length hangs on a rejection loop is still gathered", {
  in_disc <- function() {
    repeat {
      point <- runif(2)
      if (sum(point^2) < 0.5) break
    }
    point
  }
  expect_same_draws(function(n) replicate(n, rowSums(replicate(2, in_disc()))), list(20L))
})

test_that("a loop goes on across blocks, and may end anywhere in one", {
  f <- function(n, last) {
    s <- 0
    for (i in seq_len(n)) {
      s <- s + sum(rnorm(i %% 4L))
      if (i == last) break
    }
    c(s, i)
  }
  do.call(expect_same_draws, c(f, Map(list, 40L, 1:41)))
})

test_that("the names of a vector that the last block leaves behind are R's", {
  f <- function(x, n) {
    s <- 0
    for (i in seq_len(n)) s <- s + sd(pair <- x[sample(3, 2)])
    list(s, pair)
  }
  expect_same_draws(f, list(c(a = 1, b = 2, c = 4), 40L))
})

# The IR that the passes leave, with the default `offload`.
scheduled <- function(f, ...) {
  withr::local_options(gpucompile.interpret = TRUE)
  stages <- stages_during(gpuCompile(f, strict = TRUE)(...))
  stages[[max(which(names(stages) == "extract-kernels"))]]
}
is_taped <- function(ir) any(grepl("= loop .*\\[.*blocks", ir))

test_that("only a nest with much parallel work around its draws is taped", {
  skip_without_device()
  x <- sqrt(1:50)
  bootstrap <- scheduled(function(x) replicate(500, sd(sample(x, replace = TRUE))), x)
  expect_true(is_taped(bootstrap))
  expect_match(bootstrap, "= loop .*grid.*written", all = FALSE)

  walk <- function(x) {
    for (i in 2:5000) x[i] <- sin(x[i - 1]) + rnorm(1)
    x
  }
  expect_false(is_taped(scheduled(walk, numeric(5000))))
  gibbs <- function(x) {
    for (i in 1:500) x <- sin(x + rnorm(50) * rgamma(1, mean(x^2) + 1))
    x
  }
  ir <- scheduled(gibbs, x)
  expect_false(is_taped(ir))
  expect_true(all(c("draw_into.normal", "draw.gamma") %in% ops_in_loops(ir)))
})

test_that("an iteration that would not fit in a block leaves the taping to the loops in it", {
  skip_without_device()
  f <- function(n) sapply(1:2, function(i) mean(replicate(n, sd(rnorm(9)))))
  loops_over_blocks <- function(n) grep("= loop .*\\[.*blocks", scheduled(f, n), value = TRUE)
  expect_match(loops_over_blocks(100), "^%")
  expect_match(loops_over_blocks(5000), "^ +%")
})
