# Splitting a vector into groups.

split <- function(x, f, drop = FALSE) {
  .evaluates(x, f)
  drop <- .effectless(drop)
  .assume(!is.list(x) && !is.factor(x) && .is_unlabelled(x), "`split()` is given attributes")
  .assume(!.flag(drop) && length(f) == length(x), "`split()` drops or recycles")
  groups <- .groups(f)
  values <- .reshape(x)[.group_order(groups)]
  ends <- cumsum(groups$sizes)
  part <- function(k) values[ends[[k]] - groups$sizes[[k]] + seq_len(groups$sizes[[k]])]
  .relabel(.list_of(length(ends), part), 1L, groups$names)
}

# The `codes` of as.factor(f), the `sizes` of its groups, and the handle of their `names`.
.groups <- function(f) {
  .assume(length(f) > 0L && !is.list(f) && !anyNA(f), "groups are empty, crossed or NA")
  if (is.factor(f)) {
    codes <- .unwrap(f)
    return(list(codes = codes, sizes = tabulate(codes, nlevels(f)), names = .as_labels(levels(f))))
  }
  .assume(.holds_numbers(f) && all(f == trunc(f) & abs(f) < 1e9), "groups are not whole numbers")
  values <- sort(unique(.reshape(f)))
  codes <- match(f, values)
  list(
    codes = codes, sizes = tabulate(codes, length(values)),
    names = .made_labels("as.character", values)
  )
}

# The positions of the first group, then those of the second, and so on.
.group_order <- function(groups) {
  filled <- cumsum(groups$sizes) - groups$sizes
  positions <- .blank(length(groups$codes))
  for (i in seq_along(groups$codes)) {
    k <- groups$codes[[i]]
    filled[[k]] <- filled[[k]] + 1L
    positions[[filled[[k]]]] <- i
  }
  positions
}
