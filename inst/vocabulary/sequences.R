# Regular sequences. Whether one is integer or double follows rules that differ between seq() and
# seq.int(), and in the corners between versions of R. Those corners are left to R.

seq_along <- function(along.with) .count_to(length(along.with))
seq_len <- function(length.out) .count_to(length.out)

seq <- function(from, to, by, length.out, along.with) {
  .evaluates(..1, from, along.with, length.out, to)
  .sequence(from, to, by, length.out, along.with, function(x, first, step) x)
}

# Given a length, seq.int() makes integers whenever it can.
seq.int <- function(from, to, by, length.out, along.with) {
  has_start_or_step <- !missing(from) || !missing(by)
  .sequence(from, to, by, length.out, along.with, function(x, first, step) {
    .assume(has_start_or_step || first == trunc(first), "`seq.int()` counts back from a fraction")
    .assume(length(x) > 2L, "`seq.int()` is asked for a very short sequence")
    if (.expect(first == trunc(first) && step == trunc(step))) as.integer(x) else x
  })
}

# `finish(x, first, step)` decides the type of a sequence that was given a length.
.sequence <- function(from, to, by, length.out, along.with, finish) {
  if (!missing(along.with)) {
    .assume(missing(length.out), "`seq()` is given two lengths")
    .seq_counted(from, to, by, length(along.with), finish)
  } else if (!missing(length.out)) {
    .seq_counted(from, to, by, length.out, finish)
  } else if (missing(to) && missing(by)) {
    .assume(!.is(from, "time"), "`seq()` is given a date")
    if (.is_single(from)) 1L:.term(from) else seq_along(from)
  } else {
    first <- if (missing(from)) 1 else .term(from)
    last <- if (missing(to)) 1 else .term(to)
    if (missing(by)) first:last else .seq_by(first, last, .term(by))
  }
}

.term <- function(x) {
  .assume(
    is.numeric(x) && .rank(x) == 1L && length(x) == 1L && is.finite(x),
    "an argument of `seq()` is not one finite number"
  )
  .like(.scalar(x), x)
}

.seq_by <- function(from, to, by) {
  span <- as.double(to) - from
  steps <- span / by
  .assume(steps >= 0, "`seq()` steps away from its end")
  .assume(
    abs(span) > 1e-13 * max(abs(from), abs(to)) || span == 0, "the ends of `seq()` all but coincide"
  )
  if (!.expect(span != 0 || .ends_are_typical(from, to, by))) {
    return(if (to == 0) to else from)
  }
  .assume(.is_bare(from) & .is_bare(by) | steps >= 1, "a sequence of one term has a name")
  if (is.double(to)) from <- .as_double(from)
  # The allowance lets a last term in that is just past the end, which then stands in for it.
  count <- as.integer(steps + 1e-10) + 1L
  x <- from + .offsets(count) * by
  if (is.integer(x) || .expect((from + (count - 1L) * by - to) * sign(by) <= 0)) {
    return(x)
  }
  x[[count]] <- to
  x
}

# Between equal ends R gives one of them as it is, which may not be what a longer result is like.
.ends_are_typical <- function(from, to, by) {
  keeps_kind <- if (is.double(from)) is.double(to) || to != 0 else is.integer(to) && is.integer(by)
  keeps_kind && 1 / from > -Inf && 1 / to > -Inf && .is_bare(from) && .is_bare(to)
}

.seq_counted <- function(from, to, by, length.out, finish) {
  .assume(missing(from) | missing(to) | missing(by), "`seq()` is given too much")
  if (!missing(from)) .term(from)
  if (!missing(to)) .term(to)
  .assume(.term(length.out) >= 0, "`seq()` is given a negative length")
  n <- as.integer(ceiling(.scalar(length.out)))
  if (missing(from) && missing(to) && missing(by)) {
    return(seq_len(n))
  }
  has_terms <- function() .assume(n > 0L, "`seq()` is given ends but no length")
  if (!missing(by)) .provided(has_terms(), by)
  has_terms()
  if (missing(from) || missing(to)) {
    .seq_anchored(from, to, by, n, is.integer(length.out), finish)
  } else {
    .seq_between(.scalar(from), .scalar(to), n, is.integer(length.out), finish)
  }
}

.seq_anchored <- function(from, to, by, n, has_integer_length, finish) {
  step <- if (!missing(by)) .term(by) else if (has_integer_length) 1L else 1
  anchor <- if (!missing(from)) .term(from) else if (!missing(to)) .term(to) else 1
  .assume(.is_bare(anchor) && .is_bare(step), "an argument of `seq()` has attributes")
  x <- if (missing(to)) anchor + .offsets(n) * step else anchor - (n - seq_len(n)) * step
  finish(x, anchor, step)
}

.seq_between <- function(from, to, n, has_integer_length, finish) {
  step <- (as.double(to) - from) / max(n - 1L, 1L)
  .assume(is.finite(step), "the ends of `seq()` are too far apart")
  .assume(is.double(from) || n > 2L && from != to, "a sequence holds nothing but its ends")
  x <- .generate(n, function(i) {
    if (i == 1L) as.double(from) else if (i == n) as.double(to) else from + (i - 1L) * step
  })
  is_whole <- is.integer(from) && is.integer(to) && has_integer_length && step == trunc(step)
  if (is_whole) as.integer(x) else finish(x, from, step)
}

combn <- function(x, m, FUN = NULL) {
  .evaluates(m, x)
  .assume(is.null(FUN), "`combn()` is given a function")
  .assume(is.numeric(x) && .is_bare(x), "`combn()` is not given plain numbers")
  is_count <- .is_scalar(x)
  .assume(if (is_count) x >= 1 && x == .size(x) else length(x) > 1L, "there is nothing to choose")
  n <- if (is_count) .size(x) else length(x)
  k <- .size(m)
  .assume(k == m & k >= 1L & k <= n & choose(n, k) * k < 2e9, "there are no subsets, or too many")
  chosen <- seq_len(k) + 0L
  subsets <- .reshape(integer(k * .size(choose(n, k))), k, .size(choose(n, k)))
  for (j in seq_len(ncol(subsets))) {
    .applies()
    subsets[, j] <- chosen
    last <- k
    while (last > 1L && chosen[[last]] == n - k + last) last <- last - 1L
    first <- chosen[[last]] + 1L - last
    for (i in last:k) chosen[[i]] <- first + i
  }
  if (is_count) subsets else .reshape(x[.reshape(subsets)], k, ncol(subsets))
}
