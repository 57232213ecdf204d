# The apply family.

lapply <- function(X, FUN, ...) {
  FUN <- .function(FUN)
  .relabel(.list_of(length(X), function(i) FUN(X[[i]], ...)), 1L, .names(X))
}

sapply <- function(X, FUN, ..., simplify = TRUE, USE.NAMES = TRUE) {
  FUN <- .function(FUN)
  .assume(!is.na(USE.NAMES), "`USE.NAMES` is NA")
  names <- if (USE.NAMES) .names_or_strings(X) else .names(X)
  .gathered(length(X), function(i) FUN(X[[i]], ...), names, simplify)
}

mapply <- function(FUN, ..., MoreArgs = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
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
  once <- .as_function(expr, function(...) NULL)
  .gathered(.size(n), function(i) once(0L), 0L, simplify)
}

Map <- function(f, ...) mapply(FUN = f, ..., SIMPLIFY = FALSE)

Vectorize <- function(FUN, vectorize.args = NULL, SIMPLIFY = TRUE, USE.NAMES = TRUE) {
  force(FUN)
  .assume(missing(vectorize.args) || !is.null(vectorize.args), "no argument is vectorised")
  force(SIMPLIFY)
  force(USE.NAMES)
  over <- function(.each, ...) mapply(FUN = .each, ..., SIMPLIFY = SIMPLIFY, USE.NAMES = USE.NAMES)
  function(...) .split_arguments(over, FUN, vectorize.args, ...)
}

Filter <- function(f, x) {
  f <- .function(f)
  .assume(length(x) > 0L, "`Filter()` is given nothing")
  x[which(.generate(length(x), function(i) as.logical(f(x[[i]]))))]
}

Position <- function(f, x, right = FALSE, nomatch = NA_integer_) {
  f <- .function(f)
  n <- length(x)
  for (k in seq_len(n)) {
    if (f(x[[.from_end(k, n, right)]])) {
      return(.from_end(k, n, right))
    }
  }
  nomatch
}

Find <- function(f, x, right = FALSE, nomatch = NULL) {
  place <- Position(f, x, right, nomatch = 0L)
  if (place > 0L) x[[place]] else nomatch
}

Negate <- function(f) {
  f <- .function(f)
  function(...) !f(...)
}

match.fun <- function(FUN, descend = TRUE) .function(FUN)

.names_or_strings <- function(x) {
  if (!is.character(x) || .names(x) != 0L) .names(x) else .as_labels(.reshape(x))
}

.gathered <- function(n, value_at, names, simplify) {
  if (isFALSE(simplify)) {
    return(.relabel(.list_of(n, value_at), 1L, names))
  }
  .assume(n > 0L, "a function is applied to nothing")
  .assume(isTRUE(simplify) || is.character(simplify) && simplify == "array", "`simplify` is odd")
  .simplified(.collect(n, value_at), names, is.character(simplify))
}

.recycled_at <- function(x, i, n) {
  x[[if (.is_scalar(x)) 1L else if (.expect(length(x) == n)) i else (i - 1L) %% length(x) + 1L]]
}

