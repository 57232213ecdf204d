# Lists whose length is known only at run time, and making vectors of them.

.list_of <- function(n, element) {
  x <- .blank_list(n)
  for (i in seq_along(x)) x <- .put(x, i, element(i))
  x
}

# Stands for a list with a class, of which these fields can be read. It cannot be handed back. They
# stand in R's order, so `.unknown()` takes the place of the first that is left out.
.instance <- function(...) .list(..., `*rest*` = .unknown())

as.list <- function(x) {
  if (is.list(x)) {
    length(x) # which is refused if a data frame may lack columns
    .assume(!.is_table(x) || .extras(x) != -2L, "`as.list()` is given attributes")
    return(if (.is_table(x)) .unwrap(x) else x)
  }
  .assume(.is_unlabelled(x), "`as.list()` is given attributes")
  lapply(x, identity)
}

lengths <- function(x, use.names = TRUE) {
  .assume(is.list(x), "`lengths()` is not given a list")
  sizes <- .generate(length(x), function(i) length(x[[i]]))
  .assume(length(x) > 0L, "`lengths()` is given nothing")
  if (use.names) .relabel(sizes, 1L, .names(x)) else sizes
}

unlist <- function(x, recursive = TRUE, use.names = TRUE) {
  .flag(recursive)
  if (!is.list(x)) {
    return(x)
  }
  x <- .elements_of(x)
  n <- length(x)
  values <- .concatenated(n, function(i) .reshape(x[[i]]))
  if (!use.names || .is_unlabelled(.probe(x[[1L]])) && .names(x) == 0L) {
    return(values)
  }
  is_plain <- function(i) length(x[[i]]) == 1L && .names(x[[i]]) == 0L
  are_known <- .names(x) == 0L || all(.generate(n, is_plain)) # or else R makes up new ones
  own <- .joined_names(n, function(i) .names(x[[i]]), function(i) length(x[[i]]))
  .named_if(.relabel(values, 1L, if (.names(x) != 0L) .names(x) else own), are_known)
}

# What as.numeric() and its like start from.
.bare_numbers <- function(x) {
  if (!is.list(x)) {
    return(if (.is(x, "time")) .unwrap(x) else .reshape(.without_class(.without_levels(x))))
  }
  x <- .elements_of(x)
  .assume(length(x) > 0L, "a list is empty")
  .generate(length(x), function(i) .scalar(x[[i]]))
}

# `piece(1)` to `piece(n)`, which have no attributes, one after another.
.concatenated <- function(n, piece) {
  .assume(n > 0L, "a list is empty")
  if (.is_scalar(.probe(piece(1L)))) {
    return(.generate(n, piece))
  }
  sizes <- .generate(n, function(i) length(piece(i)))
  .assume(any(sizes > 0L), "a list holds nothing")
  if (.expect(all(sizes == sizes[[1L]]))) {
    columns <- .reshape(.blank(sizes[[1L]] * n), sizes[[1L]], n)
    for (i in seq_len(n)) columns[, i] <- piece(i)
    return(.reshape(columns))
  }
  values <- .blank(sum(sizes))
  filled <- 0L
  for (i in seq_len(n)) {
    if (!is.null(piece(i))) values[filled + seq_len(sizes[[i]])] <- piece(i)
    filled <- filled + sizes[[i]]
  }
  values
}

# One handle for the names of n pieces, each of which has a handle and a size.
.joined_names <- function(n, handle, size) {
  if (.is_constant(handle(1L))) {
    return(0L)
  }
  names <- function(i) .generate(size(i), function(k) .label_after(handle(i), k - 1L))
  handles <- .concatenated(n, names)
  if (any(handles != 0L)) .new_labels(handles) else 0L
}

