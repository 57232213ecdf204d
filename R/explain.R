#' Show what ran where
#'
#' Reports on the calls of a compiled function so far. There is a row for each loop, apply call and
#' statement with vector arithmetic that was reached, in helper functions too.
#'
#' Printing the result shows the source of the function and of its helpers. Each statement that has
#' a row is marked with where it ran, the time of its kernels and, unless it was parallel, the cause
#' and what to try. Under each function are the types that were inferred for its variables.
#'
#' @param g A function made by [gpuCompile()].
#'
#' @returns A data frame of class `gpuExplanation`, with the columns:
#' * `line`: the line in the source file, or `NA` if R did not keep the source.
#' * `code`: the start of the statement.
#' * `where`: where it last ran. `"parallel"`; `"serial"`, which is compiled but in order;
#'   `"host"`, for a loop that launches kernels each time round; or `"R"`.
#' * `reason`: why it was not parallel.
#' * `launches`, `seconds`: the kernels launched for it, and their time. Statements that were fused
#'   into another's kernel count there. A first launch may include the driver's last stage of
#'   compilation. Time in R is not measured.
#' * `replays`: how often compiled code handed it back to R, for an error or a warning say.
#' @export
#' @examples
#' smooth <- gpuCompile(function(x) {
#'   squares <- x^2
#'   for (i in 2:length(x)) squares[i] <- 0.9 * squares[i - 1] + 0.1 * squares[i]
#'   squares
#' })
#' y <- smooth(rnorm(100))
#' gpuExplain(smooth)
gpuExplain <- function(g) {
  check_compiled(g, sys.call())
  reports <- reports_of(g)
  markers <- Filter(function(marker) marker$tally[1] > 0, gather(reports, "markers"))
  tally <- vapply(markers, function(marker) marker$tally, numeric(4))
  explanation <- data.frame(
    line = vapply(markers, function(marker) marker$line, integer(1)),
    code = vapply(markers, function(marker) code_summary(marker$code), ""),
    where = places[tally[1, ]],
    reason = vapply(markers, function(marker) reworded(marker$reason, marker$code), ""),
    launches = tally[2, ],
    replays = tally[3, ],
    seconds = tally[4, ]
  )
  source <- list(code = explanation$code, listings = list_functions(g, reports, markers))
  structure(explanation, source = source, class = c("gpuExplanation", "data.frame"))
}

gather <- function(objects, name) do.call(c, lapply(objects, function(object) object[[name]]))

# In the order of Where in src/runtime/run.h.
places <- c("R", "host", "serial", "parallel")

code_summary <- function(code) {
  if (calls(code, loop_words)) code[[length(code)]] <- quote(...)
  lines <- deparse(code, width.cutoff = 500, nlines = 2)
  paste0(trimws(lines[1]), if (length(lines) > 1) " ...")
}

#' @export
print.gpuExplanation <- function(x, ...) {
  if (!all(c("line", "code", "where", "reason", "launches", "replays", "seconds") %in% names(x))) {
    return(NextMethod())
  }
  if (nrow(x) == 0) {
    cat("No loop or vector arithmetic has run yet.\n")
    return(invisible(x))
  }
  source <- attr(x, "source")
  listings <- if (identical(source$code, x$code)) source$listings # unless rows have been picked
  unlisted <- setdiff(seq_len(nrow(x)), gather(listings, "rows"))
  if (length(unlisted)) listings <- c(listings, list(list_rows(x, unlisted)))
  x$advice <- advice_for(x$reason)
  x$advice[x$where == "parallel"] <- ""
  printed <- order(match(seq_len(nrow(x)), gather(listings, "rows")))
  x$advice[printed][duplicated(x$advice[printed])] <- ""
  writeLines(unlist(lapply(listings, function(listing) c("", format_listing(listing, x))))[-1])
  invisible(x)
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
  texts <- c(toString(work), row$reason, if (nzchar(row$advice)) paste("Try:", row$advice))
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
