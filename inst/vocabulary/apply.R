# Applying a function to each element, and simplifying what it gives.

lapply <- function(X, FUN, ...) {
  .evaluates(FUN, X)
  FUN <- .function(FUN)
  .relabel(.list_of(length(X), function(i) FUN(X[[i]], ...)), 1L, .names(X))
}

sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  .evaluates(FUN, X, USE.NAMES)
  FUN <- .function(FUN)
  names <- if (.flag(USE.NAMES)) .names_or_strings(X) else .names(X)
  .gathered(length(X), function(i) FUN(X[[i]], ...), names, simplify)
}

mapply <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
  .evaluates(FUN, ..., MoreArgs, USE.NAMES)
  FUN <- .function(FUN)
  n <- .fold(function(n, x) max(n, length(x)), 0L, ...)
  .fold(function(fits, x) fits && .assume(n %% length(x) == 0L, "recycling is uneven"), TRUE, ...)
  each <- .with_arguments(FUN, MoreArgs)
  first <- .fold(function(first, other) first, ...)
  names <- if (USE.NAMES) .names_or_strings(first) else 0L
  .assume(names == 0L || length(first) == n, "`mapply()` runs out of names")
  .gathered(n, function(i) .map(each, function(x) .recycled_at(x, i, n), ...), names, SIMPLIFY)
}

# As in R, `...` within `expr` is a zero rather than the caller's.
replicate <- function(n, expr, simplify = "array") {
  .evaluates(n)
  once <- .as_function(expr, function(...) NULL)
  .gathered(.size(n), function(i) once(0L), 0L, simplify)
}

Map <- function(f, ...) {
  .evaluates(f, ...)
  mapply(FUN = f, ..., SIMPLIFY = FALSE)
}

.names_or_strings <- function(x) {
  if (!is.character(x) || .names(x) != 0L) .names(x) else .as_labels(.reshape(x))
}

# What sapply() makes of `value_at(1)` to `value_at(n)`.
.gathered <- function(n, value_at, names, simplify) {
  if (isFALSE(simplify)) {
    return(.relabel(.list_of(n, value_at), 1L, names))
  }
  .assume(n > 0L, "a function is applied to nothing")
  .assume(isTRUE(simplify) || is.character(simplify) && simplify == "array", "`simplify` is odd")
  first <- .probe(value_at(1L))
  if (.is(first, "odd")) {
    return(.lines_side_by_side(n, value_at, first, names, is.character(simplify)))
  }
  .simplified(.collect(n, value_at, first), names, is.character(simplify))
}

# For what tapply() and table() give. Only the names of the first count.
.lines_side_by_side <- function(n, value_at, first, names, keeps_arrays) {
  .assume(.companion(first) && length(first) > 1L, "the function applied gives an unusual array")
  bare <- function(x) .reshape(.unwrap(x))
  values <- .collect(n, function(i) bare(value_at(i)), bare(first))$values
  values <- .with_dimnames(values, .names(.unwrap(first)), names)
  if (!keeps_arrays) {
    return(values)
  }
  .classed(values, .made_labels("stack_model", list(first, n, .label_text(names, n))))
}

# Shapes and names what `.collect()` gathered.
.simplified <- function(results, names, keeps_arrays = FALSE) {
  values <- results$values
  if (keeps_arrays && is.matrix(values) && is.array(results$first)) {
    .assume(results$are_alike, "the function applied gives arrays of several shapes")
    return(.stacked(values, results$first, names))
  }
  if (is.matrix(values)) {
    return(.with_dimnames(values, if (results$is_named) results$names[[1L]] else 0L, names))
  }
  .named_numbers(values, results, names)
}

.named_numbers <- function(values, results, names) {
  own <- if (results$is_named) .new_labels(results$names) else names
  if (.expect(names == 0L || !results$is_named)) {
    return(.relabel(values, 1L, own))
  }
  both <- list(.label_text(names, length(values)), .label_text(own, length(values)))
  .relabel(values, 1L, .made_labels("nested_labels", both))
}

# The columns of `values`, each made an array like `model`.
.stacked <- function(values, model, names) {
  .assume(.rank(model) <= 3L, "an array has an unusual rank")
  stack <- if (is.matrix(model)) {
    .reshape(values, nrow(model), ncol(model), ncol(values))
  } else {
    .reshape(values, nrow(model), ncol(model), .extent(model, 3L), ncol(values))
  }
  .with_labels(stack, function(d) if (d > .rank(model)) names else .labels(model, d))
}

vapply <- function(X, FUN, FUN.VALUE, ..., USE.NAMES = TRUE) {
  .evaluates(FUN, X, FUN.VALUE, USE.NAMES)
  FUN <- .function(FUN)
  names <- .names_or_strings(X)
  .flag(USE.NAMES)
  results <- .collect(length(X), function(i) FUN(X[[i]], ...))
  values <- results$values
  .assume(
    length(FUN.VALUE) == (if (is.matrix(values)) nrow(values) else 1L) &&
      .can_hold(.atoms(FUN.VALUE), values),
    "the function applied does not give what `FUN.VALUE` describes"
  )
  if (is.numeric(FUN.VALUE)) values <- .as_kind(values, FUN.VALUE)
  if (is.array(FUN.VALUE)) {
    .assume(is.matrix(values) && .is_unlabelled(FUN.VALUE), "`FUN.VALUE` is an unusual array")
    .assume(.is_unlabelled(results$first), "the function applied gives arrays with names")
    .stacked(values, FUN.VALUE, if (USE.NAMES) names else 0L)
  } else if (!USE.NAMES) {
    values
  } else if (is.matrix(values)) {
    first_names <- if (results$is_named) results$names[[1L]] else 0L
    .with_dimnames(values, if (.names(FUN.VALUE) != 0L) .names(FUN.VALUE) else first_names, names)
  } else {
    .relabel(values, 1L, names)
  }
}

.can_hold <- function(model, x) {
  if (is.character(model) != is.character(x) || is.complex(model) != is.complex(x)) {
    return(FALSE)
  }
  if (is.logical(model)) is.logical(x) else !is.integer(model) || !is.double(x)
}

# Gathers `value_at(1)` to `value_at(n)` in `values`: a vector if each is one number, or else the
# columns of a matrix. If any `is_named`, `names` has the handle of each one's names.
# `first` has the shape of the first value. If that is an array, `are_alike` says whether all have.
.collect <- function(n, value_at, first = .probe(value_at(1L))) {
  force(n)
  size <- length(first)
  .assume(size > 0L, "the function applied gives nothing")
  values <- if (.is_scalar(first)) .blank(n) else .reshape(.blank(size * n), size, n)
  names <- integer(n)
  is_named <- FALSE
  are_alike <- TRUE
  for (i in seq_len(n)) {
    .applies()
    value <- value_at(i)
    .assume(length(value) == size, "the function applied gives values of several lengths")
    if (.is_scalar(first)) values[[i]] <- value else values[, i] <- value
    if (is.array(first) && !.has_shape_of(value, first)) are_alike <- FALSE
    if (.names(value) != 0L) {
      names[[i]] <- .names(value)
      is_named <- TRUE
    }
  }
  if (.is_single(first)) values <- .reshape(values)
  list(values = values, names = names, is_named = is_named, first = first, are_alike = are_alike)
}

.has_shape_of <- function(x, model) {
  .rank(x) == .rank(model) && .extent(x, 1L) == .extent(model, 1L) &&
    .extent(x, 2L) == .extent(model, 2L)
}
