test_that("gpuBenchmark() times both functions on arguments that are evaluated once", {
  skip_without_device()
  g <- gpuCompile(function(x) sum(x^2), offload = "always")
  evaluations <- 0
  timing <- gpuBenchmark(g, x = c(evaluations <- evaluations + 1, 2))
  expect_identical(evaluations, 1)
  expect_s3_class(timing, "gpuBenchmark")
  expect_identical(timing[c("launches", "agrees")], list(launches = 1, agrees = TRUE))
  expect_length(timing$first_call, 1)
  expect_identical(timing$speedup, median(timing$original) / median(timing$compiled))
  withr::local_pdf(NULL)
  expect_identical(expect_invisible(plot(timing, main = "Squares")), timing)
  expect_true(graphics::par("xlog"))
})

test_that("the original is timed warm, unless it is too slow to wait for", {
  calls <- 0
  count <- function() calls <<- calls + 1
  timing <- time_original(count, random_state())
  expect_identical(c(timing$value, length(timing$seconds)), c(1, calls - 2))
  calls <- 0
  expect_length(time_original(count, random_state(), long = clock_tick)$seconds, 1)
  expect_identical(calls, 1)
})

test_that("the timing starts again after a call that builds a kernel", {
  skip_without_device()
  g <- gpuCompile(function(x) sum(x^2), offload = "always")
  calls <- 0
  builds_at_second <- function() if ((calls <<- calls + 1) > 1) g(c(1, 2))
  timing <- time_compiled(builds_at_second, random_state(), g)
  expect_identical(timing[c("value", "launches")], list(value = 5, launches = 1))
})

test_that("both get the same seed, and the stream moves on by one call", {
  withr::local_seed(1)
  g <- gpuCompile(function() {
    print("noise")
    warning("noise")
    runif(1)
  })
  expect_true(expect_silent(gpuBenchmark(g))$agrees)
  expect_identical(runif(1), withr::with_seed(1, runif(2)[2]))
})

test_that("values that differ are a warning, unless the options account for it", {
  skip_without_device()
  count <- 0
  counter <- gpuCompile(function() count <<- count + 1)
  expect_warning(timing <- gpuBenchmark(counter), class = "gpucompile_disagreement")
  expect_false(timing$agrees)
  drawn <- expect_silent(gpuBenchmark(gpuCompile(function(n) runif(n), rng = "parallel"), 10))
  expect_identical(drawn$agrees, NA)
  expect_output(print(drawn), "can't be expected to agree.*parallel")
  rounded <- compare_values(1, 1 + 1e-7, list(rng = "R", precision = "single"), FALSE)
  expect_identical(rounded$agrees, NA)
})

test_that("a benchmark prints its times and its verdict", {
  timing <- structure(class = "gpuBenchmark", list(
    original = 2.5, compiled = c(0.001, 0.002, 0.004), first_call = 0.3, speedup = 1250,
    launches = 1, agrees = TRUE, differences = character()
  ))
  expect_snapshot(timing)
  timing[c("launches", "agrees", "differences")] <- list(0, FALSE, "Mean relative difference: 1")
  expect_snapshot(timing)
})

test_that("gpuBenchmark() wants a compiled function, and passes its errors on", {
  expect_error(gpuBenchmark(sum, 1), class = "gpucompile_bad_argument")
  sinks <- sink.number()
  expect_error(gpuBenchmark(gpuCompile(function() stop("its own"))), "its own")
  expect_identical(sink.number(), sinks)
})
