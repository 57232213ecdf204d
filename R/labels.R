# Names that R's functions make up from numbers. The vocabulary asks for them by `.made_labels()`.

# Probabilities that are out of range never come out, since R then runs the statement itself.
quantile_labels <- function(probs) {
  is_valid <- !anyNA(probs) && all(probs >= 0 & probs <= 1)
  if (is_valid) names(base_function("quantile")(0, probs)) else character(length(probs))
}

number_labels <- function(x) as.character(x)

counting_labels <- function(count) as.character(seq_len(max(count, 0)))

result_labels <- function(count) paste0("result.", seq_len(max(count, 0)))

predictor_labels <- function(positions) paste0("x", positions)

# What unlist() makes of the names of a list, and those of its single numbers.
nested_labels <- function(both) {
  numbers <- lapply(both[[2]], function(name) `names<-`(0, name))
  names(unlist(`names<-`(numbers, both[[1]])))
}

# A symbol stands for its name, many times over (src/runtime/labels.c).
repeated_label <- function(name) if (isTRUE(nzchar(name))) as.name(name) else ""

# The levels of a factor of these distinct strings. They are NA if the order would rest on which
# came first in the data.
sorted_labels <- function(x) {
  if (anyDuplicated(rank(x))) rep(NA_character_, length(x)) else x[order(x)]
}

interval_labels <- function(options) {
  edges <- options[[1]]
  if (length(edges) < 2 || !isFALSE(is.unsorted(edges, strictly = TRUE))) {
    return(character(length(edges)))
  }
  levels(cut.default(0, edges, NULL, isTRUE(options[[2]]), isTRUE(options[[3]])))
}

# Models, which have the attributes of what `.classed()` makes.

factor_model <- function(levels) structure(integer(), levels = levels, class = "factor")

series_model <- function(count) stats::ts(seq_len(max(count, 1)))

span_model <- function(units) .difftime(numeric(), units)

array_model <- function(dimnames) array(NA, lengths(dimnames, use.names = FALSE), dimnames)

# The first element has the names of the dimensions, and the others their labels.
table_model <- function(labels) {
  dimnames <- labels[-1]
  names(dimnames) <- if (is.null(labels[[1]])) character(length(dimnames)) else labels[[1]]
  structure(array_model(dimnames), class = "table")
}

# Of arrays of rank 1 that stand side by side. The list has the first, their number and their names.
stack_model <- function(parts) {
  rows <- dimnames(parts[[1]])
  dimnames <- c(if (is.null(rows)) list(NULL) else rows, parts[3])
  array(NA, c(length(parts[[1]]), max(parts[[2]], 0)), if (any(lengths(dimnames) > 0)) dimnames)
}
