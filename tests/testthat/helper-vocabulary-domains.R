# The domains from which the vocabulary's generator draws arguments.
#
# A new type costs a compilation and a new value does not, so drawing has two stages. A domain is a
# macro: given its own arguments as code, it chooses a type and returns the code that draws a value
# of that type. That code runs for each call, where `n`, `m` and `k` are sizes that the call's
# arguments share. Ordinary values lie between `from` and `to`. Hostile ones may lie anywhere.

drawing <- list2env(list(is_plain = FALSE, is_full = FALSE, hostility = 0))

pick_one <- function(options, weights = NULL) {
  options[[sample.int(length(options), 1, prob = weights)]]
}

# A plain shape takes the first of every choice.
choose_one <- function(options, weights = NULL) {
  if (drawing$is_plain) options[[1]] else pick_one(options, weights)
}

chooses <- function(probability) choose_one(c(FALSE, TRUE), c(1 - probability, probability))
includes <- function(probability) drawing$is_full || chooses(probability)
is_hostile <- function(share = 1) stats::runif(1) < share * drawing$hostility

# `kinds` has the weight of each type.
vector_domain <- function(kinds, from = -4, to = 4, size = quote(n), are_counts = FALSE) {
  defaults <- list(size = size, from = from, to = to)
  function(size = defaults$size, from = defaults$from, to = defaults$to) {
    kind <- choose_one(names(kinds), kinds)
    dress <- choose_one(c("bare", "names", "column", "extras"), c(30, 8, 2, 1))
    call("dressed", call("draw_vector", kind, call("jittered", size), from, to, are_counts), dress)
  }
}

scalar_domain <- function(domain) function(...) domain(1, ...)

# `elements` is the code that draws one or more cells.
array_code <- function(extents, elements) {
  call("draw_array", as.call(c(quote(c), extents)), elements, chooses(0.3))
}

domains <- local({
  numbers <- c(double = 6, integer = 3, logical = 1)
  vectors <- list(
    Numbers = vector_domain(numbers),
    Doubles = vector_domain(c(double = 1)),
    Integers = vector_domain(c(integer = 1)),
    Logicals = vector_domain(c(logical = 1)),
    Complexes = vector_domain(c(complex = 1)),
    Strings = vector_domain(c(character = 1)),
    Vector = vector_domain(c(numbers, character = 1, complex = 1)),
    Positives = vector_domain(c(double = 3, integer = 1), 0.1, 6),
    Probabilities = vector_domain(c(double = 1), 0, 1),
    # Whole numbers that are never large, so that they are safe as sizes and subscripts.
    Counts = vector_domain(c(double = 1, integer = 1), 0, 5, are_counts = TRUE)
  )
  scalars <- with(vectors, list(
    Number = Numbers, Double = Doubles, Integer = Integers, Flag = Logicals, Complex = Complexes,
    Positive = Positives, Probability = Probabilities, Count = Counts
  ))
  c(vectors, lapply(scalars, scalar_domain), list(
    Factor = function(size = quote(n)) call("draw_factor", size, chooses(0.2)),
    # The cells are drawn by `of`, a vector's domain, as in Matrix(n, n, Doubles).
    Matrix = function(rows = quote(n), columns = quote(m), of = vectors$Numbers()) {
      array_code(c(rows, columns), of)
    },
    Array = function(of = vectors$Numbers()) {
      array_code(choose_one(list(alist(k, m, n), alist(m, k, 2, k)), c(3, 1)), of)
    },
    # Each argument draws a column.
    Frame = function(...) call("draw_frame", as.call(c(quote(list), list(...))), chooses(0.2)),
    ListOf = function(of, size = quote(n)) call("draw_list", of, size, chooses(0.3)),
    # Any of these constants, chosen afresh for each call.
    OneOf = function(...) call("pick_one", as.call(c(quote(list), list(...)))),
    # The value of some code, which R computes before the call: Given(sort(Doubles)).
    Given = function(code) code,
    # Never hostile, for where R's own answer would then rest on its BLAS, or R would hang.
    Tame = function(code) call("draw_tamely", code)
  ))
})

# What may take any argument's place, to make an illegal or an unusual call.
stray_arguments <- alist(
  NULL, NA, "a", Flag, Count, Count, Counts, Counts(m), Logicals(m), Strings, Factor, Complex,
  Matrix(of = Counts), Matrix(1, 1, Counts), Array(Counts), ListOf(Count), Frame(Counts, Counts),
  Given(Counts / 2), Given(Count / 2), Given(as.table(Counts)), Given(array(Counts)),
  Given(ts(Counts)), Given(.Date(Counts)), Given(as.raw(Counts)), Given(table(Counts, Counts))
)

# Values

