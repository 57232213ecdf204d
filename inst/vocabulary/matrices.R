# Making matrices and arrays.

matrix <- function(data = NA, nrow, ncol, byrow = FALSE, dimnames = NULL) {
  data <- .reshape(data)
  n <- length(data)
  columns <- if (missing(ncol)) 1L else .first_size(ncol)
  rows <- if (!missing(nrow)) .first_size(nrow) else if (missing(ncol)) n else .covering(n, columns)
  if (missing(ncol) && !missing(nrow)) columns <- .covering(n, rows)
  size <- rows * columns
  .assume(!is.null(data), "`matrix()` is given NULL")
  .assume(n == 1L || n == size || size > n && size %% n == 0L, "the data do not fit the matrix")
  cells <- if (.flag(byrow) && !.is_scalar(data)) {
    k <- .offsets(size)
    data[(k %% rows * columns + k %/% rows) %% n + 1L]
  } else {
    .cells(data, size)
  }
  .named_by(.reshape(cells, rows, columns), dimnames)
}

# R ignores the rest.
.first_size <- function(x) .size(.numbers(x)[[1L]])

.named_by <- function(x, dimnames) if (is.null(dimnames)) x else `dimnames<-`(x, dimnames)

.covering <- function(n, extent) {
  .assume(extent > 0L, "data are divided among no rows or columns")
  (n + extent - 1L) %/% extent
}

.cells <- function(data, size) {
  if (!.is_scalar(data) && .expect(length(data) == size)) data else .recycled(data, size)
}

array <- function(data = NA, dim = length(data), dimnames = NULL) {
  .assume(!is.null(data), "`array()` is given NULL")
  .assume(.is_bare(dim), "the extents of an array have names")
  size <- 1L
  for (extent in dim) size <- size * .size(extent)
  .named_by(.shaped(.cells(.reshape(data), size), dim), dimnames)
}

t <- function(x) {
  .assume(.rank(x) <= 2L && length(x) > 0L, "`t()` is given an array, or nothing")
  transposed <- if (is.matrix(x)) {
    .grid(ncol(x), nrow(x), function(i, j) x[[j, i]])
  } else {
    .reshape(x, 1L, length(x))
  }
  .with_extras(.with_dimnames(transposed, .dimnames(x, 2L), .labels(x, 1L)), x)
}

row <- function(x) .over_cells(x, function(i, j) i)
col <- function(x) .over_cells(x, function(i, j) j)

.over_cells <- function(x, cell) {
  .assume(is.matrix(x), "rows or columns are asked of something other than a matrix")
  .grid(nrow(x), ncol(x), cell)
}

upper.tri <- function(x, diag = FALSE) if (diag) row(x) <= col(x) else row(x) < col(x)
lower.tri <- function(x, diag = FALSE) if (diag) row(x) >= col(x) else row(x) > col(x)

diag <- function(x = 1, nrow, ncol) {
  is_sized <- !missing(nrow) || !missing(ncol)
  if (is.matrix(x)) {
    .assume(!is_sized, "`diag()` is given a matrix and a size")
    return(.diagonal_of(x))
  }
  .assume(.is_bare(.atoms(x)) && length(x) > 0L, "`diag()` is given names, or nothing")
  if (!is_sized && .is_single(x)) {
    return(.diagonal(1, .size(x), .size(x)))
  }
  rows <- if (is_sized) .size(nrow) else length(x)
  .diagonal(x, rows, if (missing(ncol)) rows else .size(ncol))
}

# It has the names that the rows and columns agree on.
.diagonal_of <- function(x) {
  rows <- .labels(x, 1L)
  columns <- .labels(x, 2L)
  .assume(rows == 0L || columns == 0L || rows == columns, "`diag()` compares names")
  cells <- .reshape(x)[.offsets(min(nrow(x), ncol(x))) * (nrow(x) + 1L) + 1L]
  .relabel(cells, 1L, if (columns == 0L) 0L else rows)
}

.diagonal <- function(x, nrow, ncol) {
  .assume(nrow > 0L && ncol > 0L, "a diagonal matrix is empty")
  .grid(nrow, ncol, function(i, j) if (i == j) x[[(i - 1L) %% length(x) + 1L]] else .as_kind(0L, x))
}

`diag<-` <- function(x, value) {
  .assume(is.matrix(x), "the diagonal of something other than a matrix is set")
  n <- min(nrow(x), ncol(x))
  .atoms(value)
  .assume(n > 0L && (length(value) == 1L || length(value) == n), "a diagonal has the wrong length")
  for (i in seq_len(n)) x[[i, i]] <- .recycled_at(value, i, n)
  x
}

aperm <- function(a, perm = NULL) {
  .assume(.rank(a) > 1L && length(a) > 0L, "`aperm()` is not given an array")
  from <- if (is.null(perm)) rev(seq_len(.rank(a))) else .permutation(perm, .rank(a))
  .shaped_along(.reshape(a)[.cell_offsets(dim(a), from) + 1L], a, from, .rank(a))
}

.permutation <- function(perm, n) {
  .assume(length(perm) == n && all(seq_len(n) %in% perm), "`perm` is not a permutation")
  as.integer(perm)
}

embed <- function(x, dimension = 1) {
  n <- length(.atoms(x))
  .assume(.is_bare(x) && dimension >= 1 && dimension <= n, "`embed()` is not given a long vector")
  .assume(.is_bare(dimension) && dimension == .size(dimension), "`dimension` is not a plain count")
  width <- .size(dimension)
  .grid(n - width + 1L, width, function(i, j) x[[i + width - j]])
}

toeplitz <- function(x) {
  .assume(.is_bare(.atoms(x)) && length(x) > 0L, "`toeplitz()` is not given a plain vector")
  .grid(length(x), length(x), function(i, j) x[[abs(i - j) + 1L]])
}
