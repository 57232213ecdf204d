plain <- matrix(c(1.5, -2, 3, 4, 0.5, 6), 2)
labelled <- matrix(1:6, 2, dimnames = list(c("a", "b"), c("x", "y", "z")))

test_that("matrix() and array() recycle and work out extents", {
  expect_same_as_r(
    function(x, n, p) {
      list(
        matrix(x, n, p) * 1L, matrix(x, n, p, byrow = TRUE), matrix(x), matrix(x, nrow = n),
        matrix(x, ncol = p, dimnames = NULL), matrix(nrow = n, ncol = p), array(x, c(n, p, 2)),
        array(x, dim = c(p, n))
      )
    },
    list(1:6, 2, 3), list(1:6, 6, 3), list(0, 2L, 3L), list(labelled, 3, 2)
  )
  expect_same_as_r(
    function(x, n, p) matrix(x, n, p) * 1L,
    list(1:6, 2, 2), list(1:6, 4, 4), list(1:2, 0, 2), list(integer(), 2, 2), list(1:2, -1, 2),
    on_device = FALSE
  )
})

test_that("dimensions are read and set", {
  expect_same_as_r(
    function(x) list(x * 2L, dim(x), nrow(x), ncol(x), NROW(x), NCOL(x)),
    list(1:3), list(labelled), list(array(1:24, 2:4))
  )
  expect_same_as_r(
    function(x, d) {
      x <- x * 2L
      dim(x) <- d
      x
    },
    list(1:6, 2:3), list(1:6, 1:3), list(labelled, NULL), list(scale(plain), c(3, 2))
  )
})

test_that("t() and drop() carry names and other attributes", {
  expect_same_as_r(
    function(x) list(t(x) * 1L, drop(x)),
    list(plain), list(plain[, 1, drop = FALSE]), list(labelled), list(labelled[1, , drop = FALSE]),
    list(labelled[1, 1, drop = FALSE]), list(c(a = 1, b = 2)), list(scale(plain))
  )
})

test_that("diagonals and triangles", {
  expect_same_as_r(function(x) diag(x) * 1L, list(3), list(c(2L, NA)), list(plain))
  expect_same_as_r(
    function(x) list(diag(2, 3) * 2, diag(1:2, 2, 3), row(x), upper.tri(x), lower.tri(x, TRUE)),
    list(labelled)
  )
})

test_that("matrix products promote vectors as R does", {
  expect_same_as_r(
    function(x, y) x %*% y * 1,
    list(plain, t(plain)), list(plain, c(1, NA, 3)), list(plain[, 1, drop = FALSE], c(1, 2)),
    list(1:2, labelled), list(1:2, labelled[1, , drop = FALSE]), list(1:3, 3:1),
    list(labelled, t(labelled))
  )
  expect_same_as_r(
    function(x, y) x %*% y * 1, list(plain, plain), list(1:2, 1:3), list(plain, 1:6),
    on_device = FALSE
  )
  expect_same_as_r(
    function(x) list(crossprod(x) * 1, tcrossprod(x), crossprod(x, seq_len(NROW(x)))),
    list(labelled), list(c(a = 1, b = 2))
  )
})

test_that("outer() calls its function once, on vectors", {
  expect_same_as_r(
    function(x, y) {
      share <- function(a, b, k) a / sum(b) + k
      list(outer(x, y) * 1L, x %o% y, outer(x, y, "-"), outer(x, y, share, 2))
    },
    list(1:3, 1:2), list(c(a = 1, b = NA), c(z = 2))
  )
})

test_that("rows and columns are summed and averaged", {
  expect_same_as_r(
    function(x) list(rowSums(x) * 1L, colSums(x, na.rm = TRUE), rowMeans(x, TRUE), colMeans(x)),
    list(plain), list(replace(plain, 1:2, NA)), list(plain[0, ]), list(labelled), list(plain > 1)
  )
})

test_that("cbind() and rbind() recycle, and name their results", {
  expect_same_as_r(
    function(m, v) {
      list(
        cbind(1L, m) * 1L, cbind(v, m, twice = 2L * v, NULL), rbind(v, v > 1),
        rbind(t(m), v + 1L), cbind(v[1], 1:2)
      )
    },
    list(plain, 1:2), list(labelled, c(p = 1, q = 2))
  )
  expect_same_as_r(
    function(n) {
      rows <- NULL
      for (i in seq_len(n)) rows <- rbind(rows, c(i, i^2))
      rows
    },
    list(3),
    on_device = FALSE
  )
  expect_same_as_r(function(m, v) cbind(m, v) * 2, list(plain, 1:3), on_device = FALSE)
})

test_that("an outer product has no negative zero, as it is a matrix product", {
  expect_same_as_r(function(x, y) 1 / outer(x, y), list(c(0, 1), c(-1, 2)))
})
