general <- matrix(sin(1:25)^3, 5, dimnames = list(letters[1:5], LETTERS[1:5]))
definite <- crossprod(general) + diag(5)
sides <- matrix(1:10, 5, dimnames = list(NULL, c("u", "v")))

test_that("systems are solved, with R's names", {
  f <- function(a, b) list(solve(a, b) * 1, solve(a), det(a))
  expect_same_as_r(f, list(general + diag(5), sides))
  expect_same_as_r(function(a, b) solve(a, b) * solve(4L)[[1]], list(definite, cos(1:5)))
})

test_that("singular, ill-conditioned and indefinite matrices are left to R", {
  hilbert <- 1 / outer(1:13, 1:13, "+")
  # No pivot of this one is small.
  triangle <- diag(60) - upper.tri(diag(60))
  matrices <- list(hilbert, triangle, matrix(1, 2, 2), diag(c(1, NA)), matrix(1:6 / 2, 2))
  for (f in list(function(a) solve(a) * 1, function(a) chol(a) * 1)) {
    do.call(expect_same_as_r, c(f, lapply(matrices, list), on_device = FALSE))
  }
})

test_that("Cholesky factors and triangular systems", {
  f <- function(a, b) {
    u <- chol(a) * 1
    list(
      u, chol2inv(u), backsolve(u, b), backsolve(a, b[, 1], transpose = TRUE), forwardsolve(a, b, 3)
    )
  }
  expect_same_as_r(f, list(definite, sides))
})

test_that("norms, distances and Kronecker products", {
  f <- function(a, v) {
    list(
      norm(a) * 1, norm(a, "F"), norm(a, "I"), norm(a, "M"), norm(v, "2"), mahalanobis(a, v, a),
      mahalanobis(v, FALSE, a, TRUE), kronecker(a, 1:2), det(a * 0)
    )
  }
  expect_same_as_r(f, list(definite, cos(1:5)))
})

test_that("each iteration of a parallel loop has a system of its own", {
  f <- function(a, ridges) {
    sapply(ridges, function(r) {
      s <- a + diag(r, 5)
      c(solve(s, a[, 1]), chol(s)[5, 5], determinant(s)$modulus, eigen(s)$values)
    })
  }
  in_both_shapes({
    g <- expect_same_as_r(f, list(unname(definite), 1:37 / 7))
    expect_equal(gpuExplain(g)$where[[1]], "parallel")
  })
})

test_that("large matrices go to BLAS and LAPACK, as steps of a loop", {
  f <- function(a, steps) {
    total <- 0
    for (step in seq_len(steps)) {
      s <- crossprod(a) + tcrossprod(a) + diag(nrow(a))
      a <- backsolve(chol(s), a %*% solve(s) + a, transpose = TRUE)
      total <- total + det(s)
    }
    list(a, total)
  }
  a <- matrix(sin((1:240^2)^2), 240) / 40
  g <- expect_same_as_r(f, list(a, 2L), tolerance = 1e-10)
  expect_equal(gpuExplain(g)$where[[1]], "host")
  expect_same_as_r(function(a) solve(a) * 2, list(a), list(a * 0), on_device = FALSE)
})

test_that("least squares, and the names of a diagonal", {
  f <- function(x, y) list(qr.solve(x, y) * 1, diag(crossprod(x)), diag(x[, 1:2] %*% diag(2)))
  expect_same_as_r(f, list(general[, 1:3], sides))
  expect_same_as_r(f, list(general[, c(1, 2, 1)], sides), on_device = FALSE)
})

test_that("complex matrices are multiplied", {
  f <- function(z) {
    waves <- exp(outer(seq_along(z) - 1, 0:3) * -0.5i * pi)
    list(round(waves %*% z, 6), is.finite(z), outer(z, 1:2))
  }
  expect_same_as_r(f, list(c(1, 2i, 3, 4 + 1i)))
})
