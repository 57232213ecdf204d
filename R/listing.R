# The source that gpuExplain() prints. A listing is one function's, as a list of:
#   lines, numbers  its text, and the place of each line in its file or NA
#   rows, at        the rows of the explanation that belong to it, and the line of each
#   types           a string for each variable, by name

# `markers` are those that have rows, in their order.
list_functions <- function(g, reports, markers) {
  for (row in seq_along(markers)) markers[[row]]$row <- row
  # Code that is too deep to walk still has its rows.
  tryCatch(
    do.call(c, lapply(reports, list_report, environment(g))),
    stackOverflowError = function(error) NULL
  )
}

# A function literal is shown as part of the function around it.
list_report <- function(report, environment) {
  records <- report$functions
  markers <- lapply(records, function(record) markers_within(record$marked))
  inner <- do.call(c, lapply(markers, function(within) within[-1]))
  is_shown <- vapply(markers, function(within) {
    length(gather(with_parts(within), "row")) > 0 && !is_among(within[[1]], inner)
  }, NA)
  names <- unique(unlist(lapply(records, function(record) all.names(record$key$body))))
  listings <- Map(function(record, markers) {
    listing <- list_function(record$key, markers)
    name <- name_of(record$key, names, environment)
    start <- paste(c(name, "function"), collapse = " <- ")
    listing$lines <- c(sub("^function", start, utils::head(listing$lines, 1)), listing$lines[-1])
    c(listing, list(types = types_in(record$key, with_parts(markers), report)))
  }, records[is_shown], markers[is_shown])
  Filter(function(listing) length(listing$rows) > 0, listings)
}

markers_within <- function(marked) {
  if (is.call(marked)) {
    unlist(lapply(as.list(marked), markers_within), use.names = FALSE)
  } else if (is_marker(marked)) {
    list(marked)
  }
}

with_parts <- function(markers) unlist(lapply(markers, function(marker) c(marker, marker$parts)))

name_of <- function(key, names, environment) {
  Find(function(name) {
    fun <- peek_function(name, environment)
    name == make.names(name) && typeof(fun) == "closure" &&
      identical(body(original_function(fun)), key$body)
  }, names)
}

# `key` is that of the function's record (mark.R).
list_function <- function(key, markers) {
  text <- kept_source(key, markers)
  if (is.null(text)) text <- deparsed_source(key, markers)
  rows <- lapply(markers, function(marker) gather(with_parts(list(marker)), "row"))
  at <- rep(text$at, lengths(rows))
  is_placed <- at %in% seq_along(text$lines) & !duplicated(unlist(rows))
  list(
    lines = gsub("\t", "  ", text$lines, fixed = TRUE), numbers = text$numbers,
    rows = unlist(rows)[is_placed], at = at[is_placed]
  )
}

# The text as it was written, if R has it, and the line `at` which each marker stands.
kept_source <- function(key, markers) {
  whole <- attr(key$body, "wholeSrcref")
  if (is.null(whole) || is.na(key$line)) {
    return(NULL)
  }
  # A package's files are parsed as one, and elements 7 and 8 of a srcref count lines in that.
  first <- key$line + whole[[8]] - whole[[3]]
  lines <- or_else(
    tryCatch(getSrcLines(attr(whole, "srcfile"), first, whole[[8]]), warning = function(w) NULL),
    function(error) NULL
  )
  if (length(lines) == 0) {
    return(NULL)
  }
  indent <- min(regexpr("[^ ]", lines[nzchar(trimws(lines))]))
  list(
    lines = substring(lines, indent), numbers = key$line + seq_along(lines) - 1L,
    at = gather(markers, "line") - key$line + 1L
  )
}

# The text is read back, and its statements come in the same order as the markers.
deparsed_source <- function(key, markers) {
  lines <- deparse(call("function", key$formals, key$body), width.cutoff = 70)
  copy <- or_else(parse(text = lines, keep.source = TRUE)[[1]], function(error) NULL)
  scratch <- new.env(parent = emptyenv())
  at <- if (!is.null(copy)) gather(markers_within(mark_code(copy, 1L, scratch)), "line")
  if (length(at) != length(markers)) {
    return(list(at = rep(NA, length(markers))))
  }
  list(lines = lines, numbers = rep(NA, length(lines)), at = at)
}

# The runtime calls this with a marker, a name and a type for each variable that a region met.
record_types <- function(report, markers, names, types) {
  report$types <- c(report$types, list(list(markers = markers, names = names, types = types)))
}

types_in <- function(key, markers, report) {
  names <- gather(report$types, "names")
  is_own <- names %in% all.vars(key$body) & !grepl("^[.][.]", names)
  is_own[is_own] <- vapply(gather(report$types, "markers")[is_own], is_among, NA, markers)
  order <- intersect(c(names(key$formals), all.vars(key$body)), names[is_own])
  types <- split(as.character(gather(report$types, "types")[is_own]), factor(names[is_own], order))
  vapply(types, function(seen) paste(unique(seen), collapse = ", then "), "")
}
