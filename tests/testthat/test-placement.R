# Where each loop of `f` ran, outermost first, and why.
loops_of <- function(f, ...) {
  report <- gpuExplain(expect_same_as_r(f, list(...)))
  report[grepl("^(for|while|repeat)", report$code), ]
}

x <- sin(1:1003)

test_that("independent iterations and reductions are parallel", {
  in_both_shapes({
    loops <- loops_of(function(x) {
      y <- numeric(length(x))
      total <- 0
      for (i in seq_along(x)) {
        square <- x[i]^2
        y[i] <- square + 1
        if (x[i] > 0) total <- total + square
      }
      list(y, total, square, i)
    }, x)
    expect_identical(loops$where, "parallel")
  })
})

test_that("a recurrence is serial, and the reason names its variable", {
  through_memory <- loops_of(function(x) {
    for (i in 2:length(x)) x[i] <- x[i] + 0.5 * x[i - 1]
    x
  }, x)
  expect_identical(through_memory$where, "serial")
  expect_match(through_memory$reason, "iteration i reads x[i - 1], which", fixed = TRUE)
  through_scalar <- loops_of(function(x) {
    level <- 0
    for (v in x) level <- 0.9 * level + v
    level
  }, x)
  expect_identical(through_scalar$where, "serial")
  expect_match(through_scalar$reason, "`level` depends on")
})

test_that("writes through subscripts that may repeat keep their order", {
  loops <- loops_of(function(x, to) {
    y <- numeric(3)
    for (i in seq_along(x)) y[to[i]] <- x[i]
    y
  }, x, rep_len(1:3, length(x)))
  expect_identical(loops$where, "serial")
})

test_that("a while loop is serial within the parallel loop around it", {
  in_both_shapes({
    loops <- loops_of(function(x) {
      for (i in seq_along(x)) {
        v <- abs(x[i])
        while (v < 9) v <- 2 * v + 0.01
        x[i] <- v
      }
      x
    }, x)
    expect_identical(loops$where, c("parallel", "serial"))
  })
})

test_that("the host steps a recurrence that has much parallel work inside", {
  loops <- loops_of(function(x) {
    for (step in 1:3) {
      top <- max(x)
      for (i in seq_along(x)) x[i] <- exp(x[i] - top)
    }
    x
  }, sin(1:1e6))
  expect_identical(loops$where, c("host", "parallel"))
})

test_that("a loop that stays in R still has its inner work compiled", {
  g <- expect_same_as_r(function(x) {
    for (step in 1:2) {
      Sys.sleep(0)
      for (i in seq_along(x)) x[i] <- x[i] * step
    }
    x
  }, list(x), on_device = FALSE)
  report <- gpuExplain(g)
  expect_identical(report$where, c("R", "parallel"))
  expect_match(report$reason[1], "`Sys.sleep()`", fixed = TRUE)
})

test_that("statements of vector arithmetic fuse into one kernel", {
  g <- expect_same_as_r(function(x) {
    centred <- x - 0.5
    weights <- exp(-centred^2)
    sum(weights * centred)
  }, list(x))
  expect_identical(gpuExplain(g)$where, rep("parallel", 3))
  expect_identical(sum(gpuExplain(g)$launches), 1)
})

test_that("`offload = \"auto\"` leaves small work in R, and builds nothing for it", {
  skip_without_device()
  f <- function(x) {
    for (i in seq_along(x)) x[i] <- sqrt(abs(x[i])) + exp(x[i]) * cos(x[i])
    x
  }
  g <- gpuCompile(f)
  expect_silent(small <- g(x[1:5]))
  expect_identical(small, f(x[1:5]))
  expect_identical(gpuExplain(g)$where, "R")
  expect_match(gpuExplain(g)$reason, "too little work")
  expect_length(gpuSource(g), 0)
  large <- rep(x, 1000)
  expect_equal(call_when_built(g, large), f(large))
  expect_identical(gpuExplain(g)$where, "parallel")
})

test_that("short fills and copies take no launch", {
  skip_if(gpuDevices()$type[[1]] != "cpu")
  f <- function(x, counts, start) {
    y <- rep(start, length(x) + 2)
    counts[[2]] <- 7L
    for (i in seq_along(x)) for (k in seq_len(2000)) y[i] <- cos(y[i] + x[i])
    list(y, counts)
  }
  g <- gpuCompile(f)
  args <- list(sin(1:2000), c(4L, 5L, NA), 0.5)
  do.call(call_when_built, c(g, args))
  traffic <- traffic_of(seen <- observe_call(g, args))
  expect_length(differences(observe_call(f, args), seen, 1e-9), 0)
  expect_identical(traffic$launches, 1)
})
