labelled <- matrix(c(1, 5, 3, 4, NA, 6), 2, dimnames = list(c("a", "b"), c("x", "y", "z")))

test_that("sapply() and vapply() give vectors, in parallel", {
  inputs <- list(list(1:20), list(c(a = 1, b = NA)), list(2), list(labelled))
  for (f in c(
    function(x) sapply(x, function(v, k) v * k, k = 2L),
    function(x) vapply(x, function(v) sum(v * 1:3), numeric(1))
  )) {
    expect_parallel(do.call(expect_same_as_r, c(f, inputs)))
  }
  expect_same_as_r(
    function(x) list(sapply(x, "abs", USE.NAMES = FALSE), vapply(x, is.na, NA, USE.NAMES = FALSE)),
    list(c(a = -1, b = NA))
  )
  expect_same_as_r(function(x) vapply(x, function(v) v + 1L, 0), list(integer()), list(1:2))
  expect_same_as_r(function(x) sapply(x, function(v) if (v > 2) v / 2 else v), list(1:2), list(1:4))
})

test_that("sapply() and vapply() give matrices, in parallel", {
  for (f in c(
    function(x, n) sapply(x, function(v) v * seq_len(n)),
    function(x, n) vapply(x, function(v) v * seq_len(n), numeric(n))
  )) {
    expect_parallel(expect_same_as_r(f, list(1:20, 3), list(c(a = 1, b = 2), 2), list(1:3, 1)))
  }
})

test_that("names come from the function applied", {
  expect_same_as_r(
    function(x) {
      list(
        sapply(seq_along(x), function(i) x[i]), sapply(x, function(v) c(low = v - 1, high = v + 1)),
        vapply(x, function(v) c(v, v), c(p = 0, q = 0)), vapply(x, function(v) c(z = v), 0),
        vapply(x, function(v) c(y = v, z = v), numeric(2))
      )
    },
    list(c(a = 1, b = 2))
  )
})

test_that("what does not simplify, or fit FUN.VALUE, is left to R", {
  expect_same_as_r(
    function(x) sapply(x, function(v) seq_len(v)), list(1:3), list(integer()), list(c(0L, 0L)),
    on_device = FALSE
  )
  for (f in c(
    function(x) sapply(x, function(v) c(z = v)),
    function(x) vapply(x, function(v) v / 2, integer(1)),
    function(x) vapply(x, function(v) c(v, v), numeric(3))
  )) {
    expect_same_as_r(f, list(c(a = 1, b = 2)), on_device = FALSE)
  }
})

test_that("apply() goes over rows and columns", {
  expect_parallel(expect_same_as_r(
    function(x) {
      list(
        apply(x, 1, sum), apply(x, 2, max, na.rm = TRUE), apply(x, 1, function(row) row * 2),
        apply(x, 2, function(column) c(n = length(column), first = column[[1]]))
      )
    },
    list(matrix(1:12, 3)), list(labelled), list(labelled[, 1, drop = FALSE])
  ))
})

test_that("sweep() takes a statistic out of each row or column", {
  expect_same_as_r(
    function(x) list(sweep(x, 2, colMeans(x)) * 1, sweep(x, 1, rowSums(x), "/")),
    list(labelled)
  )
})

test_that("mapply() recycles and passes arguments by name", {
  expect_parallel(expect_same_as_r(
    function(x, y) list(mapply(function(a, b) a - b, b = x, a = y), mapply(c, x, y)),
    list(1:4, 4:1), list(1:4, 1:2), list(c(a = 1, b = 2), 3)
  ))
})

test_that("Reduce() folds from either end", {
  expect_same_as_r(
    function(x) {
      f <- function(a, b) a / 2 - b
      list(
        Reduce(`+`, x), Reduce(f, x, 1, right = TRUE), Reduce(f, x, accumulate = TRUE),
        Reduce(f, x, 0, right = TRUE, accumulate = TRUE), Reduce(f, x, c(1, 2))
      )
    },
    list(1:5), list(c(a = 2))
  )
})

test_that("Reduce() and replicate() call a function as R's do", {
  pieces <- list(c(1, 2), c(3, 4), c(5, 6))
  expect_same_as_r(function(x) Reduce(rbind, x) * 2, list(pieces), on_device = FALSE)
  expect_same_as_r(function(x) Reduce(cbind, x, right = TRUE) * 2, list(pieces), on_device = FALSE)
  expect_same_as_r(function(x, ...) replicate(2, sum(x, ...)), list(1:3, 10L))
})

test_that("apply() and sweep() go over the margins of an array", {
  cube <- array(sin(1:24), 2:4, list(c("a", "b"), NULL, c("w", "x", "y", "z")))
  expect_parallel(expect_same_as_r(
    function(x) {
      list(
        apply(x, c(1, 2), mean), apply(x, c(3, 1), range), apply(x, 2, function(face) face[1, ]),
        sweep(x, 3, 1:4)
      )
    },
    list(cube)
  ))
})

test_that("arrays are stacked on request", {
  expect_parallel(expect_same_as_r(
    function(x) {
      square <- function(v) matrix(v * 1:4, 2)
      list(sapply(x, square, simplify = "array"), vapply(x, square, diag(2)))
    },
    list(c(a = 1, b = 2, c = 3))
  ))
})

test_that("Vectorize() is compiled, wherever it was called", {
  weighted <- Vectorize(function(a, w) if (a > 2) sum(a * w) else 0, "a")
  f <- function(x) {
    larger <- Vectorize(function(a, b = 2) if (a > b) a else b)
    list(outer(x, x, larger), larger(b = x, a = 3), larger(x), weighted(x, w = x))
  }
  g <- expect_same_as_r(f, list(c(u = 1, v = 2, w = 5)))
  weighted <- Vectorize(function(a, w) if (a > 2) sum(a * w) else 0)
  x <- c(u = 1, v = 2, w = 5)
  expect_identical(suppressMessages(g(x)), f(x))
})

test_that("the compiled function's own dots are passed on", {
  expect_same_as_r(
    function(x, f, ...) sapply(seq_along(x), function(i) f(x[1:i], ...) + ..1),
    list(c(1, NA, 3), mean, na.rm = TRUE), list(1:3, sum, quote(1 + 2), 4)
  )
  expect_same_as_r(
    function(x, ...) sapply(x, function(v, unused) v * 2, ...), list(1:3, quote(stop("forced")))
  )
  g <- gpuCompile(function(...) cbind(...) * 2, offload = "always")
  u <- 1:2
  expect_identical(suppressMessages(g(u, 3)), cbind(u, 3) * 2)
})
