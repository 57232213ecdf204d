#' Show what ran where
#'
#' Reports on the calls of a compiled function so far. There is a row for each loop, apply call and
#' statement with vector arithmetic that was reached, in helper functions too.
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
#'   into another's kernel count there.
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
  markers <- Filter(function(marker) marker$tally[1] > 0, report_of(state_of(g))$markers)
  tally <- vapply(markers, function(marker) marker$tally, numeric(4))
  explanation <- data.frame(
    line = vapply(markers, function(marker) marker$line, integer(1)),
    code = vapply(markers, function(marker) code_summary(marker$code), ""),
    where = places[tally[1, ]],
    reason = vapply(markers, function(marker) marker$reason, ""),
    launches = tally[2, ],
    replays = tally[3, ],
    seconds = tally[4, ]
  )
  structure(explanation, class = c("gpuExplanation", "data.frame"))
}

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
  line <- if (all(is.na(x$line))) "" else paste0(format(ifelse(is.na(x$line), "", x$line)), " ")
  lead <- paste0(line, format(x$where), " ")
  rows <- cli::ansi_strtrim(paste0(lead, x$code), cli::console_width())
  details <- row_details(x)
  indent <- strrep(" ", nchar(lead) + 2)
  writeLines(ifelse(nzchar(details), paste0(rows, "\n", indent, cli::col_grey(details)), rows))
  invisible(x)
}

row_details <- function(x) {
  counted <- function(n, one, many) sprintf("%.0f %s", n, ifelse(n == 1, one, many))
  launches <- sprintf("%s in %.3g ms", counted(x$launches, "launch", "launches"), 1000 * x$seconds)
  parts <- cbind(
    x$reason,
    ifelse(x$launches > 0, launches, ""),
    ifelse(x$replays > 0, counted(x$replays, "replay", "replays"), "")
  )
  apply(parts, 1, function(row) paste(row[nzchar(row)], collapse = "; "))
}
