# Matrices whose dimnames are a list of NULLs, as MASS::mvrnorm() makes them.

withr::local_options(gpucompile.interpret = TRUE)

listed <- function(x) {
  dimnames(x) <- list(NULL, NULL)
  x
}
m <- matrix(sin(1:12), 4)

# A function of x that evaluates `code` in a loop, with z as x or as `made` of it.
looping <- function(code, made) {
  eval(bquote(function(x) {
    lapply(1:2, function(i) {
      z <- .(made)
      .(code)
    })
  }))
}

expect_both_ways <- function(codes, ...) {
  for (code in codes) {
    suppressMessages(expect_same_as_r(looping(code, quote(x)), list(listed(m)), list(m), ...))
    suppressMessages(expect_same_as_r(looping(code, quote(listed(x * i))), list(m), ...))
  }
}

test_that("their numbers are compiled", {
  expect_both_ways(alist(z[i, ] * 2, colMeans(t(z)), crossprod(z), cor(z), drop(z %*% 1:3)))
})

test_that("the list is never lost", {
  expect_both_ways(on_device = FALSE, alist(
    z, z * i, t(z), z[1:2, ], z > 0, dimnames(z), list(a = -z), sweep(z, 2, 1:3), head(z, 2),
    ifelse(z > 0, 1, 0), identical(z, unname(z)), replace(z, i, 0), aperm(z), diff(z), format(z)
  ))
})
