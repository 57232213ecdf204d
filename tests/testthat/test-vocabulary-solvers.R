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

test_that("integrals are halved and extrapolated as R's are", {
  f <- function(powers, upper) {
    sapply(powers, function(k) {
      area <- integrate(function(x) x^k * exp(-x), 0, upper)
      c(area$value, area$subdivisions)
    })
  }
  expect_same_as_r(f, list(-7:20 / 10, Inf), list(-7:20 / 10, 30))
})

test_that("the results of tests and fits are read by name", {
  m <- matrix(sin((1:100)^2), 20)
  f <- function(m) {
    sapply(1:4, function(j) {
      means <- t.test(m[, j], m[, 5], "less", var.equal = j > 2)
      line <- lm.fit(cbind(1, m[, j]), m[, 5])
      c(means$p.value, means$statistic, means$conf.int, means$estimate, line$residuals[[1]])
    })
  }
  expect_same_as_r(f, list(m))
  f <- function(x, y) c(cor.test(x, y)$conf.int, lm.fit(cbind(1, x), y)$coefficients) * 1
  expect_same_as_r(f, list(m[, 1], m[, 2]))
  expect_same_as_r(function(x) t.test(x * 2), list(m[, 1]), on_device = FALSE)
})

test_that("a curve that R has made is compiled", {
  at <- c(seq(-1, 5, 0.25), NA, NaN, Inf)
  f <- function(curve, at) vapply(at, function(v) curve(v) + sum(curve(c(1, 2))), 0)
  curves <- list(
    approxfun(c(3, 0, 1, 1), c(2, 5, 4, 7), ties = mean), approxfun(0:3, 4:1, rule = 2:1),
    approxfun(0:3, c(1, NA, 5, 2), "constant", f = 1), ecdf(c(1, 2, 2, 4)),
    stepfun(1:2, c(5, 3, 8)), stepfun(1:2, c(5, 3, 8), right = TRUE)
  )
  for (curve in curves) expect_same_on_host(f, list(curve, at))
})
