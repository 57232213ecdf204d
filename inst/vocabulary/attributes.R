# Lengths, dimensions and names.

length <- function(x) .length(x)
nrow <- function(x) if (.is_table(x) || .expect(.rank(x) > 1L)) .extent(x, 1L)
ncol <- function(x) if (.is_table(x)) length(x) else if (.expect(.rank(x) > 1L)) .extent(x, 2L)
NROW <- function(x) if (.rank(x) > 1L) .extent(x, 1L) else length(x)

NCOL <- function(x) {
  .assume(!is.null(x), "`NCOL(NULL)` depends on the version of R")
  if (.rank(x) > 1L) .extent(x, 2L) else 1L
}

dim <- function(x) {
  if (.expect(.rank(x) == 2L)) {
    c(.extent(x, 1L), .extent(x, 2L))
  } else if (.rank(x) == 3L) {
    c(.extent(x, 1L), .extent(x, 2L), .extent(x, 3L))
  } else if (.rank(x) == 4L) {
    c(.extent(x, 1L), .extent(x, 2L), .extent(x, 3L), .extent(x, 4L))
  }
}

`dim<-` <- function(x, value) {
  .assume(!is.null(x), "NULL is given dimensions")
  if (is.null(value)) {
    .assume(.names(x) == 0L, "the dimensions of a named vector are removed")
  } else {
    .assume(.is_bare(value), "dimensions have attributes")
  }
  .with_extras(if (is.null(value)) .reshape(x) else .shaped(x, value), x)
}

# A rank is part of a type, so it is read off the `c()` that lists the extents, or else guessed.
.shaped <- function(x, dim) {
  rank <- .pieces(dim)
  if (rank < 2L) rank <- if (.expect(length(dim) == 2L)) 2L else length(dim)
  .assume(length(dim) == rank && rank >= 2L && rank <= 4L, "an array has an unusual rank")
  if (rank == 2L) {
    .reshape(x, dim[[1L]], dim[[2L]])
  } else if (rank == 3L) {
    .reshape(x, dim[[1L]], dim[[2L]], dim[[3L]])
  } else {
    .reshape(x, dim[[1L]], dim[[2L]], dim[[3L]], dim[[4L]])
  }
}

unname <- function(obj, force = FALSE) {
  .assume(.rank(obj) <= 2L, "`unname()` is given an array")
  if (.is_unlabelled(obj)) obj else .with_dimnames(obj, 0L, 0L)
}

drop <- function(x) {
  .assume(.rank(x) <= 2L, "`drop()` is given an array")
  if (.rank(x) == 1L) {
    x
  } else if (.expect(.extent(x, 1L) == 1L || .extent(x, 2L) == 1L)) {
    names <- .names(x[, ])
    .with_extras(.relabel(.reshape(x), 1L, if (.is_unlabelled(x)) 0L else names), x)
  } else {
    x
  }
}

# Whether x has length 1. What is not known to is guessed not to.
.is_single <- function(x) .is_scalar(x) || !.expect(length(x) != 1L)

# Handles, which are 0 where there are no such names.
.names <- function(x) if (.rank(x) == 1L) .labels(x, 1L) else 0L
.dimnames <- function(x, d) if (.rank(x) > 1L) .labels(x, d) else 0L
.label_after <- function(handle, skipped) if (handle == 0L) 0L else handle + skipped

.with_dimnames <- function(x, rows, columns) .relabel(.relabel(x, 1L, rows), 2L, columns)

# Whether the type rules out every attribute but `dim`. If it does not, the `if` may give NULL.
.is_unlabelled <- function(x) .is_scalar(if (.labels(x, 1L) == 0L) TRUE)
.is_bare <- function(x) .is_unlabelled(x) && .rank(x) == 1L

# Gives x the attributes of a model as long as it, other than names and dimensions. `.like()` takes
# just those from a model of another length, and multiplication passes them on.
.with_extras <- function(x, model) {
  if (.is_unlabelled(model)) {
    return(x)
  }
  extras <- .like(integer(length(x) + 1L), model)
  product <- x * .like(.filled(1L, length(x)), extras)
  if (is.logical(x)) .as_logical(product) else product
}
