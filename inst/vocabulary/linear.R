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
  is_number <- is.double(x) && length(x) == 1L
  .assume(is.numeric(x) && is.matrix(x) || is_number, "`chol2inv()` is not given a matrix")
  x <- as.matrix(x)
  tcrossprod(backsolve(x, .diagonal(1, .size(size), .size(size)), size))
}

# Householder's reflections of the first `p` columns, which are left below the diagonal as in
# LINPACK. R sets aside a column that is nearly dependent.
.householder <- function(cells, p, tol) {
  n <- nrow(cells)
  for (k in seq_len(p)) {
    below <- k:n
    mirror <- cells[below, k]
    size <- sqrt(sum(mirror^2)) * (if (mirror[[1L]] < 0) -1 else 1)
    least <- 10 * max(tol, 1e-7) * sqrt(sum(cells[, k]^2))
    .assume(abs(size) > max(least, 1e-140), "a matrix is nearly singular, or tiny")
    if (k == n) next
    mirror[[1L]] <- mirror[[1L]] + size
    for (j in k:ncol(cells)) {
      share <- sum(mirror * cells[below, j]) / (size * mirror[[1L]])
      cells[below, j] <- if (j > k) cells[below, j] - share * mirror else mirror / size
    }
    cells[[k, k]] <- -size
  }
  cells
}

qr <- function(x, tol = 1e-7) {
  x <- .as_double(as.matrix(x))
  p <- ncol(x)
  .assume(p > 0L && p <= nrow(x), "`qr()` is given a wide matrix, or nothing")
  cells <- if (.expect(.is_small_work(nrow(x), p, p))) {
    .householder(.reshape(x, nrow(x), p), p, tol)
  } else {
    .unsupported("R's own `qr()` is quicker for a large matrix")
  }
  # A reflection's sign is that of its first element, which rounding must not decide.
  for (k in seq_len(min(p, nrow(x) - 1L))) {
    .assume(k == 1L || sum(cells[(k + 1L):nrow(x), k]^2) < 1 - 1e-9, "a pivot is nearly 0")
  }
  .instance(qr = .like(cells, x), rank = p, qraux = .unknown(), pivot = seq_len(p))
}

qr.solve <- function(a, b, tol = 1e-7) {
  .evaluates(a, tol, b)
  a <- .as_double(as.matrix(a))
  n <- nrow(a)
  p <- ncol(a)
  if (missing(b)) b <- .diagonal(1, nrow(.square(a)), n)
  .assume(p > 0L && p <= n, "`qr.solve()` is given a wide matrix, or nothing")
  .assume(.rank(b) <= 2L && NROW(b) == n, "`b` does not fit `a`")
  reduced <- .householder(.reshape(c(.reshape(a), .reshape(b)), n, p + NCOL(b)), p, tol)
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
