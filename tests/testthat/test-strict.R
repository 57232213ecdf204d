# `strict = TRUE` gives a test's small data the verdict that it gives to large.

# Whether a new strict function is refused, at each size.
refusals_of <- function(f, ..., sizes = c(3, 2e4)) {
  vapply(sizes, function(n) {
    g <- gpuCompile(f, strict = TRUE)
    run <- function() is.null(suppressWarnings(suppressMessages(capture.output(g(n, ...)))))
    tryCatch(run(), gpucompile_unsupported = function(error) TRUE)
  }, NA)
}

reporting <- function(n, verbose) {
  total <- 0
  for (i in seq_len(n)) {
    total <- total + sqrt(i)
    if (verbose && i %% 1000 == 0) message(i)
  }
  total
}

test_that("a statement for R is an error though no iteration reaches it, on every call", {
  expect_identical(refusals_of(reporting, TRUE), c(TRUE, TRUE))
  g <- gpuCompile(reporting, strict = TRUE)
  for (call in 1:2) expect_error(g(3, TRUE), "message(i)", fixed = TRUE)
  report <- function(i) if (i > 1000) cat(i)
  expect_identical(refusals_of(function(n) for (i in seq_len(n)) report(i)), c(TRUE, TRUE))
  skipping <- function(n) {
    i <- 0
    while (i < n) if ((i <- i + 1) < 1000) i <- i + 1 else print(i)
  }
  expect_identical(refusals_of(skipping), c(TRUE, TRUE))
})

test_that("a flag may turn such a statement off, and is looked at in each call", {
  expect_identical(refusals_of(reporting, FALSE), c(FALSE, FALSE))
  g <- gpuCompile(reporting, strict = TRUE)
  expect_equal(g(3, FALSE), reporting(3, FALSE))
  expect_error(g(3, TRUE), class = "gpucompile_unsupported")
})

test_that("a variable that the loop changes is no flag", {
  expect_identical(c(TRUE, TRUE), refusals_of(function(n) {
    is_late <- FALSE
    for (i in seq_len(n)) {
      if (is_late) cat(i)
      is_late <- i > 1000
    }
  }))
})

test_that("code that a type rules out, or that leads to an error, does not count", {
  expect_identical(c(FALSE, FALSE), refusals_of(function(n) {
    total <- 0
    for (i in seq_len(n)) {
      if (is.character(n)) print(n)
      if (total < 0) {
        problem <- paste("It is", total)
        stop(problem)
      }
      total <- total + i
    }
    total
  }))
})

test_that("a small loop meets the methods that a large one would", {
  mean.numeric <- function(x, ...) 0 # nolint: object_name_linter.
  f <- function(n) sapply(seq_len(n), function(i) mean(c(i, 0.5)))
  expect_identical(refusals_of(f), c(TRUE, TRUE))
})

test_that("warnings are no error however many there are, nor is work that R does better", {
  roots <- function(x) sapply(x, function(v) sqrt(v))
  warning_often <- function(n) uniroot(function(x) roots(c(-1, 1))[[2]] - x^n, c(0, 2))
  expect_identical(refusals_of(warning_often, sizes = c(1, 9)), c(FALSE, FALSE))
  distances <- function(n) sapply(1:2, function(i) sum(dist(matrix(seq_len(n) * i, n))))
  expect_identical(refusals_of(distances, sizes = c(3, 300)), c(FALSE, FALSE))
})
