# A time loop with little in each step is one launch, in which the threads share its parallel loops.

skip_without_device()
skip_if(forces_gpu_shape())

# With small blocks, threads share even the shortest loop.
expect_shared <- function(f, ..., on_device = TRUE) {
  withr::local_options(gpucompile.small_blocks = TRUE)
  g <- expect_same_as_r(f, ..., on_device = on_device)
  expect_lt(sum(gpuExplain(g)$launches), 50)
  expect_true("parallel" %in% gpuExplain(g)$where[-1])
}

test_that("only a grid in a loop is shared, and only if it has no carries", {
  grid <- function(...) c("%20 = loop %6, true (independent grid) {", "%21 = index %20", ..., "}")
  is_shared <- function(...) {
    ir <- run_stages(after_inputs("%7 y = buffer : reals", ...), "shape-loops", lanes = 8)
    any(grepl("shared)", ir, fixed = TRUE))
  }
  map <- grid("%22 = write %7, %21, %4 after true")
  total <- grid("%22 = carry.sum 0.0, %23", "%23 = add %22, %4")
  expect_true(is_shared(over_x(map, schedule = "dependent either")))
  expect_false(is_shared(map))
  expect_false(is_shared(over_x(total, schedule = "dependent either")))
})

test_that("each step sees all that the one before wrote", {
  f <- function(x, steps, is_damped) {
    n <- length(x)
    for (t in seq_len(steps)) {
      y <- x
      for (i in seq_len(n)) y[i] <- x[n + 1 - i] / 2 + sin(t) + if (is_damped) x[i] / 3 else i
      top <- max(y)
      for (i in seq_len(n - t %% 3)) x[i] <- y[i] / (1 + abs(top)) + y[n + 1 - i] / 4
    }
    x
  }
  expect_shared(f, list(sin(1:70), 3000L, TRUE), list(sin(1:3), 3000L, FALSE))
})

test_that("helpers have vectors of their own, and get the leader's", {
  f <- function(m, steps) {
    for (t in seq_len(steps)) {
      weights <- cumsum(m[, 1 + t %% ncol(m)]^2 + 1)
      for (j in seq_len(ncol(m))) m[, j] <- rev(sort(m[, j] * t %% 7 + j)) / weights
    }
    m
  }
  expect_shared(f, list(matrix(sin(1:120), 6), 2000L))
})

test_that("a check that fails in a shared loop is R's error", {
  f <- function(x, at, steps) {
    for (t in seq_len(steps)) {
      y <- x
      for (i in seq_along(x)) y[i] <- x[[at[i] + t %/% 2500L]] / 2 + 1
      x <- y
    }
    x
  }
  calls <- lapply(c(2000L, 3000L), function(steps) list(sin(1:40), 40:1, steps))
  do.call(expect_shared, c(f, calls[c(2, 1)], on_device = FALSE))
})

test_that("the bits are the same on the host, and on any number of threads", {
  f <- function(a) {
    n <- nrow(a)
    for (k in 2:n) {
      for (j in k:n) a[k, j] <- a[k, j] - sum(a[1:(k - 1), k - 1] * a[1:(k - 1), j]) / n
    }
    a
  }
  a <- matrix(sin((1:400^2)^2), 400)
  g <- gpuCompile(f, offload = "always")
  together <- g(a)
  expect_lt(sum(gpuExplain(g)$launches), 10)
  expect_equal(together, f(a), tolerance = 1e-12)
  expect_identical(withr::with_options(list(gpucompile.threads = 1), g(a)), together)
  expect_identical(compile_for_host(f)(a), together)
  expect_identical(compile_for_handover(f)(a), together)
})
