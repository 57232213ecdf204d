# Making factors, and counting their levels.

as.factor <- function(x) if (is.factor(x)) x else factor(x)

factor <- function(x, levels, labels) {
  .evaluates(x, levels, labels)
  .assume(!is.factor(x) && .is_bare(x), "a factor is made of a vector with attributes")
  if (!missing(levels)) {
    own <- .factor_with(x, levels)
    return(if (missing(labels)) own else .labelled(.unwrap(own), length(levels), labels))
  }
  groups <- .groups(x)
  if (missing(labels)) {
    return(.factor_of(groups))
  }
  .labelled(.group_codes(groups), length(groups$sizes), labels)
}

.factor_of <- function(groups) .factor(.group_codes(groups), groups$names, length(groups$sizes))

.labelled <- function(codes, count, labels) {
  .assume(is.character(labels) && .is_bare(labels) && length(labels) == count, "`labels` are odd")
  .assume(!anyNA(labels) && all(match(labels, labels) == seq_along(labels)), "a level is repeated")
  .factor(.reshape(codes), .as_labels(labels), length(labels))
}

.factor_with <- function(x, levels) {
  .assume(.is_bare(levels) && length(levels) > 0L && !anyNA(levels), "levels are empty or NA")
  if (is.character(x) && is.character(levels)) {
    return(.factor(.codes_among(x, levels), .as_labels(levels), length(levels)))
  }
  # R matches numbers by how they are written, which for 1e5 may depend on their type.
  .assume(is.numeric(x) && is.numeric(levels), "levels are not like the values")
  .assume(.are_whole(x) && .are_whole(levels), "levels are not whole numbers")
  names <- .made_labels("number_labels", levels)
  if (is.double(x) != is.double(levels)) {
    written <- .label_text(.made_labels("number_labels", .as_kind(levels, x)), length(levels))
    .assume(all(written == .label_text(names, length(levels))), "levels are written in two ways")
  }
  .factor(.codes_among(x, levels), names, length(levels))
}

gl <- function(n, k, length = n * k, labels) {
  .evaluates(n, k, length, labels)
  count <- .size(n)
  run <- .size(k)
  .assume(count == n & run == k & count > 0L & run > 0L, "`gl()` is not given whole numbers")
  codes <- .generate(.size(length), function(i) (i - 1L) %/% run %% count + 1L)
  if (missing(labels)) {
    return(.factor(codes, .made_labels("counting_labels", count), count))
  }
  .labelled(codes, count, labels)
}

.factor <- function(codes, names, count) {
  levels <- .label_text(names, count)
  .classed(codes, .made_labels("factor_model", levels), levels)
}

.codes_among <- function(x, levels) {
  if (is.numeric(levels) && .expect(all(levels == levels[[1L]] + .offsets(length(levels))))) {
    code <- function(place) if (isTRUE(place >= 1 & place <= length(levels))) place else NA_real_
    return(as.integer(.generate(length(x), function(i) code(x[[i]] - (levels[[1L]] - 1)))))
  }
  .assume(all(match(levels, levels) == seq_along(levels)), "a level is repeated")
  match(x, levels)
}

.are_whole <- function(x) !is.double(x) || all(x == trunc(x) & abs(x) < 1e9, na.rm = TRUE)

table <- function(..., exclude, useNA, dnn, deparse.level) {
  .evaluates(...)
  .assume(
    missing(exclude) && missing(useNA) && missing(dnn) && missing(deparse.level),
    "`table()` is given options"
  )
  .assume(length(list(...)) == 1L || length(list(...)) == 2L, "`table()` is not given two factors")
  titles <- names(.titles(...))
  rows <- .table_groups(..1)
  .slow_in_r(.assume(any(rows$sizes > 0L), "a table has nothing but NA"))
  if (length(list(...)) == 1L) {
    model <- .made_labels("table_model", list(titles, .level_names(rows)))
    return(.classed(.relabel(rows$sizes, 1L, rows$names), model))
  }
  columns <- .table_groups(..2)
  model <- .made_labels("table_model", list(titles, .level_names(rows), .level_names(columns)))
  .classed(.cross_table(.crossed(rows, columns)$sizes, rows, columns), model)
}

.table_groups <- function(f) {
  .assume(!is.character(f) || !any(f == "NaN", na.rm = TRUE), "`table()` leaves out \"NaN\"")
  .groups(f)
}

.cross_table <- function(cells, rows, columns) {
  cells <- .reshape(cells, length(rows$sizes), length(columns$sizes))
  .with_dimnames(cells, rows$names, columns$names)
}
