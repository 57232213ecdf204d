# Making data frames, and arithmetic on them.
#
# `.as_table(columns, rows, handle)` is a data frame with automatic row names if the handle is 0.
# With -1 its row names are not known, and it cannot be handed back. With -2 nor is its class.

data.frame <- function(..., row.names, check.rows, check.names, fix.empty.names,
                       stringsAsFactors = FALSE) {
  .evaluates() # so that one which R makes has guards in its arguments
  if (!.in_loop()) .unsupported("one `data.frame()` gains nothing from being compiled")
  .assume(
    missing(row.names) && missing(check.rows) && missing(check.names) &&
      missing(fix.empty.names) && isFALSE(.effectless(stringsAsFactors)),
    "`data.frame()` is given an option"
  )
  n <- .fold(function(n, x) max(n, length(x)), 0L, ...)
  .as_table(.columns(function(x) .new_column(x, n), ...), n, 0L)
}

.new_column <- function(x, n) {
  .assume(.names(.column(x)) == 0L, "a column has names")
  if (is.factor(x) || .is(x, "time")) {
    .assume(length(x) == n, "a column with a class is recycled")
    return(x)
  }
  .assume(!is.complex(x) && .extras(x) == 0L, "a column has attributes")
  if (.is_scalar(x)) {
    return(.filled(.scalar(x), n))
  }
  .assume(length(x) == n, "a column is recycled")
  .reshape(x)
}

# rbind(old, new), or of a series of data frames that `new` is the first of.
.table_add_rows <- function(.op, new, old) {
  if (.is(old, "series")) .stacked_tables(old, new) else .grown_table(old, new)
}

.stacked_tables <- function(tables, first) {
  n <- length(tables)
  count_rows <- function(i) {
    table <- tables[[i]]
    .assume(is.null(table) || .is_base_table(table) && nrow(table) > 0L, "no rows are joined")
    if (is.null(table)) 0L else nrow(table)
  }
  rows <- sum(.generate(n, count_rows))
  stacked <- function(column, k) {
    .assume(.is_bare(column), "columns with attributes are joined")
    .concatenated(n, function(i) if (!is.null(tables[[i]])) .unwrap(tables[[i]])[[k]])
  }
  is_numbered <- function(i) is.null(tables[[i]]) || .extras(tables[[i]]) == 0L
  are_numbered <- .names(tables) == 0L && all(.generate(n, is_numbered))
  .as_table(.map_fields(stacked, first), rows, if (are_numbered) 0L else -1L)
}

# Each column grows in place.
.grown_table <- function(old, new) {
  .assume(.is_plain_table(new) && nrow(new) > 0L, "rows with names, or none, are joined")
  is_first <- is.null(old) || .assume(.is_plain_table(old), "rows have names") && nrow(old) == 0L
  grown <- function(column, k) {
    .assume(.is_bare(column) && !is.factor(column), "columns with attributes are joined")
    before <- if (!is_first) .unwrap(old)[[k]]
    .assume(is_first || !is.null(before) && .is_bare(before), "the columns to join do not match")
    c(if (is_first) column[0L] else before, column)
  }
  .assume(is_first || .has_columns_of(old, new), "the columns to join do not match")
  columns <- .map_fields(grown, new, .unsupported("columns with a class are joined"))
  .as_table(columns, nrow(new) + if (is_first) 0L else nrow(old), 0L)
}

.is_base_table <- function(x) .is_table(x) && !.is_foreign_table(x) && .extras(x) != -2L
.is_plain_table <- function(x) .is_base_table(x) && .extras(x) == 0L
.is_foreign_table <- function(x) .is(x, "tbl_df") || .is(x, "data.table")

# Arithmetic goes column by column.

.table_add <- .table_sub <- .table_mul <- .table_div <- .table_pow <- function(.op, x, y) {
  if (.is_table(x)) .by_columns(.op, x, y, x) else .by_columns(.op, x, y, y)
}

.by_columns <- function(.op, x, y, model) {
  .assume(nrow(model) > 0L, "a data frame without rows is calculated")
  each <- function(column, k) .op(.operand_for(x, model, k), .operand_for(y, model, k))
  columns <- .map_fields(each, model, .unsupported("a column with a class is calculated"))
  .as_table(columns, nrow(model), if (.is_numbered(x) && .is_numbered(y)) 0L else -1L)
}

.table_abs <- .table_sqrt <- .table_exp <- .table_log <- function(.op, x) {
  each <- function(column, k) .op(.operand_for(x, x, k))
  .rewrap(.map_fields(each, x, .unsupported("a column with a class is calculated")), x)
}

# They give a matrix, which has no row names if the rows are just numbered.
.table_eq <- .table_ne <- .table_lt <- .table_le <- .table_gt <- .table_ge <- function(.op, x, y) {
  answers <- .table_add(.op, x, y)
  .assume(.extras(answers) == 0L, "rows of a data frame are compared")
  as.matrix(answers)
}

# What meets column k.
.operand_for <- function(x, model, k) {
  .assume(!.is(x, "data.table"), "a data.table is calculated")
  if (!.is_table(x)) {
    return(.plain_column(.element_for(x, k, length(model), nrow(model))))
  }
  .assume(length(x) == length(model) && nrow(x) == nrow(model), "data frames differ in size")
  .plain_column(.unwrap(x)[[k]])
}

# A vector has one element, or one for each column of a single row.
.element_for <- function(x, k, columns, rows) {
  .assume(.rank(.numbers(x)) == 1L && .extras(x) == 0L, "a data frame meets a matrix")
  .assume(length(x) == 1L || length(x) == columns && rows == 1L, "lengths differ")
  .assume(length(x) > 1L || .names(x) == 0L, "a data frame meets a number with a name")
  .recycled_at(x, k, columns)
}

.plain_column <- function(x) {
  .assume(is.numeric(x) && .is_bare(x), "a column that is calculated is not plain numbers")
  x
}

.is_numbered <- function(x) {
  !.is_table(x) || if (.is(x, "tbl_df")) .labels(x, 2L) <= 0L else .extras(x) == 0L
}

# The same for some columns that were chosen at run time, as in `d[i, 1:2] - d[j, 1:2]`.

.list_add <- .list_sub <- .list_mul <- .list_div <- .list_pow <- function(.op, x, y) {
  model <- .chosen_columns(if (is.list(x)) x else y)
  .with_each_column(model, function(k) .op(.part_for(x, model, k), .part_for(y, model, k)))
}

.list_abs <- .list_sqrt <- function(.op, x) {
  model <- .chosen_columns(x)
  .with_each_column(model, function(k) .op(.part_for(x, model, k)))
}

.chosen_columns <- function(x) {
  .assume(.is_instance(x), "a string or a list is used where numbers are wanted")
  .elements_of(x)
}

.with_each_column <- function(model, column) {
  .instance(`*columns*` = .relabel(.list_of(length(model), column), 1L, .names(model)))
}

.part_for <- function(x, model, k) {
  rows <- length(model[[k]])
  if (!is.list(x)) {
    return(.plain_column(.element_for(x, k, length(model), rows)))
  }
  columns <- .chosen_columns(x)
  .assume(length(columns) == length(model), "data frames differ in size")
  .assume(length(columns[[k]]) == rows && rows > 0L, "data frames differ in size")
  .plain_column(columns[[k]])
}
