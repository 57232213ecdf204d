# Functions about how their arguments are evaluated.

# x is evaluated last, so that it decides whether the result is visible.
force <- identity <- function(x) {
  .evaluates()
  x
}

local <- function(expr, envir) {
  .evaluates()
  if (!missing(envir)) .unsupported("`local()` is given an environment")
  .as_function(expr, function() NULL)()
}

with <- function(data, expr) {
  .evaluates(data)
  .with_one(.as_function(expr, function() NULL), FALSE, data)
}

subset <- function(x, subset, select) {
  .evaluates(x)
  if (!.is_table(x)) {
    .assume(.rank(x) == 1L && missing(select), "`subset()` is given a matrix, or `select`")
    return(x[.where_true(subset)])
  }
  rows <- if (missing(subset)) {
    .filled(TRUE, nrow(x))
  } else {
    .where_true(.with_variables(.as_function(subset, function() NULL), x))
  }
  if (missing(select)) {
    return(x[rows, , drop = FALSE])
  }
  places <- .relabel(seq_along(x), 1L, .names(x))
  x[rows, .with_variables(.as_function(select, function() NULL), places), drop = FALSE]
}

.where_true <- function(x) {
  .assume(is.logical(x), "`subset()` is not given a logical")
  x & !is.na(x)
}

# R/idioms.R leaves out as.list() and c(). `is_listed` says whether there was an as.list().
.with_one <- function(body, is_listed, x) {
  .assume(is.list(x) || is_listed && !is.null(x) && .rank(x) == 1L, "`with()` is not given a list")
  .with_variables(body, x)
}

# Joining promotes nothing if the vectors are all doubles.
.with_joined <- function(body, is_listed, ...) {
  .evaluates(...)
  check <- function(has_list, x) {
    .assume(is.list(x) || is.double(x) && .rank(x) == 1L, "`with()` is given joined integers")
    has_list || is.list(x)
  }
  .assume(.fold(check, is_listed, ...), "`with()` is not given a list")
  .with_variables(body, ...)
}

.element_named <- function(x, name) {
  .assume(.place(x, name) > 0L, "`with()` is not given the names that were foreseen")
  x[[name]]
}

.lacks <- function(x, name) {
  .assume(.place(x, name) == 0L, "`with()` is not given the names that were foreseen")
}

.lacks_function <- function(x, name) if (is.list(x)) .lacks(x, name)

stopifnot <- function(..., exprs, exprObject, local) {
  .assume(missing(exprs) && missing(exprObject), "`stopifnot()` is given a block")
  holds <- function(so_far, x) so_far && .assume(is.logical(x) && all(x), "a check fails")
  # The `stop()` is never reached, but keeps later arguments from being forced ahead of the check.
  if (!.fold(holds, TRUE, ...)) stop()
  invisible()
}

# Compiled code signals no condition: it hands the region back to R, which then runs the handlers.
tryCatch <- function(expr, error, warning, finally) {
  .evaluates()
  .assume(missing(finally), "`tryCatch()` is given `finally`")
  .assume(missing(error) || is.function(error), "a handler is not a function")
  .assume(missing(warning) || is.function(warning), "a handler is not a function")
  .caught(expr)
}

try <- function(expr, silent = FALSE) {
  .evaluates()
  .caught(expr)
}
suppressWarnings <- function(expr) {
  .evaluates()
  .caught(expr, TRUE)
}
suppressMessages <- function(expr) {
  .evaluates()
  .caught(expr)
}
