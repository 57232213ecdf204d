# The apply family.

sapply <- function(X, FUN, ...) {
  FUN <- .function(FUN)
  .assume(length(X) > 0L, "`sapply()` is given nothing")
  first <- .probe(FUN(X[[1L]], ...))
  .assume(.is_scalar(first) && .labels(first, 1L) == 0L, "the function applied gives several values")
  values <- .blank(length(X))
  for (i in seq_along(X)) values[[i]] <- FUN(X[[i]], ...)
  .relabel(values, 1L, if (.rank(X) == 1L) .labels(X, 1L) else 0L)
}

vapply <- function(X, FUN, FUN.VALUE, ...) sapply(X, FUN, ...)
