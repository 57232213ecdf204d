# Compiled code that is measured to lose goes back to R. Here a step of it is made to sleep.

local_slow_algebra <- function(seconds, frame = parent.frame()) {
  real <- compute_in_r
  replace <- function(fun) utils::assignInNamespace("compute_in_r", fun, "gpucompile")
  withr::defer(replace(real), frame)
  replace(function(...) {
    Sys.sleep(seconds)
    real(...)
  })
}

outside <- NULL
project <- function(a, x) {
  copy <- x * 1
  outside <<- rnorm(1)
  for (i in seq_along(x)) x[i] <- x[i] * 2 + 1
  list(solve(a, x[seq_len(nrow(a))]), x, copy)
}
square <- diag(200) + 1 / outer(1:200, 1:200, "+")

test_that("a region that loses goes back to R for work of that size, and says so", {
  local_slow_algebra(0.5)
  g <- gpuCompile(project)
  args <- list(square, sin(1:3000))
  want <- observe_call(project, args)
  places <- vapply(1:5, function(call) {
    expect_identical(unname(differences(want, observe_call(g, args), 1e-12)), character())
    gpuExplain(g)$where[[1]]
  }, "")
  expect_identical(places, c("host", "host", "host", "R", "R"))
  expect_identical(gpuExplain(g)$reason[[1]], "R was measured to be quicker")
  g(square, sin(1:300000))
  expect_true(any(gpuExplain(g)$where != "R"))
})
