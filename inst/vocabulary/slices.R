# apply() and sweep(): functions of the slices of an array.

apply <- function(X, MARGIN, FUN, ..., simplify = TRUE) {
  .evaluates(FUN, simplify, X, MARGIN)
  FUN <- .function(FUN)
  if (.is_table(X)) X <- as.matrix(X)
  is_odd <- .is(X, "odd")
  X <- .for_dimensions(X)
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
    return(.margin_of(results$values, X, kept, if (is_pair) 2L else 1L))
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

# The same for a result, on which R may leave a list of NULLs for dimnames.
.margin_of <- function(cells, X, dimensions, rank) {
  margin <- .shaped_along(cells, X, dimensions, rank)
  .assume(rank == 1L || .has_dimnames(margin) || !.has_dimnames(X), "dimnames are all NULL")
  margin
}

.labels_along <- function(x, d) {
  if (d > 2L) {
    if (d == 3L) .labels(x, 3L) else .labels(x, 4L)
  } else {
    if (d == 1L) .labels(x, 1L) else .labels(x, 2L)
  }
}

sweep <- function(x, MARGIN, STATS, FUN = "-", check.margin = TRUE, ...) {
  .evaluates(FUN, x, MARGIN, check.margin, STATS)
  FUN <- .function(FUN)
  .assume(is.array(x) && .is_scalar(MARGIN), "`sweep()` is not given an array and one margin")
  .assume(MARGIN >= 1L && MARGIN <= .rank(x) && MARGIN == trunc(MARGIN), "`MARGIN` is unusual")
  .assume(.rank(STATS) == 1L && length(STATS) == dim(x)[[MARGIN]], "`STATS` does not fit")
  .flag(check.margin)
  spread <- if (is.matrix(x)) {
    .grid(nrow(x), ncol(x), function(i, j) STATS[[if (MARGIN == 1L) i else j]])
  } else {
    stride <- .cell_count(dim(x)[seq_len(MARGIN - 1L)])
    cells <- .generate(length(x), function(k) STATS[[(k - 1L) %/% stride %% length(STATS) + 1L]])
    .shaped_along(cells, .with_labels(x, function(d) 0L), 1:4, .rank(x))
  }
  FUN(x, spread, ...)
}
