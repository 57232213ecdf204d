# Sums that only decide comparisons go uncompensated, yet must decide as R's do.

skip_without_device()
skip_if(gpuDevices()$type[[1]] != "cpu", "only the shape with lanes screens sums")

compensated_sums <- function(f, ...) {
  stages <- stages_during(expect_same_as_r(f, ..., tolerance = 0))
  screened <- stages[names(stages) == "single"]
  vapply(screened, function(ir) count_of("add_error", usual_version(ir)), 0L, USE.NAMES = FALSE)
}

nearest <- function(x, centres) {
  found <- matrix(0L, nrow(x), 3)
  for (i in seq_len(nrow(x))) {
    d <- numeric(nrow(centres))
    for (j in seq_along(d)) d[j] <- sum((x[i, ] - centres[j, ])^2)
    found[i, 1] <- which.min(d)
    best <- Inf
    for (j in seq_along(d)) {
      distance <- sqrt(sum(abs(x[i, ] - centres[j, ])))
      if (distance < 2) found[i, 2] <- found[i, 2] + 1L
      if (distance < best) {
        best <- distance
        found[i, 3] <- j
      }
    }
  }
  found
}

test_that("distances that are only compared are plain sums, until two are nearly the same", {
  x <- matrix(sin((1:300)^2), 50)
  centres <- matrix(cos((1:42)^2), 7)
  expect_identical(compensated_sums(nearest, list(x, centres), list(x, x[1:9, ])), 0L)
  expect_same_as_r(nearest, list(x, replace(centres, 3, NA)), on_device = FALSE)
  # Added in order, the small terms are lost and the first centre seems the nearer.
  close <- rbind(c(1, rep(2^-27, 8)), c(1, rep(0, 8)), 3)
  expect_identical(nearest(matrix(0, 1, 9), close)[[1]], 2L)
  counts <- compensated_sums(nearest, list(matrix(0, 50, 9), close))
  expect_true(counts[[1]] == 0 && counts[[length(counts)]] > 0)
})

test_that("a distance that is kept is compensated", {
  f <- function(x, centres) {
    vapply(seq_len(nrow(x)), function(i) {
      min(vapply(seq_len(nrow(centres)), function(j) sum((x[i, ] - centres[j, ])^2), 0))
    }, 0)
  }
  expect_gt(compensated_sums(f, list(matrix(sin(1:300), 50), matrix(cos(1:42), 7))), 0)
})

test_that("the least distance may be compared with an element that no loop picks", {
  f <- function(x, centres, limits) {
    vapply(seq_len(nrow(x)), function(i) {
      d <- numeric(nrow(centres))
      for (j in seq_along(d)) d[j] <- sum((x[i, ] - centres[j, ])^2)
      which.max(d) + (limits[1] == min(d))
    }, 0L)
  }
  arguments <- list(matrix(sin((1:300)^2), 50), matrix(cos((1:42)^2), 7), c(1, 2))
  expect_identical(compensated_sums(f, arguments), 0L)
})