do.call <- function(what, args, quote = FALSE) {
  .evaluates(args, quote, what)
  what <- .function(what)
  .assume(is.list(args), "`do.call()` is not given a list")
  .flag(quote)
  takes_any_number <- .is_builtin(what, "c", "cbind", "rbind", "sum", "min", "max", "pmin", "pmax")
  if (.is_written_out(args) || !takes_any_number) {
    return(.with_arguments(what, args)())
  }
  .assume(.names(args) == 0L || !.names_an_option(args), "`do.call()` is given an option")
  if (.is_builtin(what, "cbind")) {
    .bind_list(args, function(i) args[[i]])
  } else if (.is_builtin(what, "rbind")) {
    .assume(length(args) > 0L, "a list is empty")
    if (.is_table(args[[1L]])) {
      .add_rows(args[[1L]], args)
    } else {
      .to_rows(.bind_list(args, function(i) .from_rows(args[[i]])))
    }
  } else if (.is_builtin(what, "pmin", "pmax")) {
    Reduce(what, args)
  } else {
    what(unlist(args, use.names = .is_builtin(what, "c")))
  }
}

.names_an_option <- function(args) {
  names <- names(args)
  any(names == "na.rm" | names == "recursive" | names == "use.names" | names == "deparse.level")
}

# cbind() of `piece(i)` for each element of a list.
.bind_list <- function(x, piece) {
  n <- length(x)
  .assume(n > 0L, "a list is empty")
  rows <- max(.generate(n, function(i) NROW(piece(i))))
  fits <- function(i) is.null(piece(i)) || NROW(piece(i)) == rows && .rank(piece(i)) <= 2L
  .assume(rows > 0L && all(.generate(n, fits)), "the pieces to join do not fit")
  cells <- .concatenated(n, function(i) .reshape(piece(i)))
  title <- function(i) {
    if (is.matrix(piece(i))) .labels(piece(i), 2L) else .label_after(.names(x), i - 1L)
  }
  width <- function(i) if (is.null(piece(i))) 0L else NCOL(piece(i))
  row_names <- .first_handle(n, function(i) .labels(piece(i), 1L))
  .with_dimnames(
    .reshape(cells, rows, length(cells) %/% rows), row_names, .joined_names(n, title, width)
  )
}

.first_handle <- function(n, handle) {
  if (.is_constant(handle(1L))) {
    return(0L)
  }
  handles <- .generate(n, handle)
  handles[[which.max(handles != 0L)]]
}

simplify2array <- function(x, higher = TRUE) {
  .evaluates(x)
  .assume(is.list(x) && length(x) > 0L, "`simplify2array()` is not given a list")
  higher <- .effectless(higher)
  .simplified(.collect(length(x), function(i) x[[i]]), .names(x), higher)
}

# Where `x[[key]]` is, for a list of functions (src/bytecode/fields.c).
.position_among <- function(x, key) {
  position <- .relabel(seq_along(x), 1L, .names(x))[[key]]
  .assume(!is.na(position), "a function is chosen by NA")
  position
}

# Methods

.list_subset <- function(.op, x, drop, i) {
  .assume(is.list(x), "a list is used as a subscript")
  positions <- .op(.relabel(seq_along(x), 1L, .names(x)), drop, i)
  .relabel(.list_of(length(positions), function(k) x[[positions[[k]]]]), 1L, .names(positions))
}

.list_assign2 <- function(.op, x, value, i) {
  .assume(is.list(x) && is.null(value), "a list is assigned, or an element by an unusual subscript")
  .assume(is.numeric(i) && i >= 1L && i <= length(x), "an element to remove is not there")
  x[-.as_integer(i)]
}

.list_relabel <- function(.op, x, ...) .op(.list_of(length(x), function(i) x[[i]]), ...)

.list_combine <- function(.op, ...) {
  .assume(.names(.list(...)) == 0L, "`c()` makes up new names")
  .assume(.fold(function(found, x) found || is.list(x), FALSE, ...), "`c()` is given only NULL")
  .fold(function(x, y) .extended(if (is.list(x)) x else .extended(list(), x), y), ...)
}

.extended <- function(x, y) {
  .assume(.names(x) == 0L && .names(y) == 0L, "lists with names are joined")
  if (.is_constant(length(y)) && length(y) == 1L) {
    x[[length(x) + 1L]] <- y[[1L]]
  } else {
    for (element in y) x[[length(x) + 1L]] <- element
  }
  x
}
