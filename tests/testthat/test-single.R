# precision = "single": about seven digits, with NA and whole numbers as in R.

expect_single <- function(f, ..., tolerance = 2e-5, is_single = TRUE) {
  skip_without_device()
  g <- gpuCompile(f, precision = "single", offload = "always")
  for (args in list(...)) {
    wrong <- differences(observe_call(f, args), observe_call(g, args), tolerance)
    expect(length(wrong) == 0, wrong)
  }
  expect_on_device(g)
  last <- tail(as.character(gpuSource(g)), 1)
  expect_identical(grepl("double", last, fixed = TRUE), !is_single)
  invisible(g)
}

test_that("each math function has a version in single precision", {
  f <- function(x) {
    sapply(x, function(v) {
      c(
        sqrt(v) + exp(v) + expm1(v) + log(v) + log1p(v) + log2(v) + log10(v),
        sin(v) + cos(v) + tan(v) + asin(v) + acos(v) + atan(v) + atan2(v, 2),
        sinh(v) + cosh(v) + tanh(v) + asinh(v) + acosh(1 + v) + atanh(v),
        sinpi(v) + cospi(v) + tanpi(v / 3) + gamma(v) + lgamma(v) + v^v + v^3 + v^0.5,
        floor(9 * v) + ceiling(9 * v) + trunc(9 * v) + round(9 * v) + sign(v) + round(v, 1),
        pnorm(v) + dnorm(v) + qnorm(v) + (-7 * v) %% 2 + (7 * v) %/% 2 + min(v, 0.5) + max(v, 0.5)
      )
    })
  }
  in_both_shapes(expect_single(f, list(c(1e-4, 0.013, 1:12 / 13.1, NA))))
})

test_that("NA stays NA, and control, integers and sums work", {
  f <- function(x, k) {
    steps <- integer(length(x))
    for (i in seq_along(x)) {
      v <- x[i]
      while (!is.na(v) && v < 100) {
        v <- if (steps[i] %% 2L == 0L) 2 * v else v + k %/% -3L + 3
        steps[i] <- steps[i] + 1L
      }
    }
    list(steps, 2 * x, sum(x, na.rm = TRUE), mean(x[!is.na(x)]), max(x), x[steps + 1])
  }
  x <- c(1:40, NA, NaN) + 0.25
  in_both_shapes({
    g <- expect_single(f, list(x, 4L))
    expect_identical(g(x, 4L)[[2]], 2 * x)
  })
})

test_that("a long sum is compensated, and counts beyond a float are computed in double", {
  expect_single(function(x) sum(x * x), list(rep(0.1, 1e6)), tolerance = 2e-7)
  count <- function(k, n) {
    x <- 0
    for (i in seq_len(n)) {
      k <- k + 1
      x <- x / 2 + k %% 2
    }
    c(k, x)
  }
  expect_single(count, list(2^24 - 5, 20L), tolerance = 0, is_single = FALSE)
  expect_single(function(x) signif(x, 9), list(1:3 / 7), tolerance = 0, is_single = FALSE)
})

test_that("a card without doubles is chosen for single precision, with the processor to spare", {
  devices <- data.frame(name = c("card", "chip"), type = c("gpu", "cpu"), doubles = c(FALSE, TRUE))
  target <- function(...) new_target(list(...), devices)[c("device", "processor")]
  expect_equal(target(precision = "single"), list(device = 1, processor = 2))
  expect_equal(target(precision = "double"), list(device = 2, processor = NA))
  expect_equal(target(precision = "single", device = "gpu"), list(device = 1, processor = NA))
})
