# Choosing each element from one of several vectors.

# R evaluates an arm only if some element chooses it.
ifelse <- function(test, yes, no) {
  .evaluates(test)
  test <- .as_logical(test)
  yes <- if (.is_scalar(test) && !isTRUE(test)) {
    .nothing()
  } else if (.is_timed(yes)) {
    if (.expect(any(test, na.rm = TRUE))) yes else NA
  } else {
    .provided(.assume(any(test, na.rm = TRUE), "an arm of `ifelse()` is not wanted"), yes)
  }
  no <- if (.is_scalar(test) && !isFALSE(test)) {
    .nothing()
  } else if (.is_timed(no)) {
    if (.expect(!all(test, na.rm = TRUE))) no else NA
  } else {
    .provided(.assume(!all(test, na.rm = TRUE), "an arm of `ifelse()` is not wanted"), no)
  }
  .select(test, yes, no)
}

pmin <- function(..., na.rm = FALSE) {
  .evaluates(..., na.rm)
  .extremes(.pmin, na.rm, ...)
}
pmax <- function(..., na.rm = FALSE) {
  .evaluates(..., na.rm)
  .extremes(.pmax, na.rm, ...)
}

.extremes <- function(.choose, .removes, ...) {
  .flag(.removes)
  .numbers(.fold(function(x, y) .extreme(.choose, x, y, .removes), ...))
}

.extreme <- function(choose, x, y, na.rm) {
  extreme <- choose(x, .reshape(y))
  if (!na.rm) {
    return(extreme)
  }
  x <- .spread(x, extreme)
  y <- .spread(y, extreme)
  known <- choose(.select(.is_na(x), y, x), .select(.is_na(y), x, y))
  .like(.as_kind(known, extreme), extreme)
}

.spread <- function(x, model) if (.is_scalar(model)) .scalar(x) else rep_len(x, length(model))
