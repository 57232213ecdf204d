# Data frames, as lists of columns that share a number of rows.
#
# A column that is chosen at run time must hold numbers, so that it has a type beforehand.

is.data.frame <- function(x) !is.function(x) && .is_table(x)

.table_subset <- function(.op, x, drop, i, j) {
  if (missing(j)) {
    return(.some_columns(x, i, identity))
  }
  rows <- .rows_of(x, i)
  if (.is(j, "empty")) {
    .assume(length(x) > 1L || !drop, "the one column of a data frame is dropped to a vector")
    columns <- .map_fields(function(column, k) .column(column)[rows], x)
    .rewrap(columns, x, .count_rows(x, rows))
  } else if (drop && .is_scalar(j)) {
    .assume(!is.logical(j), "a column is chosen by a logical")
    .column_at(x, j)[rows]
  } else {
    .assume(!drop || length(.column_places(x, j)) > 1L, "several columns turn out to be one")
    .some_columns(x, j, function(column) column[rows])
  }
}

.table_subset2 <- function(.op, x, drop, i, j) {
  if (missing(j) && .is(i, "string")) {
    return(.unwrap(x)[[i]])
  }
  .assume(!missing(j) || .rank(i) == 1L, "cells of a data frame are chosen by a matrix")
  if (missing(j)) .column_at(x, i) else .column_at(x, j)[[.rows_of(x, i)]]
}

.table_assign <- function(.op, x, value, i, j) {
  if (missing(j)) .unsupported("columns of a data frame are assigned with `[`")
  if (.is(j, "empty")) {
    return(.with_row(x, i, value))
  }
  .assume(!is.logical(j) && .is_scalar(j), "several columns of a data frame are assigned")
  if (.is(i, "empty")) .with_column(x, j, value) else .with_cells(x, i, j, value)
}

.table_assign2 <- function(.op, x, value, i, j) {
  .assume(missing(j) || length(i) == 1L, "`[[<-` is given several rows")
  if (missing(j)) .with_column(x, i, value) else .with_cells(x, i, j, value)
}

.table_set_field <- function(.op, x, name, value) .with_column(x, name, value)

# Reading

.column_at <- function(x, j) {
  if (.is_constant(j)) {
    return(.column(.unwrap(x)[[j]]))
  }
  numbers <- .map_fields(function(column, k) if (.holds_numbers(column)) column, x, NULL)
  column <- numbers[[j]]
  .assume(!is.null(column), "a column that is chosen at run time does not hold numbers")
  .assume(.is_bare(column), "a column that is chosen at run time has attributes")
  column[seq_len(nrow(x))]
}

.holds_numbers <- function(column) is.numeric(column) || is.logical(column)

.column <- function(column) {
  .assume(!is.null(column) && !is.list(column) && .rank(column) == 1L, "a column is not a vector")
  column
}

.column_places <- function(x, j) {
  places <- .relabel(seq_along(x), 1L, .names(x))[j]
  .assume(length(places) > 0L && !anyNA(places), "a column is chosen that is not there")
  places
}

# A data frame whose columns are not known beforehand is good only for making numbers of.
.some_columns <- function(x, j, part) {
  places <- .column_places(x, j)
  repeats <- .generate(length(places), function(k) sum(places == places[[k]]) > 1L)
  .assume(!any(repeats), "a column is chosen twice")
  columns <- .list_of(length(places), function(k) part(.column_at(x, places[[k]])))
  .instance(`*columns*` = .relabel(columns, 1L, .names(places)))
}

.elements_of <- function(x) if (.is_instance(x)) x[["*columns*"]] else x

.list_sum <- .list_min <- .list_max <- .list_prod <- function(.op, na.rm, x) {
  .assume(.is_instance(x) || .is_table(x), "a list is summarised")
  numbers <- unlist(x, use.names = FALSE)
  .assume(is.numeric(numbers), "a data frame of something other than numbers is summarised")
  .op(na.rm, numbers)
}

.table_as_matrix <- function(x) {
  .assume(nrow(x) > 0L && .labels(x, 2L) >= 0L, "a data frame has no rows, or only some are taken")
  columns <- .unwrap(x)
  cells <- .concatenated(length(x), function(j) .reshape(.column(columns[[j]])))
  .assume(!is.character(cells), "a data frame of strings is made a matrix")
  .with_dimnames(.reshape(cells, nrow(x), length(x)), .labels(x, 2L), .names(x))
}

.rows_of <- function(x, i) {
  if (.is(i, "empty")) {
    return(i)
  }
  .assume(!is.character(i) && .rank(i) == 1L, "rows of a data frame are chosen by name")
  .assume(!is.logical(i) || length(i) <= nrow(x), "a data frame has fewer rows than a subscript")
  i
}

.count_rows <- function(x, rows) length(seq_len(nrow(x))[rows])

# Writing

.with_cells <- function(x, i, j, value) {
  rows <- .rows_to_assign(x, i)
  .assume(.is_bare(value) && !is.list(value), "a value with attributes is put in a data frame")
  .with_changed_column(x, j, function(column) {
    column[rows] <- value
    column
  })
}

.with_row <- function(x, i, values) {
  row <- .rows_to_assign(x, i)
  .assume(.is_scalar(row) && is.numeric(row) && row > 0, "several whole rows are assigned")
  .assume(length(values) == length(x) && .rank(values) == 1L, "a row does not fit a data frame")
  put <- function(column, k) {
    .assume(length(values[[k]]) == 1L && .is_bare(column), "a row does not fit a data frame")
    column[row] <- values[[k]]
    column
  }
  .rewrap(.map_fields(put, x, .unsupported("a row is assigned to a column with a class")), x)
}

.rows_to_assign <- function(x, i) {
  rows <- .rows_of(x, i)
  is_any <- if (is.logical(rows)) any(rows) else .count_rows(x, rows) > 0L
  .assume(!anyNA(rows) && is_any, "a row to assign is NA, or there is none")
  .assume(is.logical(rows) || all(rows <= nrow(x)), "a data frame grows")
  rows
}

# Only one number is recycled, and R drops the names of a column.
.with_column <- function(x, key, value) {
  .assume(!is.null(value) && !is.list(value), "a column is removed, or is a list")
  .assume(nrow(x) > 0L && .rank(value) == 1L, "a data frame has no rows, or a column is a matrix")
  .assume(!.is_scalar(value) || .is_bare(value), "a value with attributes is recycled")
  column <- if (.is_scalar(value)) rep(value, nrow(x)) else unname(value)
  .assume(length(column) == nrow(x), "a column does not have a value for each row")
  if (.is(key, "string")) {
    .rewrap(.put(.unwrap(x), key, column), x)
  } else {
    .with_changed_column(x, key, function(old) column)
  }
}

.with_changed_column <- function(x, j, change) {
  if (.is(j, "string")) {
    column <- .column_at(x, j)
    .assume(.is_bare(column), "a column with attributes is changed")
    return(.rewrap(.put(.unwrap(x), j, change(column)), x))
  }
  place <- .column_places(x, j)[[1L]]
  .assume(is.character(j) || j == place, "a column to assign is not chosen by its name or number")
  # After a return(), the column that is left alone would be copied.
  changed <- function(column, k) {
    if (.holds_numbers(column) && k == place) {
      .assume(.is_bare(column), "a column with attributes is changed")
      change(column)
    } else {
      column
    }
  }
  holds_numbers <- .map_fields(function(column, k) .holds_numbers(column), x, FALSE)
  .assume(holds_numbers[[place]], "a column to assign does not hold numbers")
  .rewrap(.map_fields(changed, x), x)
}
