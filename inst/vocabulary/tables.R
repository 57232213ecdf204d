# Data frames, as lists of columns that share a number of rows.
#
# A column that is chosen at run time must hold numbers, so that it has a type beforehand. A
# tibble is taken only as far as its own methods are known, and a data.table only by its columns.

is.data.frame <- function(x) !is.function(x) && .is_table(x)

.table_subset <- function(.op, x, drop, i, j) {
  .assume(!.is(x, "data.table"), "a data.table is used for more than reading its columns")
  drop <- drop && !.is(x, "tbl_df")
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
  } else if (.is(x, "tbl_df") && .is(j, "string")) {
    .rewrap(.put(list(), j, .column_at(x, j)[rows]), x, .count_rows(x, rows))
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
    return(if (.is_table(value)) .with_rows(x, i, value) else .with_row(x, i, value))
  }
  if (.is_table(value)) value <- .only_column(value)
  .assume(!.is(x, "tbl_df") || !.is(i, "empty"), "a whole column of a tibble is assigned with `[`")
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
  .assume(
    !.is_foreign_table(x) || is.character(j) || is.numeric(j) && j %% 1 == 0,
    "a column is not chosen by a whole number"
  )
  if (.is_constant(j) || .is(x, "wide")) {
    return(.column(.unwrap(x)[[j]]))
  }
  numbers <- .map_fields(function(column, k) if (.holds_numbers(column)) column, x, NULL)
  column <- numbers[[j]]
  .assume(!is.null(column), "a column that is chosen at run time does not hold numbers")
  .assume(.is_bare(column), "a column that is chosen at run time has attributes")
  column[seq_len(nrow(x))]
}

.holds_numbers <- function(column) {
  !.is(column, "time") && (is.numeric(column) || is.logical(column))
}

.only_column <- function(x) {
  .assume(length(x) == 1L, "several columns are assigned to one")
  .column_at(x, 1L)
}

.column <- function(column) {
  .assume(!is.null(column) && !is.list(column) && .rank(column) == 1L, "a column is not a vector")
  column
}

.column_places <- function(x, j) {
  .assume(!.is(x, "tbl_df") || is.character(j) || .are_within(j, length(x)), "a subscript is odd")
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

.list_sum <- .list_min <- .list_max <- .list_prod <-
  .table_sum <- .table_min <- .table_max <- .table_prod <- function(.op, na.rm, x) {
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
  .assume(!.is_foreign_table(x) || .are_within(i, nrow(x)), "a tibble is given unusual rows")
  i
}

# A tibble warns of most other subscripts, or refuses them.
.are_within <- function(i, n) {
  !is.factor(i) && !anyNA(i) && .extras(i) == 0L &&
    if (is.logical(i)) length(i) == n else all(i >= 1L & i <= n & i %% 1L == 0L)
}

.count_rows <- function(x, rows) length(seq_len(nrow(x))[rows])

# Writing

.with_cells <- function(x, i, j, value) {
  rows <- .rows_to_assign(x, i)
  .assume(.is_bare(value) && !is.list(value), "a value with attributes is put in a data frame")
  .assume(
    !.is(x, "tbl_df") || length(value) == 1L || length(value) == .count_rows(x, rows),
    "cells of a tibble are recycled"
  )
  change <- function(column) .with_elements(x, column, rows, value)
  if (.is(j, "string")) {
    .with_changed_field(.with_column_for(x, j, value), j, change)
  } else if (.is(.column_name(x, j), "string")) {
    name <- .column_name(x, j)
    x <- .with_changed_field(.with_column_for(x, name, value), name, change)
    .assume(.place(x, name) == j, "a column is not where its number says")
    x
  } else {
    .with_changed_column(x, j, change)
  }
}

# A column is made by its first cell.
.with_column_for <- function(x, name, value) {
  if (is.null(.unwrap(x)[[name]])) {
    .assume(!.is(x, "tbl_df") && !is.null(value), "a column of a tibble is made by a cell")
    .with_column(x, name, .na_like(value))
  } else {
    x
  }
}

.fits_column <- function(column, value) {
  if (is.double(column)) {
    return(is.numeric(value))
  }
  is.integer(column) && is.integer(value) || is.logical(column) && is.logical(value) ||
    is.character(column) && is.character(value)
}

# The columns of a tibble keep their types.
.with_elements <- function(x, column, rows, value) {
  .assume(!.is(x, "tbl_df") || .fits_column(column, value), "a tibble's column changes its type")
  column[rows] <- value
  column
}

.with_rows <- function(x, i, values) {
  rows <- .rows_to_assign(x, i)
  .assume(length(values) == length(x), "rows do not fit a data frame")
  .slow_in_r(.assume(nrow(values) == .count_rows(x, rows), "rows do not fit a data frame"))
  put <- function(column, k) {
    value <- .column(.unwrap(values)[[k]])
    .assume(.is(column, "time") || .is_bare(.column(column)), "a column has attributes")
    .assume(.is(column, "time") == .is(value, "time"), "a column is given another class")
    .with_elements(x, column, rows, value)
  }
  .rewrap(.map_fields(put, x, .unsupported("a row is assigned to a column with a class")), x)
}

.with_row <- function(x, i, values) {
  row <- .rows_to_assign(x, i)
  .assume(.is_scalar(row) && is.numeric(row) && row > 0, "several whole rows are assigned")
  .assume(!.is(x, "tbl_df") || is.list(values), "a row of a tibble is given a vector")
  .assume(!.is(values, "time"), "a row is given times")
  .assume(length(values) == length(x) && .rank(values) == 1L, "a row does not fit a data frame")
  put <- function(column, k) {
    .assume(length(values[[k]]) == 1L && .is_bare(column), "a row does not fit a data frame")
    .with_elements(x, column, row, values[[k]])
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

# R drops the names of a column, unless it is a tibble's.
.with_column <- function(x, key, value) {
  .assume(!is.null(value) && !is.list(value), "a column is removed, or is a list")
  .assume(nrow(x) > 0L && .rank(value) == 1L, "a data frame has no rows, or a column is a matrix")
  .assume(!.is_scalar(value) || .is_bare(value), "a value with attributes is recycled")
  .assume(!.is(x, "tbl_df") || .names(value) == 0L, "a column of a tibble has names")
  column <- if (.is_scalar(value)) rep(value, nrow(x)) else .full_column(x, key, value)
  .assume(length(column) == nrow(x), "a column does not have a value for each row")
  if (.is(key, "string")) {
    .rewrap(.put(.unwrap(x), key, column), x)
  } else {
    .with_changed_column(x, key, function(old) column)
  }
}

# `x$new[1] <- value` gives one element. It is extended in place, so that later stores copy nothing.
.full_column <- function(x, key, value) {
  if (.is(value, "time")) {
    return(value)
  }
  if (!.is(key, "string") || !.is_bare(value) || is.factor(value)) {
    return(unname(value))
  }
  .recycled_column(x, value, is_new = is.null(.unwrap(x)[[key]]))
}

.recycled_column <- function(x, value, is_new) {
  if (.is_constant(is_new) && (!is_new || .expect(length(value) != 1L))) {
    return(value)
  }
  .assume(length(value) == 1L || length(value) == nrow(x), "a column is recycled")
  first <- value[[1L]]
  c(value, .filled(first, nrow(x) - length(value)))
}

.with_changed_field <- function(x, name, change) {
  column <- .column_at(x, name)
  .assume(.is_bare(column), "a column with attributes is changed")
  .rewrap(.put(.unwrap(x), name, change(column)), x)
}

.with_changed_column <- function(x, j, change) {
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
