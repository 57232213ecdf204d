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
  .assume(length(data) > 0L, "`with()` is given nothing")
  .with_fields(expr, data)
}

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
  .caught(expr)
}
suppressMessages <- function(expr) {
  .evaluates()
  .caught(expr)
}
