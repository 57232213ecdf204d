# Time series, tables, distances, and arrays with a class, rank 1 or names on their dimnames. Their
# numbers can be read and used in arithmetic, and those of the arrays can be assigned. Whatever else
# would have such attributes is left to R. `.companion(x)` says whether x is an array of rank 1.

.odd_length <- .odd_mean <- .odd_subset2 <- function(.op, ...) .map(.op, .without_class, ...)

# Given several, R looks for S4 methods too.
.odd_sum <- .odd_min <- .odd_max <- .odd_prod <- function(.op, na.rm, x, ...) {
  .assume(!.is(x, "odd") || length(list(...)) == 0L, "a time series or a table is one of several")
  .map(.op, .without_class, na.rm, x, ...)
}
.odd_any <- .odd_all <- .odd_sum

.odd_is <- function(.op, x, kind) {
  numbers <- .unwrap(x)
  switch(kind, double = is.double(numbers), integer = is.integer(numbers), is.logical(numbers))
}

.odd_subset <- function(.op, x, drop, i, ...) {
  .assume(.is(x, "odd") && !.is(i, "odd"), "a time series or a table is used as a subscript")
  .assume(!.is(i, "empty") || length(list(...)) > 0L, "all of a time series or a table is taken")
  .check_no_coordinates(x, i)
  slice <- .op(.unwrap(x), drop, i, ...)
  .assume(.rank(slice) == 1L, "an array with names on its dimnames is made")
  if (!.companion(x) || .is_single(slice)) {
    return(slice)
  }
  .assume(length(slice) > 1L, "nothing is taken from an array of rank 1")
  .classed(slice, -1L)
}

.odd_add <- .odd_sub <- .odd_mul <- .odd_div <- .odd_pow <- function(.op, x, y) {
  numbers <- .odd_elementwise(.op, x, y)
  if (!.is(y, "odd")) {
    .rewrap(numbers, x)
  } else if (!.is(x, "odd")) {
    .rewrap(numbers, y)
  } else {
    .classed(numbers, -1L)
  }
}

.odd_eq <- .odd_ne <- .odd_lt <- .odd_le <- .odd_gt <- .odd_ge <- function(.op, x, y) {
  answers <- .odd_elementwise(.op, x, y)
  model <- if (.is(x, "odd")) x else y
  if (.is_odd_array(model)) {
    .classed(answers, -1L)
  } else if (.is(model, "dist")) {
    answers
  } else {
    .rewrap(answers, model)
  }
}

.odd_elementwise <- function(.op, x, y) {
  model <- if (.is(x, "odd")) x else y
  other <- if (.is(x, "odd")) y else x
  .assume(length(model) > 0L, "an empty table is calculated")
  fits <- if (.is(other, "odd")) {
    .is_odd_array(x) && .is_odd_array(y) &&
      .companion(x) == .companion(y) && length(x) == length(y)
  } else {
    .is_bare(.numbers(other)) && (length(other) == 1L || length(other) == length(model))
  }
  .assume(fits, "a table is combined with something that does not fit it")
  .op(.without_class(x), .without_class(y))
}

.odd_abs <- .odd_negate <- .odd_sqrt <- .odd_exp <- .odd_log <- function(.op, x) {
  .rewrap(.op(.unwrap(x)), x)
}

.is_odd_array <- function(x) .companion(x) || is.array(.unwrap(x))

.odd_assign <- .odd_assign2 <- function(.op, x, value, i, ...) {
  if (!.is(x, "odd") && !is.list(x) && .is(value, "odd")) {
    return(.op(x, .unwrap(value), i, ...))
  }
  .assume(.is(x, "odd"), "a time series or a table is assigned whole, or is a subscript")
  .assume(.is_odd_array(x), "a time series is assigned to")
  .check_no_coordinates(x, i)
  numbers <- .op(.unwrap(x), .without_class(value), i, ...)
  .assume(length(numbers) == length(x), "a table grows")
  .rewrap(numbers, x)
}

# For an array of rank 1, a matrix of one column holds coordinates.
.check_no_coordinates <- function(x, i) {
  .assume(!.companion(x) || .is(i, "empty") || .rank(i) == 1L, "a table's subscript is a matrix")
}

# Its numbers, if they have the dimensions that it has.
.for_dimensions <- function(x) {
  .assume(!.is(x, "dist"), "the dimensions of distances depend on the version of R")
  .assume(!.is(x, "odd") || !.companion(x), "the dimensions of an array of rank 1 are asked for")
  .without_class(x)
}

# For a function whose result has no attributes of a matrix but its labels.
.plain_matrix <- function(x) {
  .assume(!.is(x, "odd") || is.matrix(.unwrap(x)), "a time series or a table is not a matrix")
  .without_class(x)
}

# For one that would keep the names of its dimnames too.
.unnamed_matrix <- function(x) {
  .assume(!.is(x, "odd") || .is_unlabelled(.unwrap(x)), "a table's dimnames may have names")
  .plain_matrix(x)
}

.without_class <- function(x) if (.is(x, "odd")) .unwrap(x) else x
