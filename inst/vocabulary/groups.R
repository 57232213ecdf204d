# Splitting a vector into groups, and summarising each. levels.R finds the groups.

split <- function(x, f, drop = FALSE) {
  .evaluates(x, f)
  drop <- .effectless(drop)
  .assume(!.flag(drop), "`split()` drops levels")
  groups <- .groups(f)
  members <- .members(if (.is_table(x)) seq_len(nrow(x)) else x, groups)
  part <- function(k) if (.is_table(x)) x[members(k), , drop = FALSE] else members(k)
  .relabel(.list_of(length(groups$sizes), part), 1L, groups$names)
}

tapply <- function(X, INDEX, FUN, ..., default, simplify = TRUE) {
  .evaluates(FUN, INDEX, X)
  FUN <- .function(FUN)
  .assume(missing(default) && isTRUE(.effectless(simplify)), "`tapply()` is given options")
  is_crossed <- is.list(INDEX)
  .assume(!is_crossed || length(INDEX) == 2L && .names(INDEX) == 0L, "`INDEX` is an unusual list")
  rows <- .groups(if (is_crossed) INDEX[[1L]] else INDEX)
  columns <- if (is_crossed) .groups(INDEX[[2L]])
  values <- .for_each_group(X, if (is_crossed) .crossed(rows, columns) else rows, FUN, ...)
  if (is_crossed) {
    return(.cross_table(values, rows, columns))
  }
  model <- .made_labels("array_model", list(.level_names(rows)))
  .classed(.relabel(values, 1L, rows$names), model)
}

ave <- function(x, ..., FUN = mean) {
  .evaluates(..., x, FUN)
  .assume(length(list(...)) == 1L && is.function(FUN), "`ave()` is not given one factor")
  groups <- .groups(..1)
  .assume(!anyNA(groups$slots), "a group is NA")
  .assume(.is_builtin(FUN, "sum", "mean", "length") || all(groups$sizes > 0L), "a group is empty")
  .assume(.is_bare(x), "`ave()` is given attributes")
  if (.is_summary(FUN)) {
    values <- .for_each_group(x, groups, FUN)[.group_codes(groups)]
    return(if (is.double(x)) .as_double(values) else values)
  }
  members <- .members(x, groups)
  replacement <- function(k) {
    value <- .reshape(FUN(members(k)))
    size <- groups$sizes[[k]]
    .assume(length(value) == 1L || length(value) == size, "a group's values do not fit it")
    rep_len(value, size)
  }
  x[.group_order(groups)] <- unlist(.list_of(length(groups$sizes), replacement))
  x
}

rowsum <- function(x, group, reorder = TRUE, na.rm = FALSE) {
  .assume(is.numeric(x) && .rank(x) <= 2L && length(x) > 0L, "`rowsum()` is not given numbers")
  .flag(na.rm)
  groups <- .groups(group)
  .assume(length(group) == NROW(x) && !anyNA(groups$slots), "a row has no group")
  present <- if (reorder) which(groups$sizes > 0L) else unique(.group_codes(groups))
  sums <- .sums_into(x, groups$slots, groups$count, na.rm)[groups$kept[present], , drop = FALSE]
  names <- .names(.relabel(groups$sizes, 1L, groups$names)[present])
  .with_dimnames(sums, names, .dimnames(x, 2L))
}

.sums_into <- function(x, rows, count, na.rm) {
  sums <- matrix(.as_kind(0L, x), count, NCOL(x))
  for (j in seq_len(NCOL(x))) {
    for (i in seq_along(rows)) {
      term <- x[[i + length(rows) * (j - 1L)]]
      if (!na.rm || !is.na(term)) sums[[rows[[i]], j]] <- sums[[rows[[i]], j]] + term
    }
  }
  sums
}

# Members of groups

# The positions of the first group, then those of the second, and so on: a counting sort.
.group_order <- function(groups, value_at = identity) {
  filled <- integer(groups$count)
  filled[groups$kept] <- cumsum(groups$sizes) - groups$sizes
  sorted <- .blank(sum(groups$sizes))
  for (i in seq_along(groups$slots)) {
    k <- groups$slots[[i]]
    if (is.na(k)) next
    filled[[k]] <- filled[[k]] + 1L
    sorted[[filled[[k]]]] <- value_at(i)
  }
  sorted
}

