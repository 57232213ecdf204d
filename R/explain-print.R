# Prints an explanation: the listings of listing.R, marked in the margin and with comments added.

#' @export
print.gpuExplanation <- function(x, ...) {
  if (!all(c("line", "code", "where", "reason", "launches", "replays", "seconds") %in% names(x))) {
    return(NextMethod())
  }
  source <- attr(x, "source")
  if (nrow(x) == 0) {
    writeLines(if (length(source$code)) "No rows." else "No loop or vector arithmetic has run yet.")
    return(invisible(x))
  }
  is_whole <- identical(source$code, x$code) # unless rows have been picked
  listings <- if (is_whole) source$listings
  unlisted <- setdiff(seq_len(nrow(x)), gather(listings, "rows"))
  if (length(unlisted)) listings <- c(listings, list(list_rows(x, unlisted)))
  folded <- if (is_whole) folded_rows(x)
  listings <- Filter(function(listing) length(listing$rows), lapply(listings, without_rows, folded))
  advice <- c(attr(x, "advice"), "")
  x$advice <- advice[match(row_keys(x), names(advice), nomatch = length(advice))]
  printed <- order(match(seq_len(nrow(x)), gather(listings, "rows")))
  x$advice[printed][duplicated(x$advice[printed])] <- ""
  writeLines(c(
    if (is_whole) format_profile(attr(x, "profile")),
    unlist(lapply(listings, function(listing) c("", format_listing(listing, x))))[-1],
    sprintf("%d statements with too little work are not marked.", setdiff(length(folded), 0)),
    format_choices(x)
  ))
  invisible(x)
}

# Nothing is said of a device that was the only one.
format_choices <- function(x) {
  chosen <- which(!is.na(x$choice) & nzchar(x$choice))
  lines <- unique(sprintf("Kernels ran on %s: %s.", x$device[chosen], x$choice[chosen]))
  strwrap(lines, cli::console_width(), exdent = 2)
}

# A listing (see listing.R) with only the starts of the statements.
list_rows <- function(x, rows) {
  list(lines = x$code[rows], numbers = x$line[rows], rows = rows, at = seq_along(rows))
}

format_listing <- function(listing, x) {
  numbers <- ifelse(is.na(listing$numbers), "", paste0(listing$numbers, " "))
  numbers <- format(numbers, justify = "right")
  lines <- lapply(seq_along(listing$lines), function(i) {
    format_line(numbers[i], listing$lines[i], x[listing$rows[listing$at == i], ])
  })
  c(unlist(lines), format_types(listing$types))
}

# A line's further statements are named on lines of their own.
format_line <- function(number, text, rows) {
  if (nrow(rows) == 0) {
    return(marked_line(number, "", text))
  }
  blank <- strrep(" ", nchar(number))
  indent <- paste0(sub("[^ ].*", "", text), "  ")
  margin <- paste0(blank, strrep(" ", max(nchar(places))), " | ", indent)
  unlist(lapply(seq_len(nrow(rows)), function(i) {
    shown <- if (i == 1) text else paste0(indent, cli::symbol$ellipsis, " ", rows$code[i])
    c(marked_line(if (i == 1) number else blank, rows$where[i], shown), remarks(rows[i, ], margin))
  }))
}

marked_line <- function(number, where, text) {
  colour <- switch(where, parallel = cli::col_green, R = cli::col_red, cli::col_yellow)
  line <- paste0(number, colour(formatC(where, width = -max(nchar(places)))), " | ", text)
  cli::ansi_strtrim(sub(" +$", "", line), cli::console_width())
}

# As comments, each after the string `margin`.
remarks <- function(row, margin) {
  counted <- function(n, one, many) sprintf("%.0f %s", n, if (n == 1) one else many)
  work <- c(
    if (row$launches > 0) counted(row$launches, "launch", "launches"),
    if (row$seconds > 0) format_seconds(row$seconds),
    if (row$replays > 0) counted(row$replays, "replay", "replays")
  )
  causes <- strsplit(row$reason, between_causes, fixed = TRUE)[[1]]
  advice <- strsplit(row$advice, "\n", fixed = TRUE)[[1]]
  texts <- c(toString(work), causes, sprintf("Try: %s", advice))
  width <- max(cli::console_width() - nchar(margin) - 2, 30)
  lines <- strwrap(texts[nzchar(texts)], width, exdent = 2)
  sprintf("%s%s", margin, cli::col_grey(sprintf("# %s", lines)))
}

format_types <- function(types) {
  if (length(types) == 0) {
    return(NULL)
  }
  names <- split(names(types), factor(types, unique(types)))
  entries <- paste0(vapply(names, toString, ""), ": ", names(names))
  c("Types", strwrap(entries, cli::console_width(), indent = 2, exdent = 4))
}

format_seconds <- function(seconds) {
  is_long <- signif(seconds, 3) >= 1
  amount <- signif(ifelse(is_long, seconds, 1000 * seconds), 3)
  paste(vapply(amount, format, "", scientific = FALSE), ifelse(is_long, "s", "ms"))
}
