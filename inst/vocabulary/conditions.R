# Catching conditions. Compiled code signals none: it hands the region back to R, which then runs
# the handlers too.

tryCatch <- function(expr, error, warning, finally) {
  .assume(missing(finally), "`tryCatch()` is given `finally`")
  .assume(missing(error) || is.function(error), "a handler is not a function")
  .assume(missing(warning) || is.function(warning), "a handler is not a function")
  .caught(expr)
}

try <- function(expr, silent = FALSE) .caught(expr)
suppressWarnings <- function(expr) .caught(expr)
suppressMessages <- function(expr) .caught(expr)
