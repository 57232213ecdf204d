# Making vectors, matrices and lists.

c <- function(...) .combine(...)
list <- function(...) .list(...)

.filled <- function(value, n) {
  x <- .blank(n)
  for (i in seq_along(x)) x[[i]] <- value
  x
}

logical <- function(length = 0L) .filled(FALSE, length)
integer <- function(length = 0L) .filled(0L, length)
double <- function(length = 0L) .filled(0, length)
numeric <- function(length = 0L) .filled(0, length)

vector <- function(mode = "logical", length = 0L) {
  .assume(mode == "logical" || mode == "integer" || mode == "numeric" || mode == "double", "`vector()` makes no numbers")
  .filled(if (mode == "logical") FALSE else if (mode == "integer") 0L else 0, length)
}

seq_len <- function(length.out) .count_to(length.out)
seq_along <- function(along.with) .count_to(length(along.with))

rev <- function(x) x[length(x) - seq_along(x) + 1L]

.recycled <- function(x, n) {
  if (.is_scalar(x) && .labels(x, 1L) == 0L) .filled(x, n) else x[(seq_len(n) - 1L) %% length(x) + 1L]
}

rep_len <- function(x, length.out) .recycled(.reshape(x), length.out)

rep <- function(x, times = 1L, length.out, each) {
  if (!missing(each)) x <- x[(seq_len(length(x) * as.integer(each)) - 1L) %/% as.integer(each) + 1L]
  .recycled(x, if (missing(length.out)) length(x) * as.integer(.scalar(times)) else length.out)
}

matrix <- function(data = NA, nrow, ncol, byrow = FALSE) {
  data <- .reshape(data)
  nrow <- if (!missing(nrow)) as.integer(nrow) else if (missing(ncol)) length(data) else length(data) %/% as.integer(ncol)
  ncol <- if (missing(ncol)) length(data) %/% nrow else as.integer(ncol)
  if (!.is_scalar(data)) .assume(length(data) == nrow * ncol, "`matrix()` recycles its data")
  k <- seq_len(nrow * ncol) - 1L
  cells <- if (.is_scalar(data)) .filled(data, nrow * ncol) else if (byrow) data[k %% nrow * ncol + k %/% nrow + 1L] else data
  .reshape(cells, nrow, ncol)
}

seq <- function(from = 1L, to, by) {
  if (missing(by)) {
    return(from:to)
  }
  from + (0L:as.integer((to - from) / by + 1e-10)) * by
}
