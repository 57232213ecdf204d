# Making vectors and lists, and rearranging them.

c <- function(...) .combine(...)
list <- function(...) .list(...)

logical <- function(length = 0L) .filled(FALSE, .size(length))
integer <- function(length = 0L) .filled(0L, .size(length))
double <- function(length = 0L) .filled(0, .size(length))
numeric <- function(length = 0L) .filled(0, .size(length))

vector <- function(mode = "logical", length = 0L) {
  switch(mode,
    logical = logical(length),
    integer = integer(length),
    double = ,
    numeric = double(length),
    complex = complex(length),
    character = character(length),
    list = .null_list(.size(length)),
    .unsupported("`vector()` is asked for an unusual mode")
  )
}

rep <- function(x, times = 1L, length.out, each) {
  .assume(.is_bare(x) || length(x) > 0L, "an empty vector with attributes is repeated")
  if (!missing(each)) x <- .stretched(x, .size(each))
  if (!missing(length.out)) {
    .recycled(x, .size(length.out))
  } else if (missing(times) && !missing(each)) {
    x
  } else if (.is_single(times)) {
    .recycled(x, length(x) * .size(times))
  } else {
    x[.runs(times, length(x))]
  }
}

rep.int <- function(x, times) rep(.reshape(x), times)
rep_len <- function(x, length.out) .recycled(.reshape(x), .size(length.out))

.recycled <- function(x, n) {
  .assume(length(x) > 0L || n == 0L, "nothing is recycled")
  x[if (.is_scalar(x)) .filled(1L, n) else .offsets(n) %% length(x) + 1L]
}

.stretched <- function(x, each) x[.offsets(length(x) * each) %/% each + 1L]

# Each of 1:n, as many times as it says.
.runs <- function(times, n) {
  .assume(length(times) == n && all(times >= 0), "`times` does not fit the vector to repeat")
  times <- as.integer(times)
  runs <- .blank(sum(times))
  filled <- 0L
  for (i in seq_len(n)) {
    for (k in seq_len(times[[i]])) runs[[filled + k]] <- i
    filled <- filled + times[[i]]
  }
  runs
}

rev <- function(x) {
  .assume(.is_bare(x) || length(x) > 0L, "an empty vector with attributes is reversed")
  if (.is_scalar(x)) x[1L] else x[length(x) - .offsets(length(x))]
}

append <- function(x, values, after = length(x)) {
  .evaluates(x, after, values)
  if (missing(after)) {
    return(c(x, values))
  }
  .assume(after == .size(after), "`append()` is given a fractional position")
  before <- min(.size(after), length(x))
  c(x[seq_len(before)], values, x[before + seq_len(length(x) - before)])
}

head <- function(x, n = 6L) {
  kept <- seq_len(.count_kept(NROW(x), n))
  if (.is_table(x)) {
    return(x[kept, , drop = FALSE])
  }
  .assume(.rank(x) <= 2L, "`head()` is given an array")
  if (is.matrix(x)) x[kept, , drop = FALSE] else x[kept]
}

tail <- function(x, n = 6L) {
  count <- .count_kept(NROW(x), n)
  kept <- NROW(x) - count + seq_len(count)
  if (.is_table(x)) {
    return(x[kept, , drop = FALSE])
  }
  .assume(.rank(x) == 1L, "`tail()` makes up row names")
  x[kept]
}

# By head() or tail().
.count_kept <- function(available, n) {
  .assume(is.numeric(n) && n == as.integer(n), "a number of elements is not whole")
  n <- as.integer(.scalar(n))
  if (n < 0L) max(available + n, 0L) else min(n, available)
}

diff <- function(x, lag = 1L, differences = 1L) {
  .assume(.rank(x) <= 2L, "`diff()` is given an array")
  .assume(lag >= 1L && lag == .size(lag), "the lag of `diff()` is not a count")
  .assume(differences >= 1L && differences == .size(differences), "`differences` is not a count")
  .assume(.is_bare(x) && is.numeric(x) || NROW(x) > lag * differences, "`diff()` leaves nothing")
  lag <- .size(lag)
  changes <- .difference(if (is.matrix(x)) .reshape(x, nrow(x), ncol(x)) else .reshape(x), lag)
  if (differences > 1L) for (again in 2L:differences) changes <- .difference(changes, lag)
  later_names <- .label_after(.labels(x, 1L), lag * .size(differences))
  .with_dimnames(changes, later_names, .dimnames(x, 2L))
}

.difference <- function(x, lag) {
  i <- seq_len(max(NROW(x) - lag, 0L))
  if (is.matrix(x)) x[i + lag, , drop = FALSE] - x[i, , drop = FALSE] else x[i + lag] - x[i]
}