# A function that gives the elements of x in the kth group.
.members <- function(x, groups) {
  .assume(!is.list(x) && !is.factor(x) && .is_unlabelled(x), "what is split has attributes")
  .assume(length(x) == length(groups$slots), "groups are recycled")
  values <- .group_order(groups, function(i) x[[i]])
  starts <- cumsum(groups$sizes) - groups$sizes
  function(k) values[starts[[k]] + seq_len(groups$sizes[[k]])]
}

# Summaries of groups

# One value for each level, which is NA if it is empty.
.for_each_group <- function(.x, .groups, .f, ...) {
  .assume(any(.groups$sizes > 0L), "every group is empty")
  if (.is_summary(.f, ...)) {
    return(.summaries(.x, .groups, .f, ...))
  }
  members <- .members(.x, .groups)
  .unless_empty(.groups, function(k) .scalar(.numbers(.f(members(k), ...))))
}

.unless_empty <- function(groups, value_of) {
  .generate(length(groups$sizes), function(k) {
    .applies()
    if (groups$sizes[[k]] > 0L) value_of(k) else NA
  })
}

# These need no more than a histogram.
.is_summary <- function(.f, ..., na.rm) {
  length(list(...)) == 0L &&
    (.is_builtin(.f, "sum", "mean", "min", "max") || .is_builtin(.f, "length") && missing(na.rm))
}

.summaries <- function(x, groups, f, na.rm = FALSE) {
  .assume(.holds_numbers(x) && !is.factor(x), "groups of something other than numbers are summed")
  .assume(length(x) == length(groups$slots), "groups are recycled")
  .assume(is.logical(na.rm), "`na.rm` is not TRUE or FALSE")
  slots <- groups$slots
  sizes <- groups$sizes
  if (.flag(na.rm)) {
    slots <- .generate(length(x), function(i) if (is.na(x[[i]])) NA_integer_ else groups$slots[[i]])
    sizes <- tabulate(slots, groups$count)[groups$kept]
  }
  as_result <- function(value) if (is.double(x)) value else as.integer(value)
  if (.is_builtin(f, "length")) {
    .unless_empty(groups, function(k) sizes[[k]])
  } else if (.is_builtin(f, "min", "max")) {
    extremes <- .extremes_by_slot(x, slots, groups$count, f)
    .unless_empty(groups, function(k) {
      .assume(sizes[[k]] > 0L, "there is nothing to take the minimum or maximum of")
      as_result(extremes[[groups$kept[[k]]]])
    })
  } else {
    shares <- .sums_by_slot(x, slots, groups$count)
    .unless_empty(groups, function(k) {
      own <- shares[groups$kept[[k]], ]
      if (.is_builtin(f, "sum")) as_result(.checked_sum(own)) else .mean_of_shares(own, sizes[[k]])
    })
  }
}

.extremes_by_slot <- function(x, slots, count, f) {
  extremes <- .filled(if (.is_builtin(f, "min")) Inf else -Inf, count)
  for (i in seq_along(slots)) {
    k <- slots[[i]]
    if (!is.na(k)) extremes[[k]] <- f(extremes[[k]], as.double(x[[i]]))
  }
  extremes
}

# A matrix whose rows add up to the sums. R adds in long double, so each part of the data gives two
# columns: its totals, and what they have rounded away (Knuth's two-sum).
.sums_by_slot <- function(x, slots, count) {
  n <- length(slots)
  parts <- as.integer(min(n %/% (32 * count + 4096) + 1, 32))
  size <- (n - 1L) %/% parts + 1L
  shares <- .reshape(.blank(2L * count * parts), 2L * count, parts)
  for (part in seq_len(parts)) {
    own <- double(2L * count)
    skipped <- (part - 1L) * size
    for (i in skipped + seq_len(min(size, n - skipped))) {
      k <- slots[[i]]
      if (is.na(k)) next
      old <- own[[k]]
      term <- as.double(x[[i]])
      own[[k]] <- total <- old + term
      added <- total - old
      own[[count + k]] <- own[[count + k]] + ((old - (total - added)) + (term - added))
    }
    shares[, part] <- own
  }
  .reshape(shares, count, 2L * parts)
}

.checked_sum <- function(...) {
  total <- sum(...)
  .assume(abs(total) < 1e290 | is.na(total) & !is.nan(total), "a group's sum is huge, or NaN")
  total
}

# The first estimate has so few digits (Veltkamp's split) that multiplying it back is exact.
.mean_of_shares <- function(shares, n) {
  .assume(n > 0L, "a group has nothing but NA")
  estimate <- .checked_sum(shares) / n
  scaled <- estimate * 2147483649
  estimate <- scaled - (scaled - estimate)
  estimate + sum(shares, -estimate * n) / n
}
