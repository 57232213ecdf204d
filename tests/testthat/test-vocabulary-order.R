named <- c(a = 1.5, b = NA, c = -3, d = 8, e = -3)
tied <- round(sin(1:101), 1)
gaps <- c(NA, 1, NaN, -Inf, NA, 1, NaN, 0, -0, Inf)

test_that("sorting is stable, by several keys, and puts NA where it is asked to", {
  f <- function(x) {
    list(
      order(x) * 1L, order(x > 0, x, decreasing = TRUE, na.last = FALSE), order(x, na.last = NA),
      sort(x), sort(x, TRUE, TRUE), is.unsorted(x), is.unsorted(x, TRUE, TRUE)
    )
  }
  expect_same_as_r(f, list(tied), list(numeric()), list(gaps), list(named))
})

test_that("ranks break ties in each way", {
  f <- function(x) {
    list(
      rank(x) * 1L, rank(x, "keep", "min"), rank(x, ties.method = "last"),
      rank(x, ties.method = "max")
    )
  }
  expect_same_as_r(f, list(c(named, tied)), list(named[0]), list(c(named, gaps)))
})

test_that("the median is exact at any scale, and keeps R's type", {
  f <- function(x) list(median(x) * 1L, median(x, na.rm = TRUE), mad(x, na.rm = TRUE))
  scales <- c(10^seq(-320, 308, 3), 0, -2^(-50:50), 1 + 1:9 * 2^-52)
  expect_same_as_r(
    f, list(tied), list(tied[-1]), list(numeric()), list(gaps), list(scales), list(-scales[-1]),
    list(c(4L, 1L, 2L, 2L)), list(3:1), tolerance = 0
  )
})

test_that("quantiles of each type, few or many", {
  f <- function(x, p, type) quantile(x, p, TRUE, type = type) * 1
  few <- lapply(c(1, 2, 4:9), function(type) list(c(NA, sin(1:12)), c(0, 0.25, 0.33, 1), type))
  do.call(expect_same_as_r, c(f, few, list(list(tied, 0:20 / 20, 7), list(c(4L, 1L, 1L), 0.6, 7))))
  expect_same_as_r(f, list(tied, c(1, 2), 7), list(tied, 0:1 / 2, 3), on_device = FALSE)
  expect_same_as_r(
    function(x) list(IQR(x) * 1, fivenum(x), mean(x, 0.2), ecdf(x)(0.3), ecdf(x)(c(x, NA))),
    list(tied), list(c(2, 1))
  )
})

test_that("values are looked up, in short tables and long ones", {
  expect_same_as_r(
    function(x, table) list(which(x > 1) * 1L, match(x, table, nomatch = 0), x %in% table),
    list(c(3L, NA, 1L, 3L, -1L), c(1, 3, 3, NA)), list(named, c(NaN, 8)), list(integer(), c(1, 2)),
    list(c(tied, gaps, 7), c(tied[-1] * 2, tied, tied, gaps))
  )
})

test_that("repeats and sets", {
  f <- function(x, y) list(duplicated(x, fromLast = TRUE) * 1L, intersect(x, y))
  expect_same_as_r(f, list(tied, gaps), list(gaps, tied), list(numeric(), tied))
  f <- function(x, y) list(anyDuplicated(x) * 1L, union(x, y), setdiff(x, y))
  expect_same_as_r(f, list(c(a = 2L, b = 2L, c = 7L), c(2, 5)))
})

test_that("cells are found by row and column", {
  f <- function(m) list(which(m > 2, arr.ind = TRUE) * 1L, arrayInd(which.max(m), dim(m)))
  m <- matrix(c(1, 5, NA, 3, 4, 0), 2)
  expect_same_as_r(f, list(m), list(m * 0), list(`dimnames<-`(m, list(c("a", "b"), NULL))))
})

test_that("intervals are closed at either end, and interpolated", {
  f <- function(x, at, a, b) {
    list(
      findInterval(x, at, a, FALSE, b) * 1L, findInterval(x, at, all.inside = TRUE),
      cut(x, at, FALSE, a, b), cut(x, 4, labels = FALSE), approx(at, at^2, x),
      approx(at, at^2, x, "constant", rule = 2)$y
    )
  }
  calls <- Map(list, list(c(tied, NA)), list(c(-0.9, 0, 0.5)), 1:4 > 2, c(TRUE, FALSE))
  do.call(expect_same_as_r, c(f, calls))
  expect_same_as_r(f, list(tied, c(1, 0, 2), TRUE, TRUE), on_device = FALSE)
})

test_that("sorting runs inside a parallel loop", {
  f <- function(x) apply(x, 2, function(v) c(quantile(v, 0.9), max(rle(sort(v))$lengths)))
  in_both_shapes({
    g <- expect_same_as_r(f, list(matrix(round(sin(1:200), 1), 10)))
    expect_equal(gpuExplain(g)$where[[1]], "parallel")
  })
})

test_that("text and factors are matched, and factors sorted", {
  f <- function(x) list(match(x, "a") * 1L, "c" %in% x, unique(x), duplicated(x))
  expect_same_as_r(f, list(c("b", "a", NA, "b")), list(factor(c(u = "b", v = "a", w = "b"))))
  f <- function(x) list(order(x) * 1L, sort(x), tabulate(x))
  expect_same_as_r(f, list(factor(c("b", NA, "a", "b"), c("b", "c", "a"))))
})

test_that("factors and lists are not taken for their numbers", {
  calls <- alist(
    rank(x), median(x), mean(x, 0.1), var(x), cor(x, 1:3), weighted.mean(x, 1:3),
    outer(x, 1:2), embed(x, 2), dnorm(x)
  )
  for (call in calls) {
    f <- eval(bquote(function(x) .(call) * 1))
    expect_same_as_r(f, list(factor(c(5, 7, 6))), list(list(1, 3, 2)), on_device = FALSE)
  }
})

test_that("by default a sort is compiled in an apply call", {
  skip_without_device()
  g <- gpuCompile(function(m) apply(m, 2, function(v) sort(v)[2]), strict = TRUE)
  expect_equal(g(diag(3) + 1), c(1, 1, 1))
})

test_that("repeats among integers are found though their hashes collide", {
  f <- function(m) apply(m, 2, function(x) c(duplicated(x), duplicated(x, fromLast = TRUE)))
  most <- .Machine$integer.max
  x <- c(0L, NA, 17L, -17L, most, NA, 17L, -most)
  expect_same_as_r(f, list(cbind(x, rev(x), deparse.level = 0)), list(matrix(x > 0L, 4)))
})
