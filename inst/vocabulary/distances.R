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
