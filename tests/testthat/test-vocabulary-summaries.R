named <- c(a = 1.5, b = NA, c = -3, d = 8, e = -3)

test_that("extremes are found, past NA and with names", {
  f <- function(x) list(which.min(x) * 1L, which.max(x), range(x, na.rm = TRUE), range(x, 0L))
  expect_same_as_r(f, list(named), list(c(2L, 9L, 9L, NA)), list(c(FALSE, TRUE)), list(diag(2)))
  expect_same_as_r(f, list(numeric()), list(c(NA, NaN)), on_device = FALSE)
})

test_that("spreads and weighted means", {
  expect_same_as_r(
    function(x, w) {
      list(
        var(x) * 1, sd(x), sd(x, na.rm = TRUE), var(x, w), cov(x, w), weighted.mean(x, w),
        weighted.mean(x, w, na.rm = TRUE)
      )
    },
    list(1e9 + c(1, 2, 4), c(1, 2, 3)), list(c(1, Inf, 2), c(1, 0, 1)), list(named, 5:1)
  )
})

test_that("values are counted", {
  expect_same_as_r(
    function(x) list(tabulate(x) * 1L, tabulate(x, 2), range(x / 0, 1, finite = TRUE)),
    list(c(3L, NA, 1L, 3L, -1L)), list(named), list(integer())
  )
})

test_that("correlations of vectors, by each method", {
  f <- function(x, y) {
    list(
      cor(x, y) * 1, cor(x, y, method = "spearman"), cor(x, y, "complete.obs", "kendall"),
      var(x, y, na.rm = TRUE)
    )
  }
  expect_same_as_r(f, list(round(sin(1:20), 1), cos(1:20)), list(c(1, NA, 4, 4), c(2, 3, 1, 7)))
  expect_same_as_r(f, list(c(1, 1), c(1, 2)), list(1:3 / 2, c(1, 2)), on_device = FALSE)
})

test_that("covariances of matrices", {
  m <- matrix(round(sin(1:30), 1), 10, dimnames = list(NULL, c("a", "b", "c")))
  f <- function(m) {
    list(var(m) * 1, cor(m), cor(m, m[, 1], method = "spearman"), cov2cor(cov(m)), prop.table(m, 2))
  }
  expect_same_as_r(f, list(m))
  expect_same_as_r(f, list(replace(m, 2, NA)), list(replace(m, 1:10, 1)), on_device = FALSE)
  f <- function(m) list(var(m, na.rm = TRUE) * 1, cor(m, use = "pairwise.complete.obs"))
  expect_same_as_r(f, list(replace(m, c(2, 15), NA)))
})

test_that("the greatest of each row is found, and R breaks ties at random", {
  m <- matrix(c(1, 5, NA, 3, 5, 0, 3, 1, 9), 3)
  expect_same_as_r(function(m) c(max.col(m, "first"), max.col(m, "last")) * 1L, list(m))
  f <- function(m) max.col(m) * 1L
  expect_same_as_r(f, list(m + 1:9 / 10))
  expect_same_as_r(f, list(m), list(m + 1:9 / 1e7), on_device = FALSE)
})

test_that("arrays are summed over margins, and permuted", {
  a <- array(sin(1:24), 2:4, list(c("a", "b"), NULL, letters[1:4]))
  f <- function(a) {
    list(
      rowSums(a) * 1, rowMeans(a, dims = 2), colSums(a), colMeans(a, dims = 2), aperm(a),
      aperm(a, if (length(dim(a)) == 3L) c(2, 3, 1) else c(2, 4, 1, 3))
    )
  }
  expect_same_as_r(f, list(a), list(array(1:48, c(2:4, 2))))
})

test_that("diagonals are set, and lags laid out", {
  f <- function(m, v) {
    diag(m) <- v * 2
    list(m, embed(v, 2), toeplitz(v), complete.cases(m, v), matrix(v, 2, 3, dimnames = dimnames(m)))
  }
  expect_same_as_r(f, list(matrix(1:6, 2, dimnames = list(c("a", "b"), NULL)), c(0.5, NA)))
})

test_that("summaries run inside a parallel loop", {
  g <- expect_same_as_r(
    function(x) apply(x, 2, function(v) sd(v) + max(cumsum(v)) + which.max(v)),
    list(matrix(sin(1:200), 10))
  )
  expect_equal(gpuExplain(g)$where[[1]], "parallel")
})

test_that("rows are summed by group, and columns scaled", {
  m <- matrix(c(NA, sin(1:11)), 6, dimnames = list(NULL, c("a", "b")))
  f <- function(m, group) list(rowsum(m, group, na.rm = TRUE) * 1L, scale(m)[, 1:2])
  expect_same_as_r(f, list(m, c(1e5, 2, 3.5, 2, 2, 1e5)), list(m, factor(c(9, 7, 9, 8, 7, 7))))
  expect_same_as_r(function(m) scale(m, 1:2) * 2, list(m), on_device = FALSE)
})

test_that("a weighted mean of integers overflows as R's does", {
  expect_same_as_r(function(x) weighted.mean(x, x), list(c(100000L, 3L)), on_device = FALSE)
})

test_that("a method that is defined after the first call is used", {
  f <- function(x) mean(x * 2)
  g <- expect_same_as_r(f, list(c(1, 2, 3)))
  mean.numeric <- function(x, ...) 0
  expect_identical(suppressMessages(g(c(1, 2, 3))), 0)
  rm(mean.numeric)
  expect_identical(g(c(1, 2, 3)), 4)
})

test_that("a second argument that R refuses is refused", {
  x <- c(3, 1, 2)
  expect_same_as_r(function(x, flag) median(x, flag), list(x, NA), on_device = FALSE)
  expect_same_as_r(function(x, flag) IQR(x, flag), list(x, NA), on_device = FALSE)
  expect_same_as_r(function(x, digits) round(x, digits), list(x, numeric()), on_device = FALSE)
})
