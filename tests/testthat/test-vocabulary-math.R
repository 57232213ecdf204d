named <- c(a = 1.25, b = NA, c = 30, d = 8)

test_that("functions of two vectors take attributes from the first", {
  expect_same_as_r(
    function(x, y) {
      list(
        pmin(x, y) * 1L, pmax(y, x, 2L), pmin(x, y, na.rm = TRUE), pmax(x, y, na.rm = TRUE),
        round(x, y), signif(x, 2), atan2(x, y), ifelse(x > 2, x, y)
      )
    },
    list(named, c(z = 1)), list(c(1L, NA, 5L, NA), c(NA, 3L)), list(diag(2) * 3, NA)
  )
})

test_that("log() takes a base", {
  f <- function(x, base) log(x, base) * 1
  expect_same_as_r(f, list(named, 2), list(named, 10), list(named, 0.3), list(8L, c(z = 3)))
  expect_same_as_r(f, list(c(1, 2), 1), list(c(1, 2), -1), list(c(1, 2), 2:3), on_device = FALSE)
})

test_that("ifelse() evaluates only the arms that it needs", {
  expect_same_as_r(
    function(x) ifelse(x > 0, x, stop("negative")) * 1L, list(1:3), list(-1:1),
    on_device = FALSE
  )
})

test_that("densities and probabilities follow R into the tails", {
  x <- c(-Inf, -800, -30, -1, 0, 1e-9, 0.3, 2, 37, 800, Inf, NA, NaN)
  for (log in c(FALSE, TRUE)) {
    expect_same_as_r(
      function(x, a, b, log) {
        list(
          dnorm(x, a, b, log) * 1, dlnorm(x, a, b, log), dcauchy(x, a, b, log), dexp(x, b, log),
          dunif(x, a, a + b, log), dlogis(x, a, b, log), plogis(x, a, b, log.p = log),
          plogis(x, lower.tail = FALSE), pexp(x, b, log.p = log), pexp(x, b, FALSE, log)
        )
      },
      list(x, 0, 1, log), list(x, -0.5, 2.5, log)
    )
  }
  tail <- 5:37 + 0.123
  expect_same_as_r(function(x, exact) dnorm(x) / exact, list(tail, dnorm(tail)), tolerance = 2e-15)
  expect_same_as_r(function(p) list(qlogis(p) * 1, qlogis(p, 1, 2, FALSE)), list(c(0, 0.1, 1, NA)))
})

test_that("distributions recycle, keep attributes and leave warnings to R", {
  f <- function(x, mean, sd) dnorm(x, mean, sd) * 1
  expect_same_as_r(f, list(named, 1:2, 2), list(1, c(a = 1, b = 2), 1), list(diag(2), 0, 1))
  expect_same_as_r(
    f, list(c(1, 2), 0, -1), list(c(1, 2), 1, 0), list(c(1, Inf), Inf, 1), list(c(1, 2), 1:4, 1),
    list(c(1, 2), integer(), 1),
    on_device = FALSE
  )
})

test_that("log(), round() and signif() evaluate their arguments as they are written", {
  f <- function(x) {
    count <- 1
    up <- function() count <<- count + 1
    c(log(base = up(), x * up()), signif(digits = up(), x * up()), round(digits = up(), x / up()))
  }
  expect_same_as_r(f, list(1:5 / 7))
})
