# Joining vectors and matrices side by side, or one above another.
#
# The pieces are matrices, vectors and NULL. A "line" is a column for cbind() and a row for rbind().

cbind <- function(..., deparse.level = 1) {
  .evaluates(deparse.level, ...)
  .bind(FALSE, .titles_at(deparse.level, ...), function(f, start) .fold(f, start, ...), ..1)
}

rbind <- function(..., deparse.level = 1) {
  .evaluates(deparse.level, ...)
  last <- .fold(function(last, x) x, NULL, ...)
  if (.is_table(last)) {
    .assume(length(list(...)) == 2L && .names(list(...)) == 0L, "several data frames are joined")
    .assume(!.is(..1, "series"), "a list is joined to a data frame")
    return(.add_rows(last, ..1))
  }
  .bind(TRUE, .titles_at(deparse.level, ...), function(f, start) .fold(f, start, ...), ..1)
}

# Level 0 takes names from tags alone, which is all that the pieces' values have.
.titles_at <- function(.level, ...) {
  .assume(length(list(...)) > 0L, "there is nothing to join")
  .assume(.level == 0 | .level == 1, "`deparse.level` is not 0 or 1")
  if (.level == 0) .map(.titles, identity, ...) else .titles(...)
}

.complex_to_rows <- .complex_from_rows <- .text_to_rows <- .text_from_rows <-
  function(.op, x) if (is.matrix(x)) t(x) else x

# `fold(f, start)` goes through the pieces. The matrix is made cell by cell, so that it fuses with
# what uses it.
.bind <- function(by_row, titles, fold, first) {
  size <- fold(function(size, x) max(size, .line_size(x, by_row)), 0L)
  .assume(size > 0L, "there is nothing to join")
  start <- list(
    count = 0L, lines = 0L, model = NULL, names = 0L, titles = integer(), named = FALSE,
    is_titled = FALSE
  )
  all <- fold(function(so_far, x) .add_piece(so_far, x, by_row, size, titles), start)
  titles <- if (.in_loop() && .may_grow(first)) {
    .grown_titles(all, first, by_row, titles)
  } else if (all$named) {
    .new_labels(all$titles)
  } else {
    0L
  }
  cell <- function(i, j, skips = FALSE) .cell_among(fold, by_row, size, all$model, i, j, skips)
  if (.in_loop() && .may_grow(first)) {
    x <- .appended(first, by_row, size, all$lines, function(i, line) cell(i, line, TRUE))
    x <- .with_dimnames(x, all$names, titles)
    if (by_row) .to_rows(x) else x
  } else if (by_row) {
    .with_dimnames(.grid(all$lines, size, function(line, i) cell(i, line)), titles, all$names)
  } else {
    .with_dimnames(.grid(size, all$lines, cell), all$names, titles)
  }
}

# New names would tie a loop that extends a matrix to the host. But `m <- rbind(m, row)` names every
# line "row", and one handle serves for up to 2^20 of those.
.grown_titles <- function(all, first, by_row, titles) {
  if (.expect(!all$named)) {
    return(0L)
  }
  repeated <- .made_labels("repeated_label", .label_text(.title(titles, length(titles)), 1L))
  had <- if (is.matrix(first)) .labels(first, if (by_row) 1L else 2L) else 0L
  repeats <- all$count == 2L & all$is_titled & all$lines <= 1048576L &
    (all$lines == 1L | had == repeated)
  if (.expect(repeats)) repeated else .new_labels(all$titles)
}

.line_size <- function(x, by_row) if (by_row && is.matrix(x)) ncol(x) else NROW(x)

.line_count <- function(x, by_row) {
  if (is.matrix(x)) (if (by_row) nrow(x) else ncol(x)) else if (is.null(x)) 0L else 1L
}

# `model` has the type of the result, `names` is the handle of the names along a line, and `titles`
# has the handle of each line's own name. `is_titled` says that the last piece is a vector with one.
.add_piece <- function(so_far, x, by_row, size, titles) {
  .assume(.fits_lines(x, by_row, size), "the pieces to join do not fit")
  count <- so_far$count + 1L
  lines <- .line_count(x, by_row)
  names <- if (by_row && is.matrix(x)) .labels(x, 2L) else .labels(x, 1L)
  title <- if (!is.matrix(x)) .title(titles, count) else .labels(x, if (by_row) 1L else 2L)
  list(
    count = count, lines = so_far$lines + lines, model = c(so_far$model, .reshape(x)),
    names = if (so_far$names != 0L || .line_size(x, by_row) < size) so_far$names else names,
    titles = c(so_far$titles, .generate(lines, function(j) .label_after(title, j - 1L))),
    named = so_far$named || title != 0L && lines > 0L,
    is_titled = !is.matrix(x) && title != 0L && lines > 0L
  )
}

.fits_lines <- function(x, by_row, size) {
  if (is.array(x)) {
    return(is.matrix(x) && .line_size(x, by_row) == size)
  }
  is.null(x) || .is_scalar(x) || .expect(length(x) == size) || size %% length(x) == 0L
}

.title <- function(titles, k) if (titles[[k]]) .label_after(.labels(titles, 1L), k - 1L) else 0L

# Element i of a line, among all the pieces or those after the first.
.cell_among <- function(fold, by_row, size, model, i, line, skips) {
  choose <- function(so_far, x) {
    if (so_far$skips || is.null(x)) {
      return(list(skips = FALSE, lines = so_far$lines, value = so_far$value))
    }
    lines <- so_far$lines + .line_count(x, by_row)
    value <- if (!is.matrix(x)) {
      if (line == lines) .promoted(.recycled_at(x, i, size), model) else so_far$value
    } else if (line > so_far$lines && line <= lines) {
      .promoted(if (by_row) x[[line - so_far$lines, i]] else x[[i, line - so_far$lines]], model)
    } else {
      so_far$value
    }
    list(skips = FALSE, lines = lines, value = value)
  }
  fold(choose, list(skips = skips, lines = 0L, value = .promoted(FALSE, model)))$value
}

.promoted <- function(x, model) {
  if (is.character(model)) {
    return(.text(.unwrap(x)))
  }
  if (is.complex(model)) as.complex(x) else .as_kind(x, model)
}

.may_grow <- function(x) !.is_constant(is.matrix(x)) || is.matrix(x) || is.null(x)

# The lines as columns. The first piece is extended in place, so that `m <- rbind(m, v)` in a loop
# copies nothing.
.appended <- function(first, by_row, size, lines, cell) {
  old <- .reshape(if (by_row) .from_rows(first) else first)
  if (!is.matrix(first) && !is.null(first) && !.expect(length(old) == size)) {
    old <- rep_len(old, size)
  }
  new <- .grid(size, lines - .line_count(first, by_row), cell)
  .reshape(c(old, .reshape(new)), size, lines)
}
