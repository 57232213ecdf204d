# Joining vectors and matrices side by side, or one above another.

cbind <- function(..., deparse.level = 1) {
  .evaluates(deparse.level, ...)
  .side_by_side(.titles_at(deparse.level, ...), function(f, start) .fold(f, start, ...),
                .are_few_vectors(...))
}

rbind <- function(..., deparse.level = 1) {
  .evaluates(deparse.level, ...)
  .to_rows(.side_by_side(.titles_at(deparse.level, ...), function(f, start) {
    .fold(function(so_far, x) f(so_far, .from_rows(x)), start, ...)
  }))
}

.are_few_vectors <- function(...) {
  is_plain <- function(x) !is.array(x) && (is.numeric(x) || is.logical(x))
  are_plain <- .fold(function(so_far, x) so_far && is_plain(x), length(list(...)) <= 8L, ...)
  are_scalars <- .fold(function(so_far, x) so_far && .is_scalar(x), TRUE, ...)
  .is_constant(are_plain) && are_plain && !are_scalars
}

# Level 0 takes names from tags alone, which is all that the pieces' values have.
.titles_at <- function(.level, ...) {
  .assume(length(list(...)) > 0L, "there is nothing to join")
  .assume(.level == 0 | .level == 1, "`deparse.level` is not 0 or 1")
  if (.level == 0) .map(.titles, identity, ...) else .titles(...)
}

.complex_to_rows <- .complex_from_rows <- .text_to_rows <- .text_from_rows <-
  function(.op, x) if (is.matrix(x)) t(x) else x

# `fold(f, start)` goes through the pieces: matrices, vectors that each make a column, and NULL.
.side_by_side <- function(titles, fold, by_cells = FALSE) {
  rows <- fold(function(rows, x) max(rows, NROW(x)), 0L)
  .assume(rows > 0L, "there is nothing to join")
  start <- list(cells = NULL, count = 0L, columns = integer(), is_named = FALSE)
  joined <- fold(function(joined, x) .add_piece(joined, x, rows, titles), start)
  x <- if (by_cells) {
    .grid(rows, joined$count, function(i, j) .cell_among(fold, i, j, rows, joined$cells))
  } else {
    .reshape(joined$cells, rows, length(joined$cells) %/% rows)
  }
  names <- fold(function(names, x) if (names != 0L || NROW(x) < rows) names else .labels(x, 1L), 0L)
  # Names would tie a loop that extends a matrix to the host.
  is_named <- if (.in_loop()) !.expect(!joined$is_named) else joined$is_named
  .with_dimnames(x, names, if (is_named) .new_labels(joined$columns) else 0L)
}

# A matrix that is made cell by cell fuses with what uses it.
.cell_among <- function(fold, i, j, rows, model) {
  choose <- function(so_far, x) {
    count <- so_far$count + 1L
    value <- if (j == count) .as_kind(.recycled_at(x, i, rows), model) else so_far$value
    list(count = count, value = value)
  }
  fold(choose, list(count = 0L, value = .as_kind(FALSE, model)))$value
}

# `columns` has the handle of each column's name, and `count` counts the pieces so far.
.add_piece <- function(joined, x, rows, titles) {
  cells <- .cells_of_piece(x, rows)
  width <- if (is.matrix(x)) ncol(x) else if (is.null(x)) 0L else 1L
  count <- joined$count + 1L
  title <- if (.has_own_columns(x)) .dimnames(x, 2L) else .title(titles, count)
  # The first piece is not copied, so that it can be extended in place.
  list(
    cells = if (.is_constant(joined$count) && joined$count == 0L) cells else c(joined$cells, cells),
    count = count,
    columns = c(joined$columns, .generate(width, function(j) .label_after(title, j - 1L))),
    is_named = joined$is_named || title != 0L && width > 0L
  )
}

.has_own_columns <- function(x) is.array(x) || is.null(x)

.cells_of_piece <- function(x, rows) {
  .assume(
    if (is.array(x)) is.matrix(x) && nrow(x) == rows else is.null(x) || rows %% length(x) == 0L,
    "the pieces to join do not fit"
  )
  is_whole <- !.is_scalar(x) && .expect(.has_own_columns(x) || length(x) == rows)
  if (is_whole || .has_own_columns(x)) .reshape(x) else rep_len(x, rows)
}

.title <- function(titles, k) if (titles[[k]]) .label_after(.labels(titles, 1L), k - 1L) else 0L
