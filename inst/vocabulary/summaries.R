# Functions that reduce vectors to one value.

sum <- function(..., na.rm = FALSE) .sum(na.rm, ...)
prod <- function(..., na.rm = FALSE) .prod(na.rm, ...)
min <- function(..., na.rm = FALSE) .min(na.rm, ...)
max <- function(..., na.rm = FALSE) .max(na.rm, ...)
any <- function(..., na.rm = FALSE) .any(na.rm, ...)
all <- function(..., na.rm = FALSE) .all(na.rm, ...)

mean <- function(x, trim, na.rm = FALSE) {
  if (!missing(trim)) .unsupported("`mean()` is given `trim`")
  force(x)
  .mean(isTRUE(na.rm), x)
}

which.min <- function(x) .position_of(x, .min(TRUE, x))
which.max <- function(x) .position_of(x, .max(TRUE, x))

.position_of <- function(x, value) {
  first <- length(x)
  for (i in seq_along(x)) {
    if (isTRUE(x[[i]] == value)) first <- .pmin(first, i)
  }
  .relabel(first, 1L, .labels(x[first], 1L))
}
