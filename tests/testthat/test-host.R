# The host executor: it gives the kernels' bits, starts at once, and hands its loops over.
skip_without_device()

# On the host alone, handed over partway, and as kernels from the start.
expect_same_bits <- function(f, ..., rng = "R") {
  in_kernels <- gpuCompile(f, offload = "always", rng = rng)
  others <- list(compile_for_host(f, rng = rng), compile_for_handover(f, rng = rng))
  for (args in list(...)) {
    want <- observe_call(in_kernels, args)
    for (g in others) expect_true(identical(observe_call(g, args), want, num.eq = FALSE))
  }
  expect_on_device(in_kernels)
  expect_identical(sum(gpuExplain(others[[1]])$launches), 0)
  # A graphics card takes a sum over only between slices, which are long.
  if (!forces_gpu_shape()) expect_gt(sum(gpuExplain(others[[2]])$launches), 0)
}

# Terms of such different sizes that even a compensated sum shows its order.
cancelling <- function(n) {
  x <- sin(seq_len(n)) * 2^((seq_len(n) * 37) %% 200 - 100)
  c(x, -x[order(cos(seq_len(n)))])
}
lengths_around_blocks <- lapply(c(0, 1, 4, 5, 33, 3000), function(n) list(cancelling(n)))

test_that("sums, products and extremes have the kernels' order", {
  f <- function(x) {
    s <- 0.1
    p <- 1
    for (v in x) {
      if (v > -1) s <- s - v
      p <- p * (1 + sin(v) / 8)
    }
    c(sum(x), s, p, max(x, -1), sum(x[x > 0]), sum(cos(x) > 0))
  }
  in_both_shapes(do.call(expect_same_bits, c(f, lengths_around_blocks)))
})

test_that("so do those within a loop, whether it is parallel, serial or stepped", {
  f <- function(x) {
    spread <- sapply(1:20, function(k) sum((x - k)^2) + sum(x * k))
    for (step in 1:200) x <- x + sum(x) * 1e-6
    c(spread, x)
  }
  expect_same_bits(f, list(cancelling(3)), list(cancelling(40)), list(cancelling(30000)))
})

test_that("lanes add into shared elements in one order", {
  f <- function(x, a, b) {
    totals <- numeric(5)
    for (i in seq_along(x)) {
      totals[a[i]] <- totals[a[i]] + x[i]
      if (b[i] > 1) totals[b[i]] <- totals[b[i]] - exp(sin(x[i]))
      totals[2] <- totals[2] + cos(x[i])
    }
    totals
  }
  i <- seq_len(2002)
  expect_same_bits(f, list(cancelling(1001), i %% 5L + 1L, i %/% 3L %% 4L + 1L))
})

test_that("parallel draws are the same on the host", {
  f <- function(n) sum(replicate(n, max(cumsum(rnorm(20)))))
  expect_same_bits(f, list(100), rng = "parallel")
})

test_that("a serial loop and a `while` go on in their kernels from where the host was", {
  f <- function(x, limit) {
    level <- 0
    for (i in seq_along(x)) x[i] <- level <- cos(level * i) + x[i]
    while (level < limit) level <- level + abs(sin(level)) + 0.01
    c(level, x)
  }
  expect_same_bits(f, list(sin(1:500), 300))
})

test_that("carries that trade places keep their own values", {
  f <- function(n) {
    a <- 1
    b <- 2
    d <- 3
    for (i in seq_len(n)) {
      old <- a
      if (i %% 3L == 0L) {
        a <- b
        b <- old + sin(d)
      } else if (a < d) {
        a <- a + exp(-b)
        d <- old
      }
      if (old > 40) break
    }
    c(a, b, d)
  }
  for (n in c(0, 1, 7, 500)) expect_equal(compile_for_host(f)(n), f(n), tolerance = 1e-12)
})

test_that("a strip does nothing for the iterations that skip an arm", {
  f <- function(x, at) {
    y <- x
    for (i in seq_along(at)) {
      if (at[i] >= 1L && at[i] <= length(x)) y[i] <- log(x[at[i]]) else if (i > 9) y[i] <- -1
    }
    y
  }
  at <- rep(c(3L, -5L, 100000L, 1L), 40)
  g <- compile_for_host(f)
  expect_equal(g(1:160 / 7, at), f(1:160 / 7, at), tolerance = 1e-12)
  expect_on_device(g)
})

