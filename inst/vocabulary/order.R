# Searching and sorting.

which <- function(x, arr.ind = FALSE, useNames = TRUE) {
  .assume(is.logical(x), "`which()` is not given logicals")
  .assume(!arr.ind && useNames, "`which()` is given an option")
  .relabel(seq_along(x), 1L, .names(x))[.reshape(x & !is.na(x))]
}

match <- function(x, table, nomatch = NA_integer_, incomparables = NULL) {
  .assume(length(x) <= 16L | length(table) <= 256L, "R's hashing is quicker for a long table")
  nomatch <- as.integer(.scalar(nomatch))
  .assume(is.null(incomparables), "`match()` is given `incomparables`")
  position <- function(value) {
    first <- length(table) + 1L
    for (k in seq_along(table)) {
      if (.matches(value, table[[k]])) first <- .pmin(first, k)
    }
    if (first > length(table)) nomatch else first
  }
  if (.is_scalar(x)) position(x) else .generate(length(x), function(i) position(x[[i]]))
}

`%in%` <- function(x, table) match(x, table, nomatch = 0L) > 0L

.matches <- function(x, y) if (is.na(x)) is.na(y) && is.nan(x) == is.nan(y) else isTRUE(x == y)

order <- function(..., na.last = TRUE, decreasing = FALSE, method) {
  .assume(length(list(...)) == 1L, "`order()` is given several keys")
  .assume(isTRUE(na.last) && missing(method), "`order()` is given `na.last` or `method`")
  .order(list(...)[[1L]], decreasing)
}

sort <- function(x, decreasing = FALSE, na.last = NA) {
  .assume(is.logical(decreasing) && is.na(na.last), "`sort()` is given `na.last`")
  kept <- x[.reshape(!is.na(x))]
  kept[.order(kept, decreasing)]
}

median <- function(x, na.rm = FALSE) {
  values <- .reshape(x)
  sorted <- sort(values)
  n <- length(sorted)
  if (!na.rm && n < length(values) || n == 0L) {
    .as_kind(NA, values)
  } else if (n %% 2L == 1L) {
    sorted[[n %/% 2L + 1L]]
  } else {
    mean(sorted[n %/% 2L + 0L:1L])
  }
}

mad <- function(x, center = median(x), constant = 1.4826, na.rm = FALSE) {
  .assume(!na.rm, "`mad()` is given `na.rm`")
  constant * median(abs(x - center))
}

quantile <- function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7) {
  sorted <- sort(as.double(x))
  n <- length(sorted)
  .assume(n > 0L && (na.rm || n == length(x)), "`quantile()` is given NA, or nothing")
  .assume(!names, "`quantile()` makes up names unless `names = FALSE`")
  .assume(type == 7 && is.numeric(x) && .is_bare(probs), "`quantile()` is given an option")
  at <- function(p) {
    .assume(p >= 0 && p <= 1, "a probability is out of range")
    position <- 1 + (n - 1L) * as.double(p)
    low <- sorted[[floor(position)]]
    high <- sorted[[ceiling(position)]]
    share <- position - floor(position)
    if (low == high) low else (1 - share) * low + share * high
  }
  if (.is_scalar(probs)) at(probs) else .generate(length(probs), function(i) at(probs[[i]]))
}

findInterval <- function(x, vec) {
  .assume(all(diff(as.double(vec)) >= 0) && !anyNA(vec), "the breaks are not in order")
  locate <- function(value) {
    low <- 0L
    high <- length(vec)
    while (low < high) {
      middle <- high - (high - low) %/% 2L
      if (vec[[middle]] <= value) low <- middle else high <- middle - 1L
    }
    low
  }
  at <- function(i) if (is.na(x[[i]])) NA_integer_ else locate(x[[i]])
  if (.is_scalar(x)) at(1L) else .generate(length(x), at)
}

# A stable merge sort, from runs of one upward, that puts NA last.
.order <- function(x, decreasing) {
  .only_in_loops("R sorts a single vector more quickly")
  .assume(!is.null(x), "NULL is sorted")
  keys <- as.double(x) * (if (decreasing) -1 else 1)
  n <- length(keys)
  positions <- seq_len(n)
  width <- 1L
  while (width < n) {
    positions <- .merge_runs(keys, positions, width)
    width <- 2L * width
  }
  positions
}

.merge_runs <- function(keys, positions, width) {
  n <- length(positions)
  merged <- .blank(n)
  for (start in .offsets((n - 1L) %/% (2L * width) + 1L) * 2L * width) {
    middle <- min(start + width, n)
    end <- min(middle + width, n)
    left <- start + 1L
    right <- middle + 1L
    for (k in start + seq_len(end - start)) {
      takes_right <- left > middle ||
        right <= end && .precedes(keys[[positions[[right]]]], keys[[positions[[left]]]])
      merged[[k]] <- positions[[if (takes_right) right else left]]
      if (takes_right) right <- right + 1L else left <- left + 1L
    }
  }
  merged
}

.precedes <- function(x, y) !is.na(x) && (is.na(y) || x < y)
