# Vectors that compiled code never makes, or makes in the place of others.

x <- round(8 * sin((1:700)^2))
y <- rev(x)

last_ir_of <- function(f, ...) {
  stages <- stages_during(compile_for_host(f)(...))
  stages[[length(stages)]]
}

test_that("a vector that a loop updates is changed in place", {
  f <- function(x, y, steps) {
    for (t in seq_len(steps)) x <- x + y / sum(abs(x))
    x
  }
  expect_same_as_r(f, list(x, y, 3L), list(x, 1:2, 3L), list(1:2 / 2, y, 2L))
  expect_identical(count_of("move", last_ir_of(f, x, y, 3L)), 0L)
})

test_that("it is not if the old values are still wanted", {
  f <- function(x, y) {
    for (t in 1:3) {
      old <- x
      spare <- x - y
      x <- x * 2 + y
      y <- if (t == 2) old else spare + x[1]
      x <- x[seq_len(length(x) - 1)] / 2
      y <- y[-1]
    }
    list(x, y, old)
  }
  in_both_shapes(expect_same_as_r(f, list(x, y), list(x[1:5], y[1:5]), tolerance = 0))
})

test_that("a sum of vectors over rows is parallel", {
  f <- function(m, w) {
    total <- numeric(ncol(m))
    for (i in seq_len(nrow(m))) total <- total + m[i, ] * w[i]
    total
  }
  expect_parallel(expect_same_as_r(f, list(matrix(x, 70), y[1:70]), tolerance = 0))
})

test_that("a shifted vector and a matrix of columns are never stored", {
  shifted <- function(x, k) sum(x * c(rep(0, k), x[seq_len(length(x) - k)]))
  joined <- function(x, y, beta) sum(exp(cbind(1, x, y) %*% beta))
  expect_same_as_r(shifted, list(x, 1L), list(x, 0L), list(x, 700L), list(c(1L, NA), 1L))
  expect_same_as_r(joined, list(x, y, 1:3 / 9), list(x, y[1:2], 1:3 / 9), list(x > 0, 2:1, 1:3))
  expect_identical(count_of("write", last_ir_of(shifted, x, 3L)), 0L)
  expect_identical(count_of("write", last_ir_of(function(x) sum(cbind(1, -x)[, 2]), x)), 0L)
})

test_that("the place of an extreme is found in one pass, even if all are infinite", {
  f <- function(x, y) list(which.min(x + y), which.max(x - y))
  expect_same_as_r(f, list(x, y), list(c(a = NA, b = Inf, c = Inf), 0), list(c(NA, TRUE, TRUE), 0L))
  expect_same_as_r(f, list(c(NA, NaN), 0), list(numeric(), 0), on_device = FALSE)
  expect_identical(count_of("write", last_ir_of(function(x, y) which.min(x + y), x, y)), 0L)
})

test_that("a tall, thin matrix is compiled for its width, and any other once for all", {
  f <- function(m) apply(m, 1, function(row) sum(row^2))
  g <- compile_for_host(f)
  compilations <- function(rows, columns) {
    m <- matrix(rep_len(x, rows * columns), rows)
    compilations_during(expect_identical(g(m), f(m)))
  }
  rows <- c(1000, 1500, 1000, 10, 1000, 20)
  expect_identical(mapply(compilations, rows, c(3, 3, 4, 3, 9, 5)) > 0, 1:6 %in% c(1, 3, 4))
})
