# Making factors, and counting their levels.

as.factor <- function(x) if (is.factor(x)) x else factor(x)

factor <- function(x, levels) {
  .evaluates(x, levels)
  .assume(!is.factor(x) && .is_bare(x), "a factor is made of a vector with attributes")
  if (missing(levels)) {
    groups <- .groups(x)
    return(.factor(.group_codes(groups), groups$names, length(groups$sizes)))
  }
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
  .assume(is.character(labels) && .is_bare(labels) && NROW(labels) == count, "`labels` do not fit")
  .assume(!anyNA(labels) && all(match(labels, labels) == seq_len(count)), "a level is repeated")
  .factor(codes, .as_labels(labels), count)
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

# Groups

# The levels of as.factor(f). Each element has one of `count` `slots`, or NA. The levels are the
# slots that are `kept`, in that order, and have `sizes` and a handle to their `names`. Whole
# numbers are their own slots, so that they are grouped without sorting or searching.
.groups <- function(f) {
  .assume(length(f) > 0L && !is.list(f), "groups are empty or crossed")
  if (is.factor(f)) {
    .assume(nlevels(f) > 0L, "a factor has no levels")
    return(.all_slots(.reshape(.unwrap(f)), nlevels(f), .as_labels(levels(f))))
  }
  keys <- .numbers(.reshape(if (is.character(f)) .unwrap(f) else f))
  .assume(!any(is.nan(keys)), "a group is NaN")
  low <- .min(TRUE, keys)
  span <- as.double(.max(TRUE, keys)) - low + 1
  is_dense <- .expect(.are_whole(keys) & span <= 4 * length(keys) + 1000)
  values <- if (is_dense) .as_kind(low + .offsets(span), keys) else .distinct_values(keys)
  slot_of <- function(key) {
    if (is_dense) {
      return(.as_integer(key) - .as_integer(low) + 1L)
    }
    if (is.na(key)) NA_integer_ else .count_leading(length(values), function(k) values[[k]] <= key)
  }
  slots_of <- function(x) .generate(length(x), function(i) slot_of(x[[i]]))
  slots <- slots_of(keys)
  sizes <- tabulate(slots, length(values))
  kept <- which(sizes > 0L)
  if (is.character(f)) {
    names <- .made_labels("sorted_labels", .text(values[kept]))
    kept <- slots_of(.unwrap(.label_text(names, length(kept))))
    .assume(!anyNA(kept), "different strings sort as equal")
  } else {
    names <- .made_labels("number_labels", values[kept])
  }
  list(slots = slots, count = length(values), kept = kept, sizes = sizes[kept], names = names)
}

# In order, and without NA. A factor tells numbers apart by their first 15 digits.
.distinct_values <- function(x) {
  .only_in_loops("R hashes a single vector more quickly")
  sorted <- .sort(.as_double(x), 1L, length(x))
  is_new <- function(i) {
    if (i == 1L || sorted[[i]] == sorted[[i - 1L]]) {
      return(i == 1L)
    }
    .assume(sorted[[i]] - sorted[[i - 1L]] > 1e-13 * abs(sorted[[i]]), "groups are all but equal")
  }
  .as_kind(sorted[which(.generate(sum(!is.na(x)), is_new))], x)
}

.all_slots <- function(slots, count, names) {
  list(
    slots = slots, count = count, kept = seq_len(count), sizes = tabulate(slots, count),
    names = names
  )
}

.crossed <- function(rows, columns) {
  .assume(length(rows$slots) == length(columns$slots), "factors differ in length")
  slots <- .group_codes(rows) + length(rows$sizes) * (.group_codes(columns) - 1L)
  .all_slots(slots, length(rows$sizes) * length(columns$sizes), 0L)
}

.level_names <- function(groups) .label_text(groups$names, length(groups$sizes))

# The level of each element.
.group_codes <- function(groups) {
  codes <- integer(groups$count)
  codes[groups$kept] <- seq_along(groups$kept)
  .generate(length(groups$slots), function(i) {
    if (is.na(groups$slots[[i]])) NA_integer_ else codes[[groups$slots[[i]]]]
  })
}
