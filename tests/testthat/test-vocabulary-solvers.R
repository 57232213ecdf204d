test_that("roots and minima are found in R's own steps", {
  f <- function(targets) {
    sapply(targets, function(k) {
      zero <- uniroot(function(x, a) x * x * (x + 1) + a * x - k, c(-5, 9), a = 0.5)
      least <- optimize(function(x) x * x * x * x + k * x - 3 * abs(x - 1), c(-5, 9))
      most <- optimise(function(x) -abs(x - k), lower = -5, upper = 9, maximum = TRUE)
      c(zero$root, zero$f.root, zero$iter, least$minimum, least$objective, most$maximum)
    })
  }
  g <- expect_same_as_r(f, list(20 * sin(1:200)), tolerance = 0)
  expect_equal(gpuExplain(g)$where[[1]], "parallel")
  expect_same_as_r(f, list(c(1, 1e4)), list(c(1, NA)), on_device = FALSE)
})

test_that("the list that uniroot() gives is R's", {
  f <- function(y) uniroot(function(x) sum(y / (1 + x * y)) - 30, c(0, 10), extendInt = "yes")
  expect_same_as_r(f, list(1:100 / 100), tolerance = 1e-9)
})

test_that("p-values are adjusted", {
  f <- function(p) {
    list(
      p.adjust(p) * 1, p.adjust(p, "bonferroni"), p.adjust(p, "hochberg"), p.adjust(p, "BH"),
      ppoints(p), replace(p, 2, 0)
    )
  }
  expect_same_as_r(f, list(c(a = 0.01, b = 0.6, c = 0.01, d = 0.03)))
})
