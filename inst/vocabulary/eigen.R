# The eigenvalues of symmetric matrices.

# Only the values. Which vectors LAPACK picks cannot be foreseen, so a loop asks R for those.
eigen <- function(x, symmetric, only.values = FALSE) {
  x <- .square(as.matrix(x))
  n <- nrow(x)
  .flag(only.values)
  is_symmetric <- if (missing(symmetric)) all(abs(x - t(x)) <= 1e-14 * abs(x)) else symmetric
  .assume(is_symmetric && all(abs(x) < 1e300), "a matrix is not symmetric, or is near overflow")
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
