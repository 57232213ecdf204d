# Data frames, as lists of columns that share a number of rows.

is.data.frame <- function(x) !is.function(x) && .is_table(x)

.table_subset <- function(.op, x, drop, i, j) {
  if (missing(j)) .unsupported("columns are taken from a data frame with `[`")
  if (.is(j, "empty")) {
    .assume(length(x) > 1L || !drop, "the one column of a data frame is dropped to a vector")
    rows <- .rows_of(x, i)
    columns <- .map_fields(function(column) .column(column)[rows], x)
    return(.rewrap(columns, x, .count_rows(x, rows)))
  }
  .assume(drop && length(j) == 1L && !is.logical(j), "several columns are taken from a data frame")
  .column(.unwrap(x)[[j]])[.rows_of(x, i)]
}

.table_subset2 <- function(.op, x, drop, i, j) {
  if (missing(j)) .unwrap(x)[[i]] else .column(.unwrap(x)[[j]])[[.rows_of(x, i)]]
}

.table_assign <- function(.op, x, value, i, j) {
  if (missing(j)) .unsupported("columns of a data frame are assigned with `[`")
  .assume(!.is(j, "empty") && !is.logical(j), "a whole row of a data frame is assigned")
  if (.is(i, "empty")) .with_column(x, j, value) else .with_cells(x, i, j, value)
}

.table_assign2 <- function(.op, x, value, i, j) {
  .assume(missing(j) || length(i) == 1L, "`[[<-` is given several rows")
  if (missing(j)) .with_column(x, i, value) else .with_cells(x, i, j, value)
}

.table_set_field <- function(.op, x, name, value) .with_column(x, name, value)

.table_as_matrix <- function(x) {
  .assume(nrow(x) > 0L && .labels(x, 2L) >= 0L, "a data frame has no rows, or only some are taken")
  columns <- .unwrap(x)
  cells <- .concatenated(length(x), function(j) .reshape(.column(columns[[j]])))
  .assume(!is.character(cells), "a data frame of strings is made a matrix")
  .with_dimnames(.reshape(cells, nrow(x), length(x)), .labels(x, 2L), .names(x))
}

.with_cells <- function(x, i, j, value) {
  column <- .column(.unwrap(x)[[j]])
  rows <- .rows_of(x, i)
  is_any <- if (is.logical(rows)) any(rows) else .count_rows(x, rows) > 0L
  .assume(!anyNA(rows) && is_any, "a row to assign is NA, or there is none")
  .assume(is.logical(rows) || all(rows <= nrow(x)), "a data frame grows")
  .assume(.is_bare(value) && !is.list(value), "a value with attributes is put in a data frame")
  column[rows] <- value
  .with_column(x, j, column)
}

# Only one number is recycled, and R drops the names of a column.
.with_column <- function(x, key, value) {
  .assume(!is.null(value) && !is.list(value), "a column is removed, or is a list")
  .assume(is.character(key) || .is_constant(key) && key <= length(x), "a column has no name")
  .assume(nrow(x) > 0L && .rank(value) == 1L, "a data frame has no rows, or a column is a matrix")
  if (!is.factor(value)) value <- unname(value)
  column <- if (.is_scalar(value)) rep(value, nrow(x)) else value
  .assume(length(column) == nrow(x), "a column does not have a value for each row")
  .assume(!.is_scalar(value) || .is_bare(value), "a value with attributes is recycled")
  .rewrap(.put(.unwrap(x), key, column), x)
}

.count_rows <- function(x, rows) length(seq_len(nrow(x))[rows])

.column <- function(column) {
  .assume(!is.null(column) && !is.list(column) && .rank(column) == 1L, "a column is not a vector")
  column
}

.rows_of <- function(x, i) {
  if (.is(i, "empty")) {
    return(i)
  }
  .assume(!is.character(i) && .rank(i) == 1L, "rows of a data frame are chosen by name")
  .assume(!is.logical(i) || length(i) <= nrow(x), "a data frame has fewer rows than a subscript")
  i
}
