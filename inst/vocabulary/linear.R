# Linear systems and determinants. Small ones are done in kernels, and large ones by R's LAPACK.
# Whatever is singular, or so nearly that rounding could decide, is left to R.

solve <- function(a, b, tol = 2.220446049250313e-16) {
  a <- .square(as.matrix(a))
  n <- nrow(a)
  if (missing(b)) b <- .with_dimnames(.diagonal(1, n, n), 0L, .labels(a, 1L))
  .assume(.rank(b) <= 2L && NROW(b) == n && length(b) > 0L, "`b` does not fit `a`")
  sides <- .reshape(.as_double(b), n, NCOL(b))
  x <- if (.expect(.is_small_work(n, n, n / 3 + NCOL(b)) | tol != 2.220446049250313e-16)) {
    .solved(a, sides, tol)
  } else {
    .reshape(.in_r("solve(a, b)", length(b), a, sides), n, NCOL(b))
  }
  .with_dimnames(if (is.matrix(b)) x else .reshape(x), .labels(a, 2L), .dimnames(b, 2L))
}

.square <- function(x) {
  .assume(is.matrix(x) && nrow(x) == ncol(x) && length(x) > 0L, "a matrix is not square")
  .as_double(x)
}

# An extra right-hand side of 1 and -1, each chosen to make its solution grow, estimates the size
# of the inverse (Cline, Moler, Stewart and Wilkinson, 1979).
.solved <- function(a, b, tol) {
  n <- nrow(a)
  width <- ncol(b)
  augmented <- .grid(n, n + width + 1L, function(i, j) {
    if (j <= n) a[[i, j]] else if (j <= n + width) b[[i, j - n]] else 0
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
    row <- .pivot_row(cells, k)
    if (row != k) sign <- -sign
    pivot <- cells[[row, k]]
    cells[[row, k]] <- cells[[k, k]]
    cells[[k, k]] <- pivot
    .assume(pivot == 0 | abs(pivot) > 1e-300 & abs(pivot) < Inf, "a pivot is NA or extreme")
    reciprocal <- 1 / (pivot + (pivot == 0))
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

.pivot_row <- function(cells, k) {
  row <- k
  for (i in k + seq_len(nrow(cells) - k)) if (abs(cells[[i, k]]) > abs(cells[[row, k]])) row <- i
  row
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
  r <- .as_double(as.matrix(r))
  n <- .size(k)
  .assume(.rank(.numbers(x)) <= 2L && length(x) > 0L, "`x` is an array, or empty")
  .assume(n > 0L && n <= min(nrow(r), ncol(r), NROW(x)), "`k` does not fit the system")
  cell <- function(i, k) if (transpose) r[[k, i]] else r[[i, k]]
  side <- function(i, j, rest = 0) x[[i + NROW(x) * (j - 1L)]] - rest
  is_upper <- xor(upper.tri, transpose)
  solution <- if (.expect(NCOL(x) < 8L | .is_small_work(n, n / 2, NCOL(x)))) {
    .substituted(n, NCOL(x), is_upper, cell, side)
  } else {
    .substituted_by_blas(.grid(n, n, cell), .grid(n, NCOL(x), side), is_upper)
  }
  if (is.matrix(x)) solution else .reshape(solution)
}

.substituted_by_blas <- function(a, b, is_upper) {
  n <- length(b)
  x <- if (is_upper) .in_r("backsolve(a, b)", n, a, b) else .in_r("forwardsolve(a, b)", n, a, b)
  .reshape(x, nrow(b), ncol(b))
}

forwardsolve <- function(l, x, k = ncol(l), upper.tri = FALSE, transpose = FALSE) {
  l <- as.matrix(l)
  backsolve(l, x, k, upper.tri, transpose)
}

chol <- function(x, pivot = FALSE) {
  .assume(!pivot, "`chol()` is asked to pivot")
  x <- .square(as.matrix(x))
  n <- nrow(x)
  is_small <- .expect(.is_small_work(n, n, n / 6))
  .like(if (is_small) .reshape(.cholesky(x, n)) else .in_r("chol(a)", n * n, x, 0), x)
}

.cholesky <- function(x, n) {
  root <- .reshape(double(n * n), n, n)
  for (j in seq_len(n)) {
    for (i in seq_len(j)) {
      rest <- x[[i, j]]
      for (k in seq_len(i - 1L)) rest <- rest - root[[k, i]] * root[[k, j]]
      .assume(i < j | rest > 1e-11 * abs(x[[j, j]]), "a matrix is not clearly positive definite")
      root[[i, j]] <- if (i < j) rest / root[[i, i]] else sqrt(rest)
    }
  }
  root
}

chol2inv <- function(x, size = NCOL(x)) {
  x <- as.matrix(.numbers(x))
  tcrossprod(backsolve(x, .diagonal(1, .size(size), .size(size)), size))
}

# Least squares by Householder's reflections. R sets aside a column that is nearly dependent.
qr.solve <- function(a, b, tol = 1e-7) {
  a <- .as_double(as.matrix(a))
  n <- nrow(a)
  p <- ncol(a)
  if (missing(b)) b <- .diagonal(1, nrow(.square(a)), n)
  .assume(p > 0L && p <= n, "`qr.solve()` is given a wide matrix, or nothing")
  .assume(.rank(b) <= 2L && NROW(b) == n, "`b` does not fit `a`")
  reduced <- .reshape(c(.reshape(a), .reshape(b)), n, p + NCOL(b))
  for (k in seq_len(p)) {
    below <- k:n
    mirror <- reduced[below, k]
    size <- sqrt(sum(mirror^2)) * (if (mirror[[1L]] < 0) -1 else 1)
    .assume(abs(size) > 10 * max(tol, 1e-7) * sqrt(sum(a[, k]^2)), "a matrix is nearly singular")
    mirror[[1L]] <- mirror[[1L]] + size
    for (j in k:ncol(reduced)) {
      share <- sum(mirror * reduced[below, j]) / (size * mirror[[1L]])
      reduced[below, j] <- reduced[below, j] - share * mirror
    }
  }
  remainder <- function(i, j, rest) reduced[[i, p + j]] - rest
  x <- .substituted(p, NCOL(b), TRUE, function(i, k) reduced[[i, k]], remainder)
  .with_dimnames(if (is.matrix(b)) x else .reshape(x), .labels(a, 2L), .dimnames(b, 2L))
}

det <- function(x) {
  parts <- .log_determinant(x)
  parts$sign * exp(parts$modulus)
}

determinant <- function(x, logarithm = TRUE) {
  parts <- .log_determinant(x)
  modulus <- if (logarithm) parts$modulus else exp(parts$modulus)
  .instance(modulus = .obscure(modulus), sign = parts$sign)
}

.log_determinant <- function(x) {
  .assume(all(is.finite(.square(x))), "a matrix holds NA or infinities")
  n <- nrow(x)
  if (!.expect(.is_small_work(n, n, n / 3))) {
    parts <- .in_r("unlist(determinant(a))", 2L, x, 0)
    return(list(modulus = parts[[1L]], sign = as.integer(parts[[2L]])))
  }
  reduced <- .eliminated(.reshape(.as_double(x), n, n), FALSE)
  modulus <- 0
  sign <- reduced$sign
  for (pivot in .diagonal_of(reduced$cells)) {
    modulus <- modulus + log(abs(pivot))
    if (pivot < 0) sign <- -sign
  }
  list(modulus = modulus, sign = if (modulus == -Inf) 1L else sign)
}

# Only the values, since which vectors LAPACK picks cannot be foreseen.
eigen <- function(x, symmetric, only.values = FALSE) {
  x <- .square(as.matrix(x))
  n <- nrow(x)
  force(only.values)
  is_symmetric <- if (missing(symmetric)) all(abs(x - t(x)) <= 1e-14 * abs(x)) else symmetric
  .assume(is_symmetric && all(is.finite(x)), "a matrix is not symmetric, or not finite")
  .instance(values = if (.in_loop() && .expect(n <= 32L)) {
    mirrored <- .grid(n, n, function(i, j) x[[max(i, j), min(i, j)]])
    sort(.jacobi_values(mirrored, n), decreasing = TRUE)
  } else {
    .in_r("eigen(a, TRUE, TRUE)$values", n, x, 0)
  })
}

# Rotations clear each cell off the diagonal in turn, until all are negligible.
.jacobi_values <- function(x, n) {
  negligible <- 1e-17 * .euclidean_length(x)
  repeat {
    is_done <- TRUE
    for (q in seq_len(n)) {
      for (p in seq_len(q - 1L)) {
        cell <- x[[p, q]]
        if (abs(cell) <= negligible) next
        is_done <- FALSE
        ratio <- (x[[q, q]] - x[[p, p]]) / (2 * cell)
        tangent <- (if (ratio < 0) -1 else 1) / (abs(ratio) + sqrt(1 + ratio^2))
        cosine <- 1 / sqrt(1 + tangent^2)
        first <- x[[p, p]] - tangent * cell
        second <- x[[q, q]] + tangent * cell
        for (k in seq_len(n)) {
          left <- x[[k, p]]
          right <- x[[k, q]]
          x[[k, p]] <- x[[p, k]] <- cosine * (left - tangent * right)
          x[[k, q]] <- x[[q, k]] <- cosine * (right + tangent * left)
        }
        x[[p, p]] <- first
        x[[q, q]] <- second
        x[[p, q]] <- x[[q, p]] <- 0
      }
    }
    if (is_done) break
  }
  .diagonal_of(x)
}

norm <- function(x, type = "O") {
  .assume(length(x) > 0L, "`norm()` is given nothing")
  .assume(type == "2" || is.matrix(x) && is.numeric(x), "`norm()` is not given a numeric matrix")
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
