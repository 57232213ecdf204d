# Time loops whose elements never meet run as one parallel kernel, and give R's bits.

skip_without_device()

# The launches of a call on 700 elements, which is more than two blocks.
launches_for <- function(f, steps) {
  x <- sin(1:700)^2
  g <- expect_same_as_r(f, list(x, steps), list(x[1], 1L), list(x, 0L), tolerance = 0)
  launched <- function() sum(gpuExplain(g)$launches)
  before <- launched()
  g(rep(x, 100), steps)
  launched() - before
}

test_that("the steps of a vectorised simulation take no launch each", {
  f <- function(x, steps) {
    velocity <- total <- numeric(length(x))
    snapshots <- matrix(0, length(x), 3)
    rate <- 1
    for (t in seq_len(steps)) {
      rate <- rate * 0.9
      previous <- x
      x <- pmin(x + velocity * rate, 2)
      velocity <- velocity - previous / t
      if (t %% 20 == 0) snapshots[, t / 20] <- x
      for (i in seq_along(x)) total[i] <- total[i] / 2 + x[i]
    }
    list(x, velocity, total, snapshots, rate)
  }
  in_both_shapes(expect_lt(launches_for(f, 60L), 12))
})

test_that("elements that do meet wait for each other", {
  neighbours <- function(x, steps) {
    for (t in seq_len(steps)) x <- (x + rev(x) * t) / (t + 2)
    x
  }
  first <- function(x, steps) {
    for (t in seq_len(steps)) x <- x / 2 + x[1] / 3
    x
  }
  expect_gte(launches_for(neighbours, 60L), 60)
  expect_gte(launches_for(first, 60L), 60)
})

test_that("the steps make their checks even with no elements", {
  f <- function(x, weights) {
    for (w in weights) {
      if (w > 1) stop("too heavy")
      x <- x * w + 1
    }
    x
  }
  expect_same_as_r(f, list(c(1, 2), 1:2 / 4), list(numeric(), 1:3 / 2), on_device = FALSE)
})
