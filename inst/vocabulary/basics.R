# What the whole vocabulary is built with. Start here.
#
# These files define base R's functions for compiled code. R never runs them: they are read as the
# user's code is, and calls are inlined. A name with a dot in front is one of
#
# - a primitive, which is an op marked PRIMITIVE or a math function in src/ir/ops.h,
# - an intrinsic, which the reader itself runs (src/bytecode/intrinsics.c),
# - a method `.<class>_<op>`, which stands in for an op on other than numbers (src/infer/methods.c),
# - or a helper, defined in one of these files.
#
# A function of another package is defined under the name `package::name`, and one that R does not
# export under `package:::name`.
#
# The commonest are `.assume(condition, "cause")`, which hands the region back to R unless the
# condition holds, and `.expect(condition)`, which is TRUE until data show otherwise. `.reshape(x)`
# drops the attributes of x. Names are passed about as integer handles, where 0 stands for none.
#
# Arguments may draw or assign, so they must be evaluated in R's order. When the user calls a
# definition, those given for the formals before `...` are evaluated first, from left to right. One
# that opens with `.evaluates(y, x)` has just those evaluated, in that order, and the rest when it
# uses them. There `..1` is whichever is written first, on which a generic such as seq() dispatches.

.evaluates <- function(...) NULL

# A large helper from numbers to a number opens with this. It is then compiled once, and called.
.shared <- function() NULL

# Making vectors

.generate <- function(n, element) {
  x <- .blank(n)
  for (i in seq_along(x)) x[[i]] <- element(i)
  x
}

.filled <- function(value, n) .generate(n, function(i) value)

.grid <- function(nrow, ncol, cell) {
  x <- .reshape(.blank(nrow * ncol), nrow, ncol)
  for (j in seq_len(ncol)) {
    for (i in seq_len(nrow)) x[[i, j]] <- cell(i, j)
  }
  x
}

.offsets <- function(n) .count_to(n) - 1L

# One value for each element of `model`, with its attributes.
.each_of <- function(model, element) {
  .like(if (.is_scalar(model)) element(1L) else .generate(length(model), element), model)
}

# Reading them

# The ith of x, when it is recycled to length n.
.recycled_at <- function(x, i, n) {
  x[[if (.is_scalar(x)) 1L else if (.expect(length(x) == n)) i else (i - 1L) %% length(x) + 1L]]
}

.from_end <- function(k, n, right) if (right) n - k + 1L else k

# How many of 1:n pass a test that, once failed, is failed by all the rest.
.count_leading <- function(n, passes) {
  low <- 0L
  high <- n
  while (low < high) {
    middle <- high - (high - low) %/% 2L
    if (passes(middle)) low <- middle else high <- middle - 1L
  }
  low
}

.as_kind <- function(x, model) {
  if (is.double(model)) .as_double(x) else if (is.integer(model)) .as_integer(x) else .as_logical(x)
}

.na_like <- function(x) if (is.character(x)) NA_character_ else .as_kind(NA, x)

# Checks, which give back what they have checked

# The primitives would take a factor's codes or a list's elements, where R fails or dispatches.
.numbers <- function(x) {
  .assume(
    !is.list(x) && !is.factor(x) && !is.character(x) && !is.complex(x),
    "a list, a factor, text or a complex number is used where real numbers are wanted"
  )
  .assume(!.is(x, "time"), "this is not compiled for dates and times")
  x
}

.atoms <- function(x) {
  .assume(!is.list(x) && !is.factor(x), "a list or a factor is used where a plain vector is wanted")
  .assume(!.is(x, "time"), "this is not compiled for dates and times")
  x
}

.not_null <- function(x) {
  .assume(!is.null(x), "a value is NULL")
  x
}

# R refuses an option that is not one TRUE or FALSE, even where the data leave it unused.
.flag <- function(x) .assume(!is.na(.numbers(x)), "an option is NA") && x

# Whether and when R evaluates this option depends on the data, so that must not show.
.effectless <- function(x) .provided(.unsupported("an option draws or assigns"), x)

.size <- function(n) {
  .assume(is.numeric(n) && n >= 0, "a size is not a number from zero up")
  .as_integer(.scalar(n))
}

.positive <- function(x) {
  .assume(x > 0, "a parameter is not positive")
  x
}

.not_negative <- function(x) {
  .assume(x >= 0, "a parameter is negative")
  x
}

.probability <- function(p) {
  .assume(p >= 0 & p <= 1, "a probability is NA or out of range")
  p
}

# Constants

.pi <- function() 3.14159265358979324
.log_root_two_pi <- function() 0.918938533204672742
