# Asking about a value, and converting it.

is.function <- function(x) .is_function(x)
is.null <- function(x) .has_kind(x, "null")
is.logical <- function(x) .has_kind(x, "logical")
is.integer <- function(x) .has_kind(x, "integer")
is.double <- function(x) .has_kind(x, "double")
is.character <- function(x) .has_kind(x, "string") || .has_kind(x, "text")
is.list <- function(x) .has_kind(x, "list") || .has_kind(x, "series")
is.numeric <- function(x) is.integer(x) || is.double(x)
is.matrix <- function(x) !.is_table(x) && .rank(x) == 2L
is.array <- function(x) !.is_table(x) && .rank(x) > 1L

.has_kind <- function(x, kind) if (.is_function(x)) FALSE else .is(x, kind)

is.atomic <- function(x) {
  .assume(!is.null(x), "`is.atomic(NULL)` depends on the version of R")
  !is.list(x) && !is.function(x) && !.is(x, "opaque")
}

is.vector <- function(x, mode = "any") {
  .assume(is.character(mode), "`mode` is not a string")
  .assume(!is.factor(x), "`is.vector()` is given a factor")
  .assume(
    .is_unlabelled(x) || .rank(x) > 1L || (is.numeric(x) || is.logical(x)) && .extras(x) == 0L,
    "`is.vector()` is given a vector with attributes"
  )
  .rank(x) == 1L && switch(mode,
    any = !is.null(x),
    logical = is.logical(x),
    integer = is.integer(x),
    double = is.double(x),
    numeric = is.numeric(x),
    .unsupported("`is.vector()` is asked about a mode other than numbers")
  )
}

isTRUE <- function(x) is.logical(x) && length(x) == 1L && !.is_na(.scalar(x)) && .scalar(x)
isFALSE <- function(x) is.logical(x) && length(x) == 1L && !.is_na(.scalar(x)) && !.scalar(x)

# Nothing that compiled code holds has a class, but for what `.is_table()` knows or refuses.
inherits <- function(x, what) {
  if (.has_member(x, ".model")) {
    return(!.assume(what == "try-error", "the class of a fitted model is asked for"))
  }
  .assume(.is(what, "string") && !is.function(x), "a class is asked for")
  .assume(!is.factor(x) && !.is(x, "odd"), "a class is asked for")
  if (.is_table(x)) {
    .assume(what == "data.frame" || .is_base_table(x), "a class is asked for")
    return(what == "data.frame")
  }
  .assume(is.list(x) || .is_unlabelled(x) || what == "try-error", "a class is asked for")
  .has_implicit_class(x, what)
}

# For a generic that is to dispatch on the type of x (src/bytecode/generics.c). Attributes that are
# not known may include a class.
.check_no_class <- function(x) {
  has_none <- !.is(x, "odd") && !.is(x, "time") && !is.factor(x) && !.is_table(x) &&
    (is.list(x) || .extras(x) >= 0L)
  .assume(has_none, "the class of an object is not known beforehand")
}

# The same for an S4 generic (src/bytecode/s4.c).
.check_numbers <- function(x) {
  .check_no_class(x)
  .assume(is.numeric(x) && !is.array(x), "the class of an object is not known beforehand")
}

# R's length() makes an integer of a whole number that a method gives (src/bytecode/primitives.c).
.as_length <- function(n) {
  .assume(length(n) == 1L && .is_unlabelled(n) && is.numeric(n), "a length is not one number")
  .assume(!is.na(n) && n >= 0 && n <= 2147483647 && n == floor(n), "a length is not a count")
  as.integer(n)
}

# What other attributes an object has is not known, so they cannot be handed back.
unclass <- function(x) {
  if (.is(x, "odd")) {
    return(.obscure(.unnamed_matrix(x)))
  }
  if (is.factor(x) || .is(x, "time")) {
    return(.obscure(.unwrap(x)))
  }
  .check_no_class(x)
  x
}

.has_implicit_class <- function(x, what) {
  switch(what,
    "NULL" = is.null(x),
    list = is.list(x),
    matrix = is.matrix(x),
    array = is.array(x),
    logical = is.logical(x) && !is.array(x),
    integer = is.integer(x) && !is.array(x),
    numeric = is.double(x) && !is.array(x),
    complex = is.complex(x) && !is.array(x),
    character = is.character(x) && !is.array(x),
    FALSE
  )
}

identical <- function(x, y) {
  .assume(.is_comparable(x) && .is_comparable(y), "`identical()` is given more than bare vectors")
  if (is.character(x) != is.character(y) || is.null(x) || is.null(y)) {
    return(is.null(x) && is.null(y))
  }
  is.double(x) == is.double(y) && is.integer(x) == is.integer(y) && .have_same_elements(x, y)
}

.is_comparable <- function(x) !is.list(x) && !is.factor(x) && !is.complex(x) && .is_bare(x)

.have_same_elements <- function(x, y) {
  if (length(x) != length(y)) {
    return(FALSE)
  }
  if (.is_constant(x == y)) {
    return(isTRUE(x == y))
  }
  differs <- function(i) is.na(x[[i]]) != is.na(y[[i]]) | isTRUE(x[[i]] != y[[i]])
  is_same <- if (.is_scalar(x)) !differs(1L) else .first_where(length(x), differs) > length(x)
  .assume(!is_same || !is.double(x) || !anyNA(x), "NA may be compared with NaN")
  is_same
}

as.logical <- function(x) .as_logical(.reshape(x))
as.integer <- function(x) .as_integer(.bare_numbers(x))
as.double <- function(x) .as_double(.bare_numbers(x))
as.numeric <- function(x) as.double(x)

as.vector <- function(x, mode = "any") {
  switch(mode,
    any = .reshape(.without_class(x)),
    logical = as.logical(x),
    integer = as.integer(x),
    double = ,
    numeric = as.double(x),
    .unsupported("`as.vector()` is asked for a mode other than numbers")
  )
}

as.matrix <- function(x) {
  .assume(!is.null(x), "NULL is made a matrix")
  if (.is(x, "dist")) {
    return(.distance_matrix(x))
  }
  if (.is_table(x)) {
    return(.table_as_matrix(x))
  }
  if (is.matrix(x)) x else .relabel(.reshape(x, length(x), 1L), 1L, .names(x))
}
