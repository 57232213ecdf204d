# Folding and searching with a function, and making one function of another.

# `f` can see how its arguments are written: cbind() names a column "init", and no other.
Reduce <- function(f, x, init, right = FALSE, accumulate = FALSE) {
  .evaluates(x, f, init)
  right <- .effectless(right)
  accumulate <- .effectless(accumulate)
  n <- length(x)
  f <- .function(f)
  .assume(!missing(init) || n > 0L, "`Reduce()` is given nothing")
  steps <- if (missing(init)) n - 1L else n
  init <- if (missing(init)) x[[.from_end(1L, n, right)]] else init
  totals <- .blank_list(if (accumulate) steps + 1L else 0L)
  if (accumulate) totals <- .put(totals, .from_end(1L, steps + 1L, right), init)
  for (k in seq_len(steps)) {
    element <- x[[.from_end(n - steps + k, n, right)]]
    init <- if (right) f((element), init) else f(init, (element))
    if (accumulate) totals <- .put(totals, .from_end(k + 1L, steps + 1L, right), init)
  }
  if (!accumulate) {
    init
  } else if (.is_scalar(init)) {
    unlist(totals)
  } else {
    .assume(any(lengths(totals) != 1L), "`Reduce()` accumulates vectors of length 1")
    totals
  }
}

Filter <- function(f, x) {
  f <- .function(f)
  .assume(length(x) > 0L, "`Filter()` is given nothing")
  x[which(.generate(length(x), function(i) as.logical(f(x[[i]]))))]
}

Position <- function(f, x, right = FALSE, nomatch = NA_integer_) {
  .evaluates(f, right, x)
  f <- .function(f)
  n <- length(x)
  .flag(right)
  for (k in seq_len(n)) {
    if (f(x[[.from_end(k, n, right)]])) {
      return(.from_end(k, n, right))
    }
  }
  nomatch
}

Find <- function(f, x, right = FALSE, nomatch = NULL) {
  .evaluates(f, right, x)
  place <- Position(f, x, right, nomatch = 0L)
  if (place > 0L) x[[place]] else nomatch
}

Negate <- function(f) {
  f <- .function(f)
  function(...) !f(...)
}

Vectorize <- function(FUN, vectorize.args = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
  .evaluates(FUN, vectorize.args)
  SIMPLIFY <- .effectless(SIMPLIFY)
  USE.NAMES <- .effectless(USE.NAMES)
  .assume(missing(vectorize.args) || !is.null(vectorize.args), "no argument is vectorised")
  .assume(.is_bare(SIMPLIFY) && .is_bare(USE.NAMES), "an option has attributes")
  over <- function(.each, ...) mapply(FUN = .each, ..., SIMPLIFY = SIMPLIFY, USE.NAMES = USE.NAMES)
  function(...) .split_arguments(over, FUN, vectorize.args, ...)
}

match.fun <- function(FUN, descend = TRUE) {
  .evaluates(FUN)
  .assume(.effectless(descend), "`match.fun()` is asked not to descend")
  .function(FUN)
}
