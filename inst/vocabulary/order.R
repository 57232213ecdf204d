# Sorting, and what follows from the order of values.

sort <- function(x, decreasing = FALSE, na.last = NA, method = "auto", partial, index.return) {
  .evaluates(decreasing, x, na.last, method)
  .assume(!is.null(x), "`sort()` is given NULL")
  .assume(isTRUE(decreasing) || isFALSE(decreasing), "`decreasing` is not TRUE or FALSE")
  is_usual <- is.na(na.last) & method == "auto"
  if (!missing(index.return)) {
    .assume(isTRUE(.effectless(index.return)) & missing(partial), "`index.return` is not TRUE")
    return(.sorted_with_index(x, decreasing, is_usual))
  }
  if (!missing(partial)) {
    .assume(!decreasing & is_usual, "a partial sort has other options")
    return(.partly_sorted(x, .effectless(partial)))
  }
  if (.is(x, "odd")) {
    return(.sorted_table(x, decreasing, is_usual))
  }
  if (is.factor(x) || !.is_unlabelled(x) || !is.na(na.last)) {
    return(x[order(x, na.last = na.last, decreasing = decreasing, method = method)])
  }
  .check_sort_method(method)
  .sorted_numbers(x, decreasing)
}

.sorted_table <- function(x, decreasing, is_usual) {
  .assume(.companion(x) && is_usual && !anyNA(.unwrap(x)), "a time series or a matrix is sorted")
  .classed(.unwrap(x)[order(.unwrap(x), decreasing = decreasing)], -1L)
}

.sorted_numbers <- function(x, decreasing) {
  .only_in_loops("R sorts a single vector more quickly")
  sign <- if (decreasing) -1 else 1
  keys <- sign * .reshape(x)
  known <- seq_len(.count_known(keys)) # the rest go last
  .as_kind(sign * .sort(keys, 1L, length(keys))[known], x)
}

.sorted_with_index <- function(x, decreasing, is_usual) {
  .assume(is_usual, "a sort that gives its index has other options")
  x <- .numbers(x)[!is.na(x)]
  positions <- order(x, decreasing = decreasing)
  list(x = x[positions], ix = positions)
}

# While there is no NA, what follows from the count is the same for all vectors of one length.
.count_known <- function(x) {
  known <- sum(!is.na(x))
  if (.expect(known == length(x))) length(x) else known
}

.partly_sorted <- function(x, k) {
  .only_in_loops("R sorts a single vector more quickly")
  .assume(.is_bare(.numbers(x)), "a vector with attributes is partly sorted")
  x <- x[!is.na(x)]
  .assume(length(k) == 1L && .size(k) >= 1L && k <= length(x), "`partial` is not one position")
  .hoare_find(x, .size(k))
}

# Hoare's FIND (1961). Where the other elements land is part of the value, and a faster selection
# would put them elsewhere.
.hoare_find <- function(x, k) {
  low <- 1L
  high <- length(x)
  while (low < high) {
    pivot <- x[[k]]
    i <- low
    j <- high
    while (i <= j) {
      while (x[[i]] < pivot) i <- i + 1L
      while (x[[j]] > pivot) j <- j - 1L
      if (i > j) break
      left <- x[[i]]
      x[[i]] <- x[[j]]
      x[[j]] <- left
      i <- i + 1L
      j <- j - 1L
    }
    if (j < k) low <- i
    if (k < i) high <- j
  }
  x
}

order <- function(..., na.last = TRUE, decreasing = FALSE, method = "auto") {
  .evaluates(..., decreasing, method, na.last)
  .assume(length(list(...)) > 0L, "`order()` is given nothing")
  n <- length(list(...)[[1L]])
  .assume(.map(all, function(key) !is.null(key) && length(key) == n, ...), "keys differ in length")
  .flag(decreasing)
  .check_sort_method(method)
  kept <- if (is.na(na.last)) which(.fold(.where_known, TRUE, ...)) else seq_len(n)
  sign <- if (decreasing) -1 else 1
  # Sorting the other way round, from the other end, puts NA first.
  turned <- function(positions) if (isFALSE(na.last)) rev(positions) else positions
  if (isFALSE(na.last)) sign <- -sign
  keys <- .fold(function(earlier, key) {
    c(.reshape(.numbers(.without_levels(key))), earlier)
  }, NULL, ...)
  positions <- turned(kept)
  # The sort is stable, so the last key goes first.
  for (k in .count_to(length(list(...)))) {
    positions <- .sorted_by(positions, function(i) sign * keys[[(k - 1L) * n + i]])
  }
  turned(positions)
}

.sorted_by <- function(positions, key) {
  .only_in_loops("R sorts a single vector more quickly")
  .order(.generate(length(positions), function(i) as.double(key(positions[[i]]))), positions)
}

.where_known <- function(so_far, x) so_far & .reshape(!is.na(x))

.check_sort_method <- function(method) {
  .assume(method == "auto" | method == "radix" | method == "shell", "a sort need not be stable")
}

is.unsorted <- function(x, na.rm = FALSE, strictly = FALSE) {
  .evaluates(x)
  na.rm <- .effectless(na.rm)
  strictly <- .flag(.effectless(strictly))
  values <- if (na.rm) .without_na(x) else as.double(.numbers(x))
  if (length(values) > 1L && anyNA(values)) {
    return(NA)
  }
  k <- seq_len(max(length(values) - 1L, 0L))
  any(values[k] > values[k + 1L] | strictly & values[k] == values[k + 1L])
}

.without_na <- function(x) as.double(.numbers(x))[.reshape(!is.na(x))]

rank <- function(x, na.last = TRUE, ties.method = "average") {
  .evaluates(na.last, x, ties.method)
  keeps_na <- .keeps_na(na.last)
  positions <- order(.numbers(x))
  n <- length(x)
  ranks <- .blank(n)
  first <- 1L
  for (last in seq_len(n)) {
    value <- x[[positions[[last]]]]
    if (last < n && isTRUE(x[[positions[[last + 1L]]]] == value)) next
    for (k in first:last) {
      ranks[[positions[[k]]]] <-
        if (keeps_na && is.na(value)) NA_integer_ else .tied_rank(ties.method, first, k, last)
    }
    first <- last + 1L
  }
  .relabel(if (ties.method == "average") as.double(ranks) else ranks, 1L, .names(x))
}

.keeps_na <- function(na.last) {
  is_kept <- is.character(na.last) && na.last == "keep"
  .assume(is_kept || isTRUE(na.last), "`rank()` is asked to drop NA, or put it first")
  is_kept
}

.tied_rank <- function(method, first, k, last) {
  switch(method,
    average = first / 2 + last / 2,
    first = k,
    last = first + (last - k),
    min = first,
    max = last,
    .unsupported("`rank()` is asked to break ties at random")
  )
}
