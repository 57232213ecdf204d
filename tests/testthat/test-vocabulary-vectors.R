named <- c(a = 1.5, b = NA, c = -3, d = 8)

test_that("rep() and its kin repeat values and names", {
  expect_same_as_r(
    function(x, n) {
      list(
        rep(x, n) * 1L, rep(x, each = n), rep(x, length.out = n), rep(x, times = 2, each = n),
        rep(x, each = 2, len = n), rep.int(x, n), rep_len(x, n), rep(x, seq_along(x) - 1L), rev(x)
      )
    },
    list(1:3, 2), list(1:3, 0), list(4:5, 7.9), list(named, 3), list(TRUE, 3), list(diag(2), 1)
  )
  expect_same_as_r(
    function(x, n) list(rep(x, n) * 1L, rep_len(x, n), numeric(n)),
    list(1:3, -1), list(1:3, NA_real_), list(integer(), 2), list(1:3, 1:2), list(NULL, 2),
    on_device = FALSE
  )
})

test_that("vectors are made and converted", {
  expect_same_as_r(
    function(x, n) {
      list(
        vector("numeric", n) + 1, vector("integer", n), vector(length = n), as.vector(x),
        as.vector(x, "integer"), as.logical(x), as.numeric(x), as.matrix(x), unname(x), anyNA(x),
        is.finite(x), is.numeric(x), is.matrix(x), is.list(x), is.function(x), is.atomic(x)
      )
    },
    list(named, 2), list(matrix(1:4, 2, dimnames = list(1:2, NULL)), 0),
    list(structure(c(a = 1, b = 2), unit = "m"), 1)
  )
  expect_same_as_r(
    function(x) list(x * 2, is.vector(x), is.vector(x, "integer")), list(1:2), list(diag(2))
  )
})

test_that("pieces are taken and joined", {
  expect_same_as_r(
    function(x, n) list(head(x, n) * 1L, tail(x, n), append(x, 0L), append(x, 1:2, abs(n))),
    list(1:9, 2), list(1:9, -2), list(1:3, 5), list(1:3, -5), list(1:3, 0), list(named, 1)
  )
  expect_same_as_r(function(x) head(x, 2) * 2, list(as.matrix(cars)))
})

test_that("diff() takes lags and orders", {
  expect_same_as_r(
    function(x, lag, order) list(diff(x) * 1L, diff(x, lag, order)),
    list(c(1L, 4L, NA, 16L, 25L, 36L), 2, 2), list(1:2, 2, 1), list(named, 1, 2),
    list(as.matrix(cars), 3, 1)
  )
})

test_that("stopifnot() passes on the device and fails in R", {
  f <- function(x, n) {
    for (i in seq_len(n)) {
      stopifnot(is.numeric(x), "all positive" = x > 0, n < 5)
      x[i] <- x[i] * 2
    }
    x
  }
  expect_same_as_r(f, list(1:3 / 2, 2))
  expect_same_as_r(f, list(c(1, -1), 1), list(c(1, NA), 1), list(c(1, 2), 6), on_device = FALSE)
})

test_that("running totals keep types, names and NA", {
  expect_same_as_r(
    function(x) list(cumsum(x) * 1L, cumprod(x), cummax(x), cummin(x)),
    list(c(3, -1, 4, 0, Inf, -Inf, 2)), list(numeric()), list(c(2L, 5L, NA, 1L)), list(named),
    list(c(TRUE, FALSE, TRUE)), list(diag(2))
  )
  expect_same_as_r(function(x) cumsum(x) * 1L, list(c(1e17, 1, -1e17)), tolerance = 0)
  expect_same_as_r(
    function(x) list(cumsum(x) * 1L, cumprod(x)),
    list(c(.Machine$integer.max, 1L)), list(c(1e308, 1e308, -1e308)), list(10^c(-200, -200, 300)),
    on_device = FALSE
  )
})
