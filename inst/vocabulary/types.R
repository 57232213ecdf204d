# Asking about a value, and converting it.

force <- function(x) x
identity <- function(x) x

is.null <- function(x) .is(x, "null")
is.logical <- function(x) .is(x, "logical")
is.integer <- function(x) .is(x, "integer")
is.double <- function(x) .is(x, "double")
is.numeric <- function(x) .is(x, "integer") || .is(x, "double")
is.matrix <- function(x) .rank(x) == 2L

isTRUE <- function(x) is.logical(x) && length(x) == 1L && !.is_na(.scalar(x)) && .scalar(x)
isFALSE <- function(x) is.logical(x) && length(x) == 1L && !.is_na(.scalar(x)) && !.scalar(x)

as.logical <- function(x) .as_logical(.reshape(x))
as.integer <- function(x) .as_integer(.reshape(x))
as.double <- function(x) .as_double(.reshape(x))
as.numeric <- function(x) as.double(x)

length <- function(x) .length(x)
nrow <- function(x) if (.expect(.rank(x) > 1L)) .extent(x, 1L)
ncol <- function(x) if (.expect(.rank(x) > 1L)) .extent(x, 2L)
NROW <- function(x) if (.rank(x) > 1L) .extent(x, 1L) else length(x)
NCOL <- function(x) if (.rank(x) > 1L) .extent(x, 2L) else 1L

dim <- function(x) {
  if (.expect(.rank(x) > 1L)) {
    .assume(.rank(x) == 2L, "`dim()` is asked of an array")
    c(.extent(x, 1L), .extent(x, 2L))
  }
}