test_that("a strip may choose between an arm that ran and one that it skipped", {
  f <- function(x, table) {
    y <- x
    for (i in seq_along(x)) y[i] <- if (x[i] > 100) log(table[i]) + table[i] else x[i] * 2
    y
  }
  g <- compile_for_host(f)
  for (x in list(rep(1, 200), c(rep(200, 64), rep(1, 136)))) {
    expect_equal(g(x, 1:64 / 3), f(x, 1:64 / 3), tolerance = 1e-12)
  }
  expect_on_device(g)
})

wiggle <- function(x) {
  for (i in seq_along(x)) x[i] <- sqrt(abs(x[i])) + exp(x[i]) * cos(x[i])
  x
}

test_that("whether code is compiled depends on the sizes, and not on earlier calls", {
  g <- gpuCompile(wiggle)
  for (i in 1:2000) g(c(1, 2, 3))
  expect_length(gpuSource(g), 0)
  g(sin(1:2000))
  expect_identical(gpuExplain(g)$where, "host")
})

test_that("by default a later call has the kernel, and the bits of the first", {
  g <- gpuCompile(wiggle)
  x <- sin(1:1e6)
  first <- g(x)
  expect_equal(first, wiggle(x))
  expect_identical(call_when_built(g, x), first)
  expect_gt(sum(gpuExplain(g)$launches), 0)
})

test_that("a loop that is short each time asks for no kernel", {
  g <- gpuCompile(wiggle)
  x <- sin(1:200)
  for (i in 1:2000) g(x)
  expect_identical(gpuExplain(g)$reason, "too little work for a kernel")
})

test_that("a time limit stops the host", {
  g <- compile_for_host(function(x) {
    while (x > 0) x <- x + 1
    x
  })
  withr::defer(setTimeLimit())
  expect_error({
    setTimeLimit(elapsed = 0.5)
    g(1)
  }, "time limit")
})

test_that("a long stretch of draws on short vectors is not worth its entry", {
  f <- function(lower, upper, times) {
    seen <- new.env()
    for (i in seq_len(times)) {
      a <- runif(length(lower), lower, upper)
      b <- lower + (upper - lower) * runif(1)
      trial <- a + 0.5 * (b - a)
      for (k in seq_along(trial)) trial[k] <- trial[k] * 0.9 + a[k] * b[k]
      low <- trial < lower
      trial[low] <- 0.5 * (lower[low] + a[low])
      high <- trial > upper
      trial[high] <- 0.5 * (upper[high] + b[high])
      assign("last", list(a, b, trial, low, high), seen)
    }
    seen$last
  }
  g <- gpuCompile(f)
  suppressMessages(g(rep(-1, 50), rep(1, 50), 3000))
  expect_length(gpuSource(g), 0)
  suppressMessages(g(rep(-1, 1000), rep(1, 1000), 3000))
  expect_gt(length(gpuSource(g)), 0)
})

test_that("a matrix product stays out of a loop of math functions that is two loops deep", {
  f <- function(x, b) {
    for (round in 1:3) {
      for (k in seq_along(b)) b[k] <- b[k] - 1e-3 * sum(log1p(exp(x %*% b)))
    }
    b
  }
  count_kernels <- function(f) {
    g <- compile_for_host(f)
    args <- list(matrix(sin(1:400), 100), cos(1:4))
    expect_equal(do.call(g, args), do.call(f, args))
    lengths(gregexpr("independent grid", gpuSource(g, "ir"), fixed = TRUE))
  }
  without_math <- f
  body(without_math) <- do.call(substitute, list(body(f), alist(exp = abs, log1p = abs)))
  expect_identical(count_kernels(f), count_kernels(without_math) + 1L)
})

test_that("a strip divides integers of any size and sign", {
  f <- function(x, y) list(x %/% y, x %% y)
  top <- .Machine$integer.max
  x <- c(0:63, top - 0:63, -32:31)
  g <- compile_for_host(f)
  for (y in list(1L, 7L, top - 1L, -3L, 0L, rev(x) %/% 5L)) expect_identical(g(x, y), f(x, y))
})

test_that("a strip skips no candidate of a filter or a running best", {
  f <- function(x) list(which(x > 1), which.max(x), which.min(x), x[x < -1])
  g <- compile_for_host(f)
  for (at in list(integer(), 1, 64, 65, c(2, 128, 129), 200)) {
    for (value in c(2, -2, NaN)) {
      x <- replace(sin(1:200), at, value)
      expect_identical(g(x), f(x))
    }
  }
})
