# Lengths, dimensions and names.

length <- function(x) .length(x)

nrow <- function(x) {
  x <- .for_dimensions(x)
  if (.is_table(x) || .expect(.rank(x) > 1L)) .extent(x, 1L) else NULL
}

ncol <- function(x) {
  x <- .for_dimensions(x)
  if (.is_table(x)) length(x) else if (.expect(.rank(x) > 1L)) .extent(x, 2L) else NULL
}

NROW <- function(x) if (.is_table(x) || .rank(x) > 1L) .extent(x, 1L) else length(x)

NCOL <- function(x) {
  .assume(!is.null(x), "`NCOL(NULL)` depends on the version of R")
  if (.is_table(x)) length(x) else if (.rank(x) > 1L) .extent(x, 2L) else 1L
}

dim <- function(x) {
  x <- .for_dimensions(x)
  if (.is_table(x)) {
    c(nrow(x), length(x))
  } else if (.expect(.rank(x) == 2L)) {
    c(.extent(x, 1L), .extent(x, 2L))
  } else if (.rank(x) == 3L) {
    c(.extent(x, 1L), .extent(x, 2L), .extent(x, 3L))
  } else if (.rank(x) == 4L) {
    c(.extent(x, 1L), .extent(x, 2L), .extent(x, 3L), .extent(x, 4L))
  } else {
    NULL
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

unname <- function(obj) if (.is_unlabelled(obj)) obj else .with_labels(obj, function(d) 0L)

names <- function(x) .label_text(.names(x), length(x))
setNames <- function(object = nm, nm) {
  .evaluates(nm, object)
  `names<-`(object, nm)
}

`names<-` <- function(x, value) {
  .assume(!is.null(x) && .rank(x) == 1L, "NULL or a matrix is given names")
  .relabel(x, 1L, .labels_for(value, length(x)))
}

rownames <- function(x) .dimension_names(x, 1L)
colnames <- function(x) if (.is_table(x)) names(x) else .dimension_names(x, 2L)
`rownames<-` <- function(x, value) .with_dimension_names(x, 1L, value)
`colnames<-` <- function(x, value) .with_dimension_names(x, 2L, value)

dimnames <- function(x) {
  .assume(.rank(x) <= 3L, "`dimnames()` is given an array of rank 4")
  if (!.has_dimnames(x)) {
    .extras(x) # which makes sure that R has no list of NULLs
    NULL
  } else if (.rank(x) == 3L) {
    list(rownames(x), colnames(x), .dimension_names(x, 3L))
  } else {
    list(rownames(x), colnames(x))
  }
}

`dimnames<-` <- function(x, value) {
  .assume(is.array(x), "something other than an array is given dimnames")
  if (is.null(value)) {
    return(unname(x))
  }
  .assume(is.list(value) && .names(value) == 0L, "dimnames are not a list without names")
  .assume(length(value) == .rank(x), "there are not dimnames for each dimension")
  x <- .with_labels(x, function(d) .dimension_labels(value[[d]], x, d))
  .listed(x, .has_dimnames(x))
}

.with_dimension_names <- function(x, d, names) {
  .assume(is.array(x), "something other than an array is given row or column names")
  named <- .relabel(x, d, .dimension_labels(names, x, d))
  .assume(.has_dimnames(named) || !.has_dimnames(x), "dimnames are all NULL")
  named
}

.has_dimnames <- function(x) {
  .dimnames(x, 1L) != 0L || .dimnames(x, 2L) != 0L || .dimnames(x, 3L) != 0L ||
    .dimnames(x, 4L) != 0L
}

.dimension_names <- function(x, d) .label_text(.dimnames(x, d), .extent(x, d))

# Unlike names, dimnames keep any attributes of their own.
.dimension_labels <- function(names, x, d) {
  .assume(.is_bare(names), "dimnames have attributes")
  .labels_for(names, .extent(x, d))
}

.labels_for <- function(names, count) {
  .assume(is.null(names) || length(names) == count && count > 0L, "names do not fit")
  .as_labels(.spelled_out(names))
}

# Gives each dimension `d` the labels with the handle `labels(d)`.
.with_labels <- function(x, labels) {
  x <- .relabel(x, 1L, labels(1L))
  if (.rank(x) > 1L) x <- .relabel(x, 2L, labels(2L))
  if (.rank(x) > 2L) x <- .relabel(x, 3L, labels(3L))
  if (.rank(x) > 3L) .relabel(x, 4L, labels(4L)) else x
}

drop <- function(x) {
  .assume(.rank(x) <= 2L, "`drop()` is given an array")
  if (.rank(x) == 1L) {
    x
  } else if (.expect(.extent(x, 1L) == 1L || .extent(x, 2L) == 1L)) {
    names <- .names(x[, ])
    .listed(.with_extras(.relabel(.reshape(x), 1L, if (.is_unlabelled(x)) 0L else names), x), TRUE)
  } else {
    x
  }
}

# Whether x has length 1. What is not known to is guessed not to.
.is_single <- function(x) .is_scalar(x) || !.expect(length(x) != 1L)

# Handles, which are 0 where there are no such names.
.names <- function(x) if (is.list(x) || .rank(x) == 1L) .labels(x, 1L) else 0L
.dimnames <- function(x, d) if (.rank(x) > 1L) .labels(x, d) else 0L
.label_after <- function(handle, skipped) if (handle == 0L) 0L else handle + skipped

.with_dimnames <- function(x, rows, columns) .relabel(.relabel(x, 1L, rows), 2L, columns)

# For a function that does not pass on dimnames which are all NULL.
.with_own_dimnames <- function(x, rows, columns) .listed(.with_dimnames(x, rows, columns), TRUE)

# Whether the type rules out every attribute but `dim`. If it does not, the `if` may give NULL.
.is_unlabelled <- function(x) .is_scalar(if (.labels(x, 1L) == 0L) TRUE)
.is_bare <- function(x) .is_unlabelled(x) && .rank(x) == 1L

# Gives x the attributes of a model as long as it, other than names and dimensions. `.like()` takes
# just those from a model of another length, and multiplication passes them on.
.with_extras <- function(x, model) {
  if (.is_unlabelled(model)) {
    return(x)
  }
  if (is.complex(x)) {
    return(.complex(.with_real_extras(.real(x), .real(model)), .imaginary(x)))
  }
  .with_real_extras(x, model)
}

.with_real_extras <- function(x, model) {
  extras <- .like(integer(length(x) + 1L), model)
  product <- x * .like(.filled(1L, length(x)), extras)
  if (is.logical(x)) .as_logical(product) else product
}
