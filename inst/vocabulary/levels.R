# Finding the groups that a vector has.

# The levels of as.factor(f). Each element has one of `count` `slots`, or NA. The levels are the
# slots that are `kept`, in that order, and have `sizes` and a handle to their `names`. Whole
# numbers are their own slots, so that they are grouped without sorting or searching. Text has those
# of its `source`, if it has one.
.groups <- function(f, source = if (.in_loop()) .source(f)) {
  .assume(length(f) > 0L && !is.list(f), "groups are empty or crossed")
  if (is.factor(f)) {
    .assume(nlevels(f) > 0L, "a factor has no levels")
    return(.all_slots(.reshape(.unwrap(f)), nlevels(f), .as_labels(levels(f))))
  }
  keys <- .numbers(.reshape(if (is.character(f)) .unwrap(f) else f))
  .assume(!any(is.nan(keys)), "a group is NaN")
  is_sampled <- is.character(f) && is.character(source)
  known <- if (is_sampled) .reshape(.unwrap(source)) else keys
  low <- .min(TRUE, known)
  span <- as.double(.max(TRUE, known)) - low + 1
  is_dense <- .expect(.are_whole(known) & span <= 4 * length(known) + 1000)
  values <- if (is_dense) .as_kind(low + .offsets(span), known) else .distinct_values(known)
  slot_of <- function(key) {
    if (is_dense) {
      return(.as_integer(key) - .as_integer(low) + 1L)
    }
    if (is.na(key)) NA_integer_ else .count_leading(length(values), function(k) values[[k]] <= key)
  }
  slots_of <- function(x) .generate(length(x), function(i) slot_of(x[[i]]))
  slots <- slots_of(keys)
  sizes <- tabulate(slots, length(values))
  levels <- if (is_sampled) {
    .check_slots(keys, slots, values)
    offered <- .text_levels(values, tabulate(slots_of(known), length(values)), slots_of)
    .levels_in_use(offered, sizes, values)
  } else if (is.character(f)) {
    .text_levels(values, sizes, slots_of)
  } else {
    .number_levels(which(sizes > 0L), values)
  }
  list(
    slots = slots, count = length(values), kept = levels$kept, sizes = sizes[levels$kept],
    names = levels$names
  )
}

.check_slots <- function(keys, slots, values) {
  for (i in seq_along(keys)) {
    slot <- slots[[i]]
    if (is.na(keys[[i]])) next
    .assume(slot >= 1L && slot <= length(values) && values[[slot]] == keys[[i]], "a group is new")
  }
}

.number_levels <- function(kept, values) {
  list(kept = kept, names = .made_labels("number_labels", values[kept]))
}

.text_levels <- function(values, sizes, slots_of) {
  present <- which(sizes > 0L)
  names <- .made_labels("sorted_labels", .text(values[present]))
  kept <- slots_of(.unwrap(.label_text(names, length(present))))
  .assume(!anyNA(kept), "different strings sort as equal")
  list(kept = kept, names = names)
}

.levels_in_use <- function(levels, sizes, values) {
  if (.expect(all(sizes[levels$kept] > 0L))) {
    return(levels)
  }
  kept <- levels$kept[sizes[levels$kept] > 0L]
  list(kept = kept, names = .made_labels("number_labels", .text(values[kept])))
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
