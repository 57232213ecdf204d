# Norms and distances.

norm <- function(x, type = "O") {
  .evaluates(type, x)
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
  .evaluates(x, center, inverted, cov)
  .assume(.rank(x) <= 2L && .rank(center) == 1L, "`mahalanobis()` is given an array")
  points <- if (is.matrix(x)) x else matrix(x, 1L)
  if (!isFALSE(center)) points <- sweep(points, 2L, center)
  precision <- if (inverted) cov else solve(cov)
  .relabel(.reshape(rowSums(points %*% precision * points)), 1L, .dimnames(x, 1L))
}

# R skips what is not finite, and scales up the rest. The result holds its call, so it is not kept:
# its handle is negative, and says what the points are named.
dist <- function(x, method = "euclidean") {
  .evaluates()
  if (!.in_loop()) .unsupported("R is quicker at one `dist()`")
  force(method)
  x <- .numbers(as.matrix(x))
  n <- nrow(x)
  .assume(n * (ncol(x) + 2) * n <= 4000, "R is quicker at `dist()` of many points")
  .assume(n > 1L && ncol(x) > 0L && all(is.finite(x)), "`dist()` is given one point, or NA")
  distances <- numeric((n * (n - 1L)) %/% 2L)
  for (j in seq_len(n - 1L)) {
    for (i in (j + 1L):n) distances[[.pair_place(i, j, n)]] <- .distance(x, i, j, method)
  }
  .as_odd(distances, -1L - .dimnames(x, 1L), "dist")
}

# Of cell (i, j) in the lower triangle.
.pair_place <- function(i, j, n) ((j - 1L) * (2L * n - j)) %/% 2L + i - j

.distance <- function(x, i, j, method) {
  total <- 0
  for (k in seq_len(ncol(x))) {
    gap <- abs(.as_double(x[[i, k]]) - x[[j, k]])
    total <- switch(method,
      euclidean = total + gap * gap,
      manhattan = total + gap,
      maximum = max(total, gap),
      .unsupported("`dist()` is asked for an unusual method")
    )
  }
  if (method == "euclidean") sqrt(total) else total
}

.distance_matrix <- function(distances) {
  x <- .unwrap(distances)
  given <- -1L - .extras(distances)
  n <- .as_integer(round((1 + sqrt(1 + 8 * length(x))) / 2))
  cell <- function(i, j) if (i == j) 0 else x[[.pair_place(max(i, j), min(i, j), n)]]
  names <- if (.expect(given == 0L)) .made_labels("counting_labels", n) else given
  .with_dimnames(.grid(n, n, cell), names, names)
}