hostile_values <- list(
  double = c(
    NA, NA, NaN, NaN, Inf, -Inf, 0, -0, 1, -1, 0.5, 5e-324, -1e-310, 1e-161, 1e-20, 1 - 2^-53,
    2^31, 2^53, -1e17, 1e155, -1e300, .Machine$double.xmax
  ),
  integer = c(NA, NA, NA, 0L, 1L, -1L, 46341L, .Machine$integer.max, -.Machine$integer.max),
  logical = NA,
  character = c(NA, ""),
  count = c(NA, NA, NaN, Inf, 0, 0, -0, 1, -1, -2, 0.5, 2.5, -0.5, 50)
)

draw_sizes <- function() {
  size <- function(ordinary) if (is_hostile(0.2)) pick_one(c(0L, 0L, 1L)) else pick_one(ordinary)
  list(n = size(c(2:7, 2:7, 9L, 17L, 37L)), m = size(2:5), k = size(2:3))
}

jittered <- function(size) if (size > 2 && is_hostile(0.03)) size + pick_one(c(-1L, 1L)) else size

draw_vector <- function(kind, size, from, to, are_counts = FALSE) {
  if (kind == "complex") {
    part <- function() draw_vector("double", size, from, to)
    return(complex(real = part(), imaginary = part()))
  }
  x <- ordinary_vector(kind, size, from, to, are_counts)
  if (size == 0 || !is_hostile(if (size == 1) 0.4 else 0.7)) {
    return(x)
  }
  if (are_counts) {
    return(suppressWarnings(as.vector(spoiled(x, hostile_values$count), kind)))
  }
  if (kind == "double" && is_hostile(0.15)) {
    return(x * pick_one(c(1e-320, 1e-161, 1e-9, 1e9, 1e153, 4e307)))
  }
  spoiled(x, hostile_values[[kind]])
}

# Doubles are often whole or in quarters, which makes ties and exact answers.
ordinary_vector <- function(kind, size, from, to, are_whole) {
  on_grid <- function(step) {
    first <- ceiling(from / step)
    (first + floor(stats::runif(size) * max(floor(to / step) - first + 1, 1))) * step
  }
  switch(kind,
    logical = stats::runif(size) < 0.5,
    integer = as.integer(on_grid(1)),
    character = sample(letters[1:5], size, replace = TRUE),
    double = switch(if (are_whole) 1 else pick_one(1:5),
      on_grid(1),
      on_grid(0.25)
    ) %or% stats::runif(size, from, to)
  )
}

`%or%` <- function(x, otherwise) if (is.null(x)) otherwise else x

spoiled <- function(x, values) {
  switch(pick_one(c("one", "one", "one", "several", "several", "all", "constant")),
    one = x[[sample.int(length(x), 1)]] <- pick_one(values),
    several = for (i in sample.int(length(x), 3, replace = TRUE)) x[[i]] <- pick_one(values),
    all = x[] <- pick_one(values),
    constant = x[] <- x[[1]]
  )
  x
}

draw_tamely <- function(value) {
  hostility <- drawing$hostility
  on.exit(drawing$hostility <- hostility)
  drawing$hostility <- 0
  value
}

draw_names <- function(size) {
  names <- c(letters, LETTERS)[(seq_len(size) - 1) %% 52 + 1]
  if (size > 1 && is_hostile(0.2)) names[[2]] <- pick_one(c("", "a", NA))
  if (stats::runif(1) < 0.3) rev(names) else names
}

dressed <- function(x, dress) {
  switch(dress,
    bare = x,
    names = `names<-`(x, draw_names(length(x))),
    column = matrix(x, ncol = 1),
    extras = structure(x, unit = "kg")
  )
}

draw_factor <- function(size, is_ordered) {
  levels <- c("c", "a", "d", "b", "e")[seq_len(pick_one(if (is_hostile(0.2)) 1:4 else 5))]
  factor(draw_vector("character", size), levels, ordered = is_ordered)
}

# Evaluates the caller's argument afresh on each call, as replicate() does.
redrawing <- function(code, frame) function(...) eval(code, frame)

draw_array <- function(extents, elements, has_dimnames) {
  sizes <- list2env(list(n = prod(extents)), parent = parent.frame())
  cells <- redrawing(substitute(elements), sizes)()
  x <- array(as.vector(cells), extents)
  if (has_dimnames) {
    is_named <- stats::runif(length(extents)) < 0.7
    is_named[[sample.int(length(extents), 1)]] <- TRUE
    labels <- Map(function(size, is_named) if (is_named) draw_names(size), extents, is_named)
    if (any(lengths(labels) > 0)) dimnames(x) <- labels
  }
  x
}

draw_frame <- function(columns, has_row_names) {
  rows <- seq_len(min(lengths(columns)))
  columns <- lapply(columns, function(column) unname(column[rows]))
  names(columns) <- letters[seq_along(columns)]
  row_names <- if (has_row_names) sprintf("r%d", rows) else .set_row_names(length(rows))
  structure(columns, class = "data.frame", row.names = row_names)
}

draw_list <- function(element, size, has_names) {
  x <- lapply(seq_len(size), redrawing(substitute(element), parent.frame()))
  if (has_names) names(x) <- draw_names(size)
  x
}
