skip_without_device()

always <- function(f, ...) gpuCompile(f, offload = "always", ...)

replays_of <- function(g) sum(gpuExplain(g)$replays)

test_that("a function is compiled once for each signature, and not for a size or a value", {
  g <- always(function(x, k) x * k + 1)
  expect_gt(compilations_during(g(c(1, 2), 2)), 0)
  expect_identical(compilations_during(for (n in c(3, 17, 1003)) g(sin(1:n), n)), 0L)
  expect_length(gpuSource(g), 1)
  g(1:3, 2)
  g(diag(2), 2)
  expect_length(gpuSource(g), 3)
  expect_identical(compilations_during(list(g(c(5, 6), 7), g(4:9, 1), g(diag(3), 0))), 0L)
})

test_that("a helper that is redefined is read again", {
  shape <- function(v) v + 1
  g <- always(function(x) shape(x) * 2)
  expect_identical(g(c(1, 2)), c(4, 6))
  shape <- function(v) -v
  expect_identical(g(c(1, 2)), c(-2, -4))
})

roots <- function(x) {
  for (i in seq_along(x)) {
    if (x[i] > 100) stop("element ", i, " is too large")
    x[i] <- sqrt(x[i])
  }
  x
}

test_that("an error, a warning and an NA condition are replayed in R", {
  in_both_shapes({
    x <- as.double(1:40)
    calls <- list(list(x), list(c(x, 101, 102)), list(c(-1, x, -2)), list(c(x, NA)), list(x))
    g <- do.call(expect_same_as_r, c(roots, calls, on_device = FALSE))
    expect_identical(replays_of(g), 3)
    expect_identical(gpuExplain(g)$where, "parallel")
  })
})

test_that("a replay says why", {
  g <- expect_same_as_r(roots, list(c(1, 101)), on_device = FALSE)
  expect_match(gpuExplain(g)$reason, "replayed in R because `stop()` is called", fixed = TRUE)
})

test_that("a region that traps commits nothing, so no step is taken twice", {
  g <- expect_same_as_r(function(x) {
    steps <- 0
    try(silent = TRUE, {
      for (i in seq_along(x)) {
        steps <- steps + 1
        x[i] <- x[i] * 2
        if (x[i] > 5) stop("too large")
      }
    })
    list(x, steps, i)
  }, list(c(1, 2)), list(c(1, 2, 3, 4)), on_device = FALSE)
  expect_identical(replays_of(g), 1)
})

test_that("integer overflow gives R's NA and warning", {
  expect_same_as_r(function(x) {
    total <- 0L
    for (v in x) total <- total + v
    total
  }, list(1:9), list(c(.Machine$integer.max, 1L, -5L)), on_device = FALSE)
})

test_that("a region that keeps trapping is seldom tried", {
  g <- always(roots)
  replays_after_ten_calls <- function() {
    for (i in 1:10) expect_error(suppressMessages(g(c(101, 1))), "too large")
    replays_of(g)
  }
  expect_gt(replays <- replays_after_ten_calls(), 0)
  expect_lte(replays_after_ten_calls(), replays + 2)
})

test_that("an iteration that R never reaches need not end", {
  in_both_shapes(expect_same_as_r(function(x) {
    for (i in seq_along(x)) {
      if (x[i] == 0) stop("zero")
      v <- x[i]
      while (v < 10) v <- v * 2
      x[i] <- v
    }
    x
  }, list(c(1, 0, -1, 2)), on_device = FALSE))
})

test_that("a guess that fails is compiled away once, with no replay", {
  x <- c(1.5, 2.5, 3.5, 4.5)
  surprises <- list(
    recycling = list(function(x, y) x + y, x, c(1, 2)),
    exclusion = list(function(x, i) x[i] * 2, 2:3, -(2:3)),
    past_the_end = list(function(x, i) x[i] * 2, 2:3, 4:5),
    counting_down = list(function(x, n) sum(x[2:n]), 3L, 1L),
    fraction = list(function(x, k) sapply(1:2, function(i) x[i + k]), 1, 0.5),
    missing_integer = list(function(x, k) x * (k + 1L), 1:4, c(1:3, NA)),
    infinite_sum = list(function(x, y) sum(x * y), 2, Inf)
  )
  for (case in surprises) {
    g <- expect_same_as_r(case[[1]], list(x, case[[2]]), list(x, case[[3]]))
    expect_gt(length(gpuSource(g)), 1)
    expect_identical(compilations_during(for (value in case[2:3]) g(x, value)), 0L)
  }
})

test_that("an endless loop can be interrupted, and the function still works", {
  g <- always(function(x, step) {
    for (i in seq_along(x)) while (x[i] < 3) x[i] <- x[i] + step
    x
  })
  expect_identical(g(c(0, 1), 1), c(3, 3))
  limited <- function(code) {
    setTimeLimit(elapsed = 0.5)
    on.exit(setTimeLimit())
    code
  }
  expect_error(limited(g(c(0, 1), 0)), gettext("reached elapsed time limit", domain = "R"))
  expect_identical(g(c(0, 1), 2), c(4, 3))
  expect_on_device(g)
})

labels <- function(x) {
  out <- character(length(x))
  for (i in seq_along(x)) out[i] <- deparse(x[i])
  out
}

test_that("`strict = TRUE` makes a loop that stays in R an error, every time", {
  g <- gpuCompile(labels, strict = TRUE)
  for (attempt in 1:2) {
    error <- expect_error(g(1:3), class = "gpucompile_unsupported")
    expect_match(conditionMessage(error), "for (i in seq_along(x))", fixed = TRUE)
    expect_match(conditionMessage(error), "Because .*`(deparse|out)")
  }
  applied <- gpuCompile(function(x) sapply(x, function(v) nchar(format(v))), strict = TRUE)
  expect_error(applied(1:3), class = "gpucompile_unsupported")
})

test_that("`strict = TRUE` allows other statements in R, and small work", {
  g <- gpuCompile(strict = TRUE, function(x) {
    for (i in seq_along(x)) x[i] <- x[i] * 2
    paste(x, "kg")
  })
  expect_identical(g(c(1, 2)), c("2 kg", "4 kg"))
})

test_that("a loop that stays in R is noted once", {
  g <- always(labels)
  note <- expect_message(value <- g(1:2), class = "gpucompile_note")
  expect_identical(value, labels(1:2))
  expect_match(conditionMessage(note), "for (i in seq_along(x))", fixed = TRUE)
  expect_match(conditionMessage(note), "gpuExplain()", fixed = TRUE)
  expect_silent(list(g(1:2), g(c(1.5, 2))))
})

test_that("with `offload = \"auto\"`, a loop is noted once it has proved slow", {
  g <- gpuCompile(function(pause) {
    for (i in 1:2) Sys.sleep(pause)
    pause * 2
  })
  expect_message(g(0.15), "Sys.sleep", class = "gpucompile_note")
  expect_silent(g(0.15))
})

test_that("the host can interpret the kernels' code, with no build and no launch", {
  withr::local_options(gpucompile.interpret = TRUE)
  f <- function(x) sapply(seq_along(x), function(i) sum(x[1:i]^2))
  g <- expect_same_as_r(f, list(runif(20)), on_device = FALSE)
  expect_setequal(gpuExplain(g)$where, "host")
  expect_equal(sum(gpuExplain(g)$launches), 0)
})
