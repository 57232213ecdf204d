# Sorting, and what follows from the order of values.

sort <- function(x, decreasing = FALSE, na.last = NA, method = "auto") {
  .evaluates(decreasing, x, na.last, method)
  .assume(!is.null(x), "`sort()` is given NULL")
  .assume(isTRUE(decreasing) || isFALSE(decreasing), "`decreasing` is not TRUE or FALSE")
  if (is.factor(x) || !.is_unlabelled(x) || !is.na(na.last)) {
    return(x[order(x, na.last = na.last, decreasing = decreasing, method = method)])
  }
  .check_sort_method(method)
  .merge_sorted(x[.reshape(!is.na(x))], function(a, b) if (decreasing) a > b else a < b)
}

order <- function(..., na.last = TRUE, decreasing = FALSE, method = "auto") {
  .evaluates(..., decreasing, method, na.last)
  .assume(length(list(...)) > 0L, "`order()` is given nothing")
  n <- length(list(...)[[1L]])
  .assume(.map(all, function(key) !is.null(key) && length(key) == n, ...), "keys differ in length")
  .flag(decreasing)
  .check_sort_method(method)
  kept <- if (is.na(na.last)) which(.fold(.where_known, TRUE, ...)) else seq_len(n)
  .merge_sorted(kept, function(i, j) {
    compare <- function(key) {
      key <- .numbers(.without_levels(key))
      .compare(key[[i]], key[[j]], decreasing, !isFALSE(na.last))
    }
    .fold(function(so_far, key) if (so_far != 0L) so_far else compare(key), 0L, ...) < 0L
  })
}

.where_known <- function(so_far, x) so_far & .reshape(!is.na(x))

.check_sort_method <- function(method) {
  .assume(method == "auto" | method == "radix" | method == "shell", "a sort need not be stable")
}

# Negative if x comes first, and positive if y does.
.compare <- function(x, y, decreasing, na.last) {
  if (is.na(x) || is.na(y)) {
    if (na.last) is.na(x) - is.na(y) else is.na(y) - is.na(x)
  } else if (x == y) {
    0L
  } else {
    if (if (decreasing) x > y else x < y) -1L else 1L
  }
}

# Stable, from runs of one upward. A pass is one flat loop, so that all lanes write in step.
.merge_sorted <- function(items, precedes) {
  .only_in_loops("R sorts a single vector more quickly")
  n <- length(items)
  width <- 1L
  while (width < n) {
    merged <- .blank(n)
    left <- middle <- right <- end <- 0L
    for (k in seq_len(n)) {
      if (k > end) {
        left <- k
        middle <- min(end + width, n)
        right <- middle + 1L
        end <- min(middle + width, n)
      }
      first <- items[[left]]
      second <- items[[min(right, end)]]
      takes_second <- left > middle | right <= end & precedes(second, first)
      merged[[k]] <- if (takes_second) second else first
      if (takes_second) right <- right + 1L else left <- left + 1L
    }
    items <- merged
    width <- 2L * width
  }
  items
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
