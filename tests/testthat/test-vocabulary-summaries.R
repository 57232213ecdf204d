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

test_that("values are counted and looked up", {
  expect_same_as_r(
    function(x, table) {
      list(
        which(x > 1) * 1L, match(x, table), match(x, table, nomatch = 0), x %in% table, tabulate(x),
        tabulate(x, 2)
      )
    },
    list(c(3L, NA, 1L, 3L, -1L), c(1, 3, 3, NA)), list(named, c(NaN, 8)), list(integer(), c(1, 2)),
    list(2, 1:3)
  )
})

test_that("sorting is stable and puts NA last", {
  expect_same_as_r(
    function(x) {
      list(
        order(x) * 1L, order(x, decreasing = TRUE), sort(x), sort(x, TRUE), median(x),
        median(x, na.rm = TRUE)
      )
    },
    list(round(sin(1:101), 1)), list(numeric()), list(c(NaN, 1, NA, -Inf)), list(named),
    list(c(4L, 1L, 2L, 2L)), list(3:1)
  )
})

test_that("quantiles, correlations and intervals", {
  f <- function(x, p) {
    list(quantile(x, p, names = FALSE) * 1L, mad(x), cor(x, x^2), findInterval(c(x, NA), p))
  }
  expect_same_as_r(f, list(sin(1:10), c(0, 0.33, 0.33, 1)), list(c(4L, 1L, 1L), 0.5))
  expect_same_as_r(
    f, list(c(1, NA), 0:1 / 2), list(c(1, 2), c(1, 2)), list(c(1, 1), 0:1 / 2),
    list(1:3 / 2, 1:0 / 2),
    on_device = FALSE
  )
})

test_that("summaries run inside a parallel loop", {
  g <- expect_same_as_r(
    function(x) apply(x, 2, function(v) median(v) + sd(v) + max(cumsum(v)) + which.max(v)),
    list(matrix(sin(1:200), 10))
  )
  expect_equal(gpuExplain(g)$where[[1]], "parallel")
})
