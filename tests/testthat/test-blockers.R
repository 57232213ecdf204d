# What gpuExplain() says of a loop that stays in R.

d <- data.frame(x = sin(1:40), group = rep(letters[1:4], 10), won = rep(0:1, 20))

causes_of <- function(f, ...) {
  g <- compile_for_host(f)
  suppressMessages(capture.output(g(3, ...)))
  strsplit(gpuExplain(g)$reason[[1]], between_causes, fixed = TRUE)[[1]]
}

# Those of a loop that adds up the lengths of the values of `code`.
causes_in <- function(code) {
  causes_of(eval(bquote(function(n) {
    total <- 0
    for (i in seq_len(n)) total <- total + length(.(substitute(code)))
    total
  }), parent.frame()))
}

label <- function(v) nchar(deparse(v))

several <- function(n) {
  stamp <- function() date()
  total <- 0
  for (i in seq_len(n)) {
    total <- total + jitter(d$x * i)[[2]] + Mod(fft(d$x)[[2]]) + label(i) + nchar(stamp())
    if (total < 0) stop("It is ", toString(total))
    if (i %% 100 == 0) cat(sprintf("%d\n", i))
    total <- total + sum(sapply(d$won, besselJ, 0))
  }
  total
}

test_that("every function that blocks a loop is listed, and none on the way to an error", {
  expect_identical(causes_of(several), c(
    "`jitter()` cannot be compiled",
    "R evaluates `fft()` for it",
    "`deparse()` cannot be compiled, in `label()`",
    "`date()` cannot be compiled, in `stamp()`",
    "`cat()` cannot be compiled, if it is reached",
    "R evaluates `besselJ()` for it"
  ))
})

test_that("they are listed with the default options, and printed on a line each", {
  g <- gpuCompile(several)
  suppressMessages(g(3))
  expect_output(print(gpuExplain(g)), "# `jitter\\(\\)` cannot be compiled\n.*# `date\\(\\)`")
})

test_that("they are listed for a loop that is compiled around a call into R", {
  g <- compile_for_host(function(x) {
    for (i in 1:3) x <- Mod(fft(x)) + besselJ(i, 0)
    x
  })
  g(d$x)
  reason <- "R evaluates `fft()` for it; also R evaluates `besselJ()` for it"
  expect_identical(gpuExplain(g)$reason[[1]], reason)
})

test_that("a type that blocks a later statement is listed, but not one that a blocker made", {
  causes <- causes_of(function(n) {
    for (i in seq_len(n)) {
      year <- as.roman(i)
      later <- year + 1L
      first <- order(d$group)[[1]] + i
    }
  })
  expect_length(causes, 2)
  expect_match(causes[[2]], "text .*, in `first <- order")
})

test_that("every recurrence of a serial loop is listed", {
  skip_without_device()
  g <- gpuCompile(offload = "always", function(x) {
    level <- 0
    for (i in 3:length(x)) {
      level <- sin(level + x[i - 2])
      x[i] <- level
    }
    x
  })
  g(sin(1:9))
  expect_match(gpuExplain(g)$reason[[1]], "reads x\\[i - 2\\].*; also `level` depends")
})

test_that("another package's function is blamed by the name that the user wrote", {
  skip_if_not_installed("dplyr")
  skip_if_not_installed("purrr")
  `%>%` <- magrittr::`%>%`
  `%T>%` <- magrittr::`%T>%` # nolint: object_name_linter.
  expect_identical(causes_in(d$x %>% jitter() %>% abs()), "`jitter()` cannot be compiled")
  expect_identical(causes_in(d$x %T>% sum()), "`%T>%` cannot be compiled")
  expect_identical(causes_in(dplyr::filter(d, x > 0)), "`dplyr::filter()` cannot be compiled")
  expect_setequal(
    causes_in(purrr::map_dbl(purrr::keep(d$x, isTRUE), ~ .x + 1) + nrow(dplyr::distinct(d))),
    c("`purrr::keep()` cannot be compiled", "`dplyr::distinct()` cannot be compiled")
  )
})

test_that("a call is not blamed for its argument, and any other cause names its statement", {
  expect_identical(causes_in(coef(arima(d$x, c(0, 0, 0)))), "`arima()` cannot be compiled")
  expect_match(causes_in(coef(glm(won ~ x, binomial("cauchit"), d))), "^a link .*, in `total <- ")
  expect_match(causes_in(split(d, list(d$group, d$won))), "^[^`]*, in `total <- .*split\\(d")
})
