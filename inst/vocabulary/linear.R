# Linear systems and determinants of small matrices. Whatever is singular, or so nearly that
# rounding could decide, is left to R.

solve <- function(a, b, tol = 2.220446049250313e-16) {
  a <- .square(as.matrix(a))
  n <- nrow(a)
  if (missing(b)) {
    inverse <- .solved(a, n, function(i, j) as.double(i == j), tol)
    return(.with_dimnames(inverse, .labels(a, 2L), .labels(a, 1L)))
  }
  .assume(.rank(b) <= 2L && NROW(b) == n && length(b) > 0L, "`b` does not fit `a`")
  x <- .solved(a, NCOL(b), function(i, j) .as_double(b[[i + n * (j - 1L)]]), tol)
  .with_dimnames(if (is.matrix(b)) x else .reshape(x), .labels(a, 2L), .dimnames(b, 2L))
}

.square <- function(x) {
  .only_in_loops("LAPACK factorises a single matrix more quickly")
  .assume(is.matrix(x) && nrow(x) == ncol(x) && length(x) > 0L, "a matrix is not square")
  .as_double(x)
}

# An extra right-hand side of 1 and -1, each chosen to make its solution grow, estimates the size
# of the inverse (Cline, Moler, Stewart and Wilkinson, 1979).
.solved <- function(a, width, right_side, tol) {
  n <- nrow(a)
  augmented <- .grid(n, n + width + 1L, function(i, j) {
    if (j <= n) a[[i, j]] else if (j <= n + width) right_side(i, j - n) else 0
  })
  reduced <- .eliminated(augmented, TRUE)$cells
  x <- .substituted(n, width + 1L, TRUE, function(i, k) reduced[[i, k]], function(i, j, rest) {
    total <- reduced[[i, n + j]] - rest
    if (j > width) .grown(total) else total
  })
  condition <- n * max(abs(a)) * sum(abs(x[, width + 1L]))
  .assume(condition * max(tol, 2e-16) < 1e-4, "a matrix is singular, or nearly")
  .grid(n, width, function(i, j) x[[i, j]])
}

.grown <- function(x) x + (if (x < 0) -1 else 1)

# Gaussian elimination with partial pivoting. Only the upper triangle of `cells` means anything.
.eliminated <- function(cells, grows_last) {
  n <- nrow(cells)
  width <- ncol(cells)
  sign <- 1L
  for (k in seq_len(n)) {
    row <- k
    for (i in k + seq_len(n - k)) if (abs(cells[[i, k]]) > abs(cells[[row, k]])) row <- i
    if (row != k) sign <- -sign
    pivot <- cells[[row, k]]
    cells[[row, k]] <- cells[[k, k]]
    cells[[k, k]] <- pivot
    .assume(pivot == 0 | abs(pivot) > 1e-300 & abs(pivot) < Inf, "a pivot is NA or extreme")
    reciprocal <- if (pivot == 0) 0 else 1 / pivot
    for (j in k + seq_len(width - k)) {
      top <- cells[[row, j]]
      if (grows_last && j == width) top <- .grown(top)
      cells[[row, j]] <- cells[[k, j]]
      cells[[k, j]] <- top
      for (i in k + seq_len(n - k)) {
        cells[[i, j]] <- cells[[i, j]] - top * (cells[[i, k]] * reciprocal)
      }
    }
  }
  list(cells = cells, sign = sign)
}

# Solves a triangular system for `width` right-hand sides. `remainder(i, j, rest)` takes from one
# of those the terms that are known.
.substituted <- function(n, width, is_upper, cell, remainder) {
  x <- .reshape(double(n * width), n, width)
  for (j in seq_len(width)) {
    for (step in seq_len(n)) {
      rest <- 0
      i <- .from_end(step, n, is_upper)
      for (k in (if (is_upper) i else 0L) + seq_len(step - 1L)) {
        rest <- rest + cell(i, k) * x[[k, j]]
      }
      unknown <- remainder(i, j, rest) / cell(i, i)
      .assume(abs(unknown) < Inf, "a linear system is singular, or holds NA")
      x[[i, j]] <- unknown
    }
  }
  x
}

