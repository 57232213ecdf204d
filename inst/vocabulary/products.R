# Matrix and outer products.

`%*%` <- function(x, y) {
  x_is_carried <- .is_carried(x)
  y_is_carried <- .is_carried(y)
  x <- .unnamed_matrix(x)
  y <- .unnamed_matrix(y)
  .check_factors(x, y)
  inner <- if (.is_surely_matrix(y)) nrow(y) else .inner_extent(x, y)
  .assume(!is.matrix(x) || .extent(x, 2L) == inner, "matrices are not conformable")
  .assume(!is.matrix(y) || .extent(y, 1L) == inner, "matrices are not conformable")
  a <- .reshape(x, .across(x, inner, 1L, x_is_carried), inner)
  b <- .reshape(y, inner, .across(y, inner, 2L, y_is_carried))
  product <- .product(
    nrow(a), ncol(b), inner, function(i, k) a[[i, k]], function(k, j) b[[k, j]],
    function(size) .in_r("a %*% b", size, a, b)
  )
  .with_own_dimnames(product, .dimnames(x, 1L), .dimnames(y, 2L))
}

crossprod <- function(x, y = NULL) {
  force(x)
  if (is.null(y)) y <- x
  .check_factors(x, y)
  .assume(NROW(x) == NROW(y), "matrices are not conformable")
  a <- .reshape(x, NROW(x), NCOL(x))
  b <- .reshape(y, NROW(x), NCOL(y))
  product <- .product(
    ncol(a), ncol(b), nrow(a), function(i, k) a[[k, i]], function(k, j) b[[k, j]],
    function(size) .in_r("crossprod(a, if (!identical(a, b)) b)", size, a, b)
  )
  .with_own_dimnames(product, .dimnames(x, 2L), .dimnames(y, 2L))
}

tcrossprod <- function(x, y = NULL) {
  force(x)
  if (is.null(y)) y <- x
  .check_factors(x, y)
  .assume(is.matrix(x) == is.matrix(y), "`tcrossprod()` is given a matrix and a vector")
  .assume(NCOL(x) == NCOL(y), "matrices are not conformable")
  a <- .reshape(x, NROW(x), NCOL(x))
  b <- .reshape(y, NROW(y), NCOL(x))
  product <- .product(
    nrow(a), nrow(b), ncol(a), function(i, k) a[[i, k]], function(k, j) b[[j, k]],
    function(size) .in_r("tcrossprod(a, if (!identical(a, b)) b)", size, a, b)
  )
  .with_own_dimnames(product, .dimnames(x, 1L), .dimnames(y, 1L))
}

.check_factors <- function(x, y) {
  .assume(length(x) > 0L & length(y) > 0L, "a factor of a matrix product is empty")
  .assume(.rank(x) <= 2L && .rank(y) <= 2L, "a factor of a matrix product is an array")
}

.is_surely_matrix <- function(x) .is_constant(is.matrix(x)) && is.matrix(x)

.inner_extent <- function(x, y) {
  if (is.matrix(x) || is.matrix(y)) {
    return(if (is.matrix(x)) .extent(x, 2L) else .extent(y, 1L))
  }
  .assume(length(x) == length(y), "vectors are not conformable")
  length(x)
}

# The outer extent of a factor. A vector lies along the inner dimension, or across it if that has
# extent 1. What starts a loop as a vector is likely to go on as one row or column.
.across <- function(x, inner, dimension, is_carried) {
  if (is_carried && !.is_surely_matrix(x) && .expect(length(x) == inner)) {
    return(1L)
  }
  if (is.matrix(x)) {
    return(.extent(x, dimension))
  }
  .assume(length(x) == inner || inner == 1L, "matrices are not conformable")
  if (.expect(length(x) == inner)) 1L else length(x)
}

# A product that is only a few cells wide or deep is bound by memory, so BLAS has no advantage.
.product <- function(nrow, ncol, inner, left, right, by_blas) {
  is_real <- !is.complex(left(1L, 1L)) && !is.complex(right(1L, 1L))
  is_thin <- nrow < 8L | ncol < 8L | inner <= 32L
  if (is_real && !.expect(is_thin | .is_small_work(nrow, ncol, inner))) {
    return(.reshape(by_blas(nrow * ncol), nrow, ncol))
  }
  .grid(nrow, ncol, function(i, j) {
    total <- 0
    for (k in seq_len(inner)) total <- total + .widened(left(i, k)) * right(k, j)
    .assume(is_real || is.finite(total), "a complex product is not finite, which BLAS decides")
    total
  })
}

.widened <- function(x) if (is.complex(x)) x else .as_double(x)

# Whether i * j * k multiplications are too few to be worth a call of R's BLAS or LAPACK.
.is_small_work <- function(i, j, k) as.double(i) * j * k < 2e6

outer <- function(X, Y, FUN = "*", ...) {
  .assume(.rank(X) == 1L & .rank(Y) == 1L, "`outer()` is given a matrix")
  .assume(length(.atoms(X)) > 0L && length(.atoms(Y)) > 0L, "`outer()` is given nothing")
  # By this name, and only so, it is a matrix product and gives doubles.
  is_product <- is.character(FUN) && FUN == "*"
  x <- .reshape(if (is_product) .widened(X) else X)
  FUN <- .function(FUN)
  values <- FUN(rep(x, length(Y)), rep(.reshape(Y), each = length(X)), ...)
  if (is_product) values <- values + 0 # BLAS adds each to zero, which leaves no -0
  .with_dimnames(`dim<-`(values, c(length(X), length(Y))), .names(X), .names(Y))
}

`%o%` <- function(X, Y) outer(X, Y)

kronecker <- function(X, Y) {
  .assume(is.matrix(X) | is.matrix(Y), "`kronecker()` is given no matrix")
  .check_factors(X, Y)
  x <- .reshape(X, NROW(X), NCOL(X))
  y <- .reshape(Y, NROW(Y), NCOL(Y))
  .grid(nrow(x) * nrow(y), ncol(x) * ncol(y), function(i, j) {
    .as_double(x[[(i - 1L) %/% nrow(y) + 1L, (j - 1L) %/% ncol(y) + 1L]]) *
      y[[(i - 1L) %% nrow(y) + 1L, (j - 1L) %% ncol(y) + 1L]]
  })
}

`%x%` <- function(X, Y) kronecker(X, Y)