.simplified <- function(results, names, keeps_arrays = FALSE) {
  values <- results$values
  if (keeps_arrays && is.matrix(values) && is.array(results$first)) {
    .assume(results$are_alike, "the function applied gives arrays of several shapes")
    return(.stacked(values, results$first, names))
  }
  if (is.matrix(values)) {
    return(.with_dimnames(values, if (results$is_named) results$names[[1L]] else 0L, names))
  }
  .assume(names == 0L || !results$is_named, "two sets of names are pasted together")
  .relabel(values, 1L, if (results$is_named) .new_labels(results$names) else names)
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
  FUN <- .function(FUN)
  names <- .names_or_strings(X)
  .assume(!is.na(USE.NAMES), "`USE.NAMES` is NA")
  results <- .collect(length(X), function(i) FUN(X[[i]], ...))
  values <- results$values
  .assume(
    length(FUN.VALUE) == (if (is.matrix(values)) nrow(values) else 1L) &&
      .can_hold(FUN.VALUE, values),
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

apply <- function(X, MARGIN, FUN, ..., simplify = TRUE) {
  FUN <- .function(FUN)
  if (.is_table(X)) X <- as.matrix(X)
  is_odd <- .is(X, "odd")
  X <- .shape_of(X)
  .assume(is.array(X) && length(X) > 0L, "`apply()` is not given an array with something in it")
  .assume(isTRUE(simplify), "`apply()` is asked for a list")
  .assume(is.numeric(MARGIN), "`MARGIN` is not numbers")
  if (.is_scalar(MARGIN) && is.matrix(X)) {
    values <- .apply_to_matrix(X, MARGIN, function(slice) FUN(slice, ...))
    .assume(!is_odd || !is.matrix(values), "an array with names on its dimnames is made")
    values
  } else {
    .assume(!is_odd, "an array with names on its dimnames is made")
    .apply_to_array(X, MARGIN, function(slice) FUN(slice, ...))
  }
}

.apply_to_matrix <- function(X, MARGIN, FUN) {
  .assume(MARGIN == 1L || MARGIN == 2L, "`MARGIN` is not 1 or 2")
  by_row <- MARGIN == 1L
  # Without the margin's own names, a slice of one element keeps the other name.
  slices <- if (by_row) .relabel(X, 1L, 0L) else .relabel(X, 2L, 0L)
  results <- .collect(
    if (by_row) nrow(X) else ncol(X),
    function(i) FUN(if (by_row) slices[i, ] else slices[, i])
  )
  names <- if (by_row) .labels(X, 1L) else .labels(X, 2L)
  if (!is.matrix(results$values)) {
    return(.relabel(results$values, 1L, names))
  }
  .assume(!results$is_named || all(results$names == results$names[[1L]]), "names may differ")
  .simplified(results, names)
}

.apply_to_array <- function(X, MARGIN, FUN) {
  extents <- dim(X)
  is_pair <- !.is_scalar(MARGIN)
  kept <- .kept_dimensions(MARGIN, .rank(X))
  rest <- .other_dimensions(kept, .rank(X))
  within <- .cell_offsets(extents, rest)
  starts <- .cell_offsets(extents, kept)
  slice <- function(i) {
    if (is_pair && is.matrix(X)) {
      .assume(.is_unlabelled(X), "`apply()` is given single cells with names")
      return(X[[starts[[i]] + 1L]])
    }
    cells <- .reshape(X)[within + (starts[[i]] + 1L)]
    rank <- if (is_pair == (.rank(X) == 4L)) 2L else if (is_pair) 1L else 3L
    .shaped_along(cells, X, rest, rank)
  }
  .over_margins(.collect(length(starts), function(i) FUN(slice(i))), X, kept)
}

.kept_dimensions <- function(margin, rank) {
  is_pair <- !.is_scalar(margin)
  .assume(!is_pair || length(margin) == 2L && margin[[1L]] != margin[[2L]], "`MARGIN` is unusual")
  .assume(all(margin >= 1L & margin <= rank & margin == trunc(margin)), "`MARGIN` is unusual")
  as.integer(margin)
}

.other_dimensions <- function(kept, rank) {
  .generate(rank - length(kept), function(k) {
    if (k >= min(kept)) k <- k + 1L
    if (!.is_scalar(kept) && k >= max(kept)) k + 1L else k
  })
}

# Lays out what `.collect()` gathered along the kept dimensions of X.
.over_margins <- function(results, X, kept) {
  is_pair <- !.is_scalar(kept)
  extents <- dim(X)
  if (!is.matrix(results$values)) {
    return(.shaped_along(results$values, X, kept, if (is_pair) 2L else 1L))
  }
  .assume(!results$is_named || all(results$names == results$names[[1L]]), "names may differ")
  own <- if (results$is_named) results$names[[1L]] else 0L
  size <- nrow(results$values)
  values <- if (is_pair) {
    .reshape(results$values, size, extents[[kept[[1L]]]], extents[[kept[[2L]]]])
  } else {
    results$values
  }
  .with_labels(values, function(d) if (d == 1L) own else .labels_along(X, kept[[d - 1L]]))
}

# How far each cell of a slice along these dimensions is from the slice's first.
.cell_offsets <- function(extents, dimensions) {
  strides <- .generate(length(extents), function(d) .cell_count(extents[seq_len(d - 1L)]))
  .generate(.cell_count(extents[dimensions]), function(k) {
    rest <- k - 1L
    offset <- 0L
    for (d in dimensions) {
      offset <- offset + rest %% extents[[d]] * strides[[d]]
      rest <- rest %/% extents[[d]]
    }
    offset
  })
}

.cell_count <- function(extents) {
  count <- 1L
  for (extent in extents) count <- count * extent
  count
}

# Gives `cells` the extents and labels that X has in `rank` of its dimensions.
.shaped_along <- function(cells, X, dimensions, rank) {
  extent <- function(d) dim(X)[[dimensions[[d]]]]
  if (rank == 2L) cells <- .reshape(cells, extent(1L), extent(2L))
  if (rank == 3L) cells <- .reshape(cells, extent(1L), extent(2L), extent(3L))
  if (rank == 4L) cells <- .reshape(cells, extent(1L), extent(2L), extent(3L), extent(4L))
  .with_labels(cells, function(d) .labels_along(X, dimensions[[d]]))
}

.labels_along <- function(x, d) {
  if (d > 2L) {
    if (d == 3L) .labels(x, 3L) else .labels(x, 4L)
  } else {
    if (d == 1L) .labels(x, 1L) else .labels(x, 2L)
  }
}

sweep <- function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  FUN <- .function(FUN)
  .assume(is.array(x) && .is_scalar(MARGIN), "`sweep()` is not given an array and one margin")
  .assume(MARGIN >= 1L && MARGIN <= .rank(x) && MARGIN == trunc(MARGIN), "`MARGIN` is unusual")
  .assume(.rank(STATS) == 1L && length(STATS) == dim(x)[[MARGIN]], "`STATS` does not fit")
  spread <- if (is.matrix(x)) {
    .grid(nrow(x), ncol(x), function(i, j) STATS[[if (MARGIN == 1L) i else j]])
  } else {
    stride <- .cell_count(dim(x)[seq_len(MARGIN - 1L)])
    cells <- .generate(length(x), function(k) STATS[[(k - 1L) %/% stride %% length(STATS) + 1L]])
    .shaped_along(cells, .with_labels(x, function(d) 0L), 1:4, .rank(x))
  }
  FUN(x, spread, ...)
}

# Gathers `value_at(1)` to `value_at(n)` in `values`: a vector if each is one number, or else the
# columns of a matrix. If any `is_named`, `names` has the handle of each one's names.
# `first` has the shape of the first value; if that is an array, the others' `are_alike` or not.
.collect <- function(n, value_at) {
  force(n)
  first <- .probe(value_at(1L))
  size <- length(first)
  .assume(size > 0L, "the function applied gives nothing")
  values <- if (.is_scalar(first)) .blank(n) else .reshape(.blank(size * n), size, n)
  names <- integer(n)
  is_named <- FALSE
  are_alike <- TRUE
  for (i in seq_len(n)) {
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

local <- function(expr, envir) {
  if (!missing(envir)) .unsupported("`local()` is given an environment")
  .as_function(expr, function() NULL)()
}

with <- function(data, expr) {
  .assume(length(data) > 0L, "`with()` is given nothing")
  .with_fields(expr, data)
}

# `f` can see how its arguments are written: cbind() names a column "init", and no other.
Reduce <- function(f, x, init, right = FALSE, accumulate = FALSE) {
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

.from_end <- function(k, n, right) if (right) n - k + 1L else k