backsolve <- function(r, x, k = ncol(r), upper.tri = TRUE, transpose = FALSE) {
  .only_in_loops("BLAS solves a single system more quickly")
  r <- .as_double(as.matrix(r))
  n <- .size(k)
  .assume(.rank(x) <= 2L && length(x) > 0L, "`x` is an array, or empty")
  .assume(n > 0L && n <= min(nrow(r), ncol(r), NROW(x)), "`k` does not fit the system")
  solution <- .substituted(
    n, NCOL(x), xor(upper.tri, transpose),
    function(i, k) if (transpose) r[[k, i]] else r[[i, k]],
    function(i, j, rest) x[[i + NROW(x) * (j - 1L)]] - rest
  )
  if (is.matrix(x)) solution else .reshape(solution)
}

forwardsolve <- function(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE) {
  l <- as.matrix(l)
  backsolve(l, x, k, upper.tri, transpose)
}

chol <- function(x, pivot = FALSE) {
  .assume(!pivot, "`chol()` is asked to pivot")
  x <- .square(as.matrix(x))
  n <- nrow(x)
  root <- .reshape(double(n * n), n, n)
  for (j in seq_len(n)) {
    for (i in seq_len(j)) {
      rest <- x[[i, j]]
      for (k in seq_len(i - 1L)) rest <- rest - root[[k, i]] * root[[k, j]]
      .assume(i < j | rest > 1e-11 * abs(x[[j, j]]), "a matrix is not clearly positive definite")
      root[[i, j]] <- if (i < j) rest / root[[i, i]] else sqrt(rest)
    }
  }
  .like(root, x)
}

chol2inv <- function(x, size = NCOL(x)) {
  x <- as.matrix(x)
  tcrossprod(backsolve(x, .diagonal(1, .size(size), .size(size)), size))
}

det <- function(x) {
  parts <- .log_determinant(x)
  parts$sign * exp(parts$modulus)
}

.log_determinant <- function(x) {
  .assume(all(is.finite(.square(x))), "a matrix holds NA or infinities")
  reduced <- .eliminated(.reshape(.as_double(x), nrow(x), nrow(x)), FALSE)
  modulus <- 0
  sign <- reduced$sign
  for (pivot in .diagonal_of(reduced$cells)) {
    modulus <- modulus + log(abs(pivot))
    if (pivot < 0) sign <- -sign
  }
  list(modulus = modulus, sign = if (modulus == -Inf) 1L else sign)
}

norm <- function(x, type = "O") {
  .assume(type == "2" || is.matrix(x) && is.numeric(x), "`norm()` is not given a numeric matrix")
  .assume(length(x) > 0L, "`norm()` is given nothing")
  sizes <- abs(.as_double(x))
  switch(type,
    O = , o = , `1` = max(colSums(sizes)),
    I = , i = max(rowSums(sizes)),
    M = , m = max(sizes),
    `F` = , f = , E = , e = .euclidean_length(sizes),
    `2` = if (.assume(NCOL(x) == 1L, "the spectral norm needs LAPACK")) .euclidean_length(sizes),
    .unsupported("`norm()` is asked for an unknown type")
  )
}

.euclidean_length <- function(x) {
  squares <- sum(x^2)
  .assume(squares > 1e-280 & squares < Inf || all(x == 0), "a square is NA or out of range")
  sqrt(squares)
}

mahalanobis <- function(x, center, cov, inverted = FALSE) {
  .assume(.rank(x) <= 2L && .rank(center) == 1L, "`mahalanobis()` is given an array")
  points <- if (is.matrix(x)) x else matrix(x, 1L)
  if (!isFALSE(center)) points <- sweep(points, 2L, center)
  precision <- if (inverted) cov else solve(cov)
  .relabel(.reshape(rowSums(points %*% precision * points)), 1L, .dimnames(x, 1L))
}
