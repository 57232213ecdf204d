test_that("gpuSapply() gives what sapply() does", {
  noisy <- function(x) {
    message("at ", x)
    if (x > 2) stop("too large") else log(-x / 2)
  }
  cases <- list(
    list(1:3, function(i, k) i * k, k = 2),
    list(c(a = 1, b = 4), function(x) c(low = x, high = 2 * x)),
    list(c("a", "bb"), nchar),
    list(c("a", "bb"), "nchar", USE.NAMES = FALSE),
    list(list(p = 1:3, q = 2.5), sum),
    list(1:3, "-"),
    list(1:3, seq_len),
    list(1:2, diag, nrow = 2, simplify = "array"),
    list(1:2, sqrt, simplify = FALSE),
    list(data.frame(u = 1:2, v = 3:4), mean),
    list(NULL, identity),
    list(1:2, function(i, code) code, quote(quote(a + b))),
    list(1:3, function(i) runif(1)),
    list(1:2, noisy),
    list(1:3, noisy)
  )
  for (case in cases) {
    wrong <- differences(observe_call(sapply, case), observe_call(gpuSapply, case), 1e-12)
    expect_identical(unname(wrong), character())
  }
  local_name <- function(i) -i
  expect_identical(gpuSapply(1:2, "local_name", .macroParms = "k"), c(-1L, -2L))
})

test_that("a compiled FUN lends its options and shows the run", {
  skip_without_device()
  x <- sin(1:20)
  moment <- function(power, x) mean(abs(x)^power)
  g <- gpuCompile(moment, offload = "always")
  expect_equal(gpuSapply(1:4, g, x = x + 1), sapply(1:4, moment, x = x + 1), tolerance = 1e-12)
  expect_on_device(g)
  expect_identical(gpuExplain(g)$where[1], "parallel")
  expect_length(gpuSource(g), 1)
  expect_error(gpuSapply(1:2, gpuCompile(function(i) date(), strict = TRUE)), "strict")
})

test_that("code is compiled once for closures with other values, and their data are let go", {
  skip_without_device()
  collected <- 0
  noise <- function(scale) {
    reg.finalizer(environment(), function(frame) collected <<- collected + 1)
    function(i) scale * runif(1)
  }
  draw <- function(scale) withr::with_seed(1, gpuSapply(1:50, noise(scale), rng = "parallel"))
  expect_identical(draw(2), 2 * draw(1))
  expect_false(identical(draw(1), withr::with_seed(1, runif(50))))
  kept <- the$sapplies[[1]]$g
  expect_length(gpuSource(kept), 1)
  expect_false(any(gpuExplain(kept)$where == "R"))
  gc()
  expect_identical(collected, 3)
})

test_that("only so many functions are kept", {
  shelf <- new.env()
  compiled <- function(i) {
    compiled_sapply(as.function(list(i)), default_options(), TRUE, TRUE, shelf)
  }
  first <- compiled(0)
  for (i in 1:40) {
    compiled(i)
    compiled(0)
  }
  expect_length(shelf$sapplies, 32)
  expect_true(identical(state_of(compiled(0)), state_of(first)))
  expect_identical(default_options(), state_of(gpuCompile(identity))$options)
})

test_that("gpuSapply() checks its arguments", {
  expect_error(gpuSapply(1), "`FUN` is missing", class = "gpucompile_bad_argument")
  expect_error(gpuSapply(1, 2), "`FUN` must be", class = "gpucompile_bad_argument")
  expect_error(gpuSapply(1, "no_such"), "no_such", class = "gpucompile_bad_argument")
  expect_error(gpuSapply(1, sqrt, cl = 2), "`cl` must be", class = "gpucompile_bad_argument")
  expect_error(gpuSapply(1, sqrt, rng = "x"), "`rng` must be", class = "gpucompile_bad_argument")
})
