# Subscripts that stand for positions: factors, names known only at run time, and coordinates.

.keyed_subset <- .keyed_subset2 <- .keyed_assign <- .keyed_assign2 <-
  function(.op, x, second, i, j, k) {
    if (missing(j)) {
      return(.op(x, second, .position_for(i, names(x))))
    }
    i <- .position_for(i, .dimension_names(x, 1L))
    j <- .position_for(j, .dimension_names(x, 2L))
    if (missing(k)) {
      .op(x, second, i, j)
    } else {
      .op(x, second, i, j, .position_for(k, .dimension_names(x, 3L)))
    }
  }

.position_for <- function(key, names) {
  if (!.is(key, "text")) {
    return(.without_levels(key))
  }
  .assume(.rank(key) == 1L && !is.null(names), "names are used as subscripts where there are none")
  places <- match(.reshape(.unwrap(key)), .unwrap(names), 0L)
  .assume(all(places > 0L & .reshape(key) != ""), "a name is used as a subscript that is not there")
  places
}

.coordinates_subset <- .coordinates_assign <- function(.op, x, second, i) {
  holds_coordinates <- is.array(x) && is.matrix(i) && is.numeric(i) && ncol(i) == .rank(x)
  .op(x, second, if (.expect(holds_coordinates)) .cells_with(i, dim(x)) else .reshape(i))
}

.cells_with <- function(coordinates, extents) {
  .generate(nrow(coordinates), function(row) {
    along <- function(d) {
      k <- coordinates[[row, d]]
      .assume(k >= 1L && k <= extents[[d]], "a coordinate is zero, NA or out of bounds")
      .as_integer(k) - 1L
    }
    offset <- along(length(extents))
    for (d in (length(extents) - 1L):1L) offset <- offset * extents[[d]] + along(d)
    offset + 1L
  })
}
