test_that("code under a handler is compiled, and R runs the handler", {
  roots <- function(x) {
    sapply(x, function(v) {
      root <- tryCatch(sqrt(v), warning = function(w) -1)
      attempt <- try(if (v > 9) stop("large") else v, silent = TRUE)
      if (inherits(attempt, "try-error") || identical(v, 4)) 0 else root
    })
  }
  expect_parallel(expect_same_as_r(roots, list(c(1, 2, 4))))
  expect_same_as_r(roots, list(c(-1, 2)), list(c(10, 2)), on_device = FALSE)
})

test_that("a handler sees the warnings of vector arithmetic, and the errors of arguments", {
  expect_same_as_r(function(x) suppressWarnings(sqrt(x)), list(-1:1), on_device = FALSE)
  expect_same_as_r(
    function(x) tryCatch(sum(x * 2), error = function(e) NA), list(quote(stop("lazy"))),
    on_device = FALSE
  )
})

test_that("a helper chooses its method with match.arg()", {
  loss <- function(v, kind = c("square", "absolute", "abs")) {
    kind <- match.arg(kind)
    switch(kind, square = v^2, absolute = abs(v), abs = 0)
  }
  f <- function(x, kind) sapply(x, function(v) loss(v) + loss(v, kind))
  expect_same_as_r(f, list(-2:2, "abso"), list(-2:2, "abs"))
  expect_same_as_r(f, list(-2:2, "a"), on_device = FALSE)
})
