# Time series, tables, and arrays with rank 1 or with names on their dimnames. Their numbers can be
# read and assigned. Whatever else would have such attributes is left to R. `.companion(x)` says
# whether x is an array of rank 1.

.odd_length <- .odd_mean <- .odd_subset2 <- function(.op, ...) .map(.op, .without_class, ...)

# Given several, R looks for S4 methods too.
.odd_sum <- .odd_min <- .odd_max <- .odd_prod <- function(.op, na.rm, x, ...) {
  .assume(!.is(x, "odd") || length(list(...)) == 0L, "a time series or a table is one of several")
  .map(.op, .without_class, na.rm, x, ...)
}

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
  .assume(!.companion(x) || length(slice) == 1L, "an array of rank 1 is made")
  slice
}

.odd_assign <- .odd_assign2 <- function(.op, x, value, i, ...) {
  .assume(.is(x, "odd"), "a time series or a table is assigned whole, or is a subscript")
  .assume(is.array(.unwrap(x)) || .companion(x), "a time series is assigned to")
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
  .assume(!.is(x, "odd") || !.companion(x), "the dimensions of an array of rank 1 are asked for")
  .without_class(x)
}

.without_class <- function(x) if (.is(x, "odd")) .unwrap(x) else x
