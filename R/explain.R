#' Show what ran where
#'
#' Reports on the calls of a compiled function so far. There is a row for each loop, apply call and
#' statement with vector arithmetic that was reached, in helper functions too.
#'
#' Printing the result opens with the statements that took most of the time, R's time and
#' compilation included. Then comes the source of the function and of its helpers. Each statement
#' that has a row is marked with where it ran, the time of its kernels and, unless it was parallel,
#' the causes. It says what to try only if it knows a remedy for every one. Many with too little
#' work to matter are only counted. Under each function are the types that were inferred for its
#' variables.
#'
#' @param g A function made by [gpuCompile()]. If it is left out, the last block of [gpuEval()].
#'
#' @returns A data frame of class `gpuExplanation`, with the columns:
#' * `line`: the line in the source file, or `NA` if R did not keep the source.
#' * `code`: the start of the statement.
#' * `where`: where it last ran. `"parallel"`; `"serial"`, which is a kernel but in order;
#'   `"host"`, which is compiled but on R's own thread; or `"R"`. The host runs small work, loops
#'   that draw from R's stream or launch kernels each time round, and any loop until its kernel has
#'   been built.
#' * `reason`: why it was not parallel, such as that its kernel was still being built. Further
#'   causes follow `"; also "`. For a loop in R they include each function that cannot be compiled,
#'   in helpers too. Another package's function is named as the code calls it.
#' * `launches`, `seconds`: the kernels launched for it, and their time. Statements that were fused
#'   into another's kernel count there, and kernels that were queued together share their time by
#'   estimate. Time in R is not measured, nor is the host's outside BLAS and LAPACK.
#' * `replays`: how often compiled code handed it back to R, for an error or a warning say.
#' * `device`, `choice`: the device of its last launch, or `NA`, and why that one was chosen. The
#'   reason is `""` if there was no other.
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
  if (missing(g) && !is.null(the$last_block)) g <- the$last_block
  check_compiled(g, sys.call())
  reports <- reports_of(g)
  if (identical(body(g), plain_body(state_of(g)))) record_plain_body(reports[[1]], environment(g))
  markers <- do.call(c, lapply(reports, reached_markers))
  verdicts <- do.call(c, lapply(reports, function(report) {
    lapply(reached_markers(report), verdict_on, report)
  }))
  tally <- vapply(markers, function(marker) marker$tally, numeric(4))
  explanation <- data.frame(
    line = vapply(markers, function(marker) marker$line, integer(1)),
    code = vapply(markers, function(marker) code_summary(marker$code), ""),
    where = places[tally[1, ]],
    reason = vapply(verdicts, function(verdict) verdict$reason, ""),
    launches = tally[2, ],
    replays = tally[3, ],
    seconds = tally[4, ],
    device = vapply(markers, function(marker) c(marker$device[1], NA_character_)[1], ""),
    choice = vapply(markers, function(marker) c(marker$device[2], NA_character_)[1], "")
  )
  source <- list(code = explanation$code, listings = list_functions(g, reports, markers))
  advice <- vapply(verdicts, function(verdict) verdict$advice, "")
  structure(
    explanation,
    advice = structure(advice, names = row_keys(explanation)),
    source = source, profile = profile_of(gather(reports, "markers")),
    class = c("gpuExplanation", "data.frame")
  )
}

reached_markers <- function(report) Filter(function(marker) marker$tally[1] > 0, report$markers)

# What a row's advice is found by, once rows have been picked.
row_keys <- function(rows) paste(rows$line, rows$code, rows$where, rows$reason)

# The `reason` why a statement was not parallel, and the `advice`, or "".
verdict_on <- function(marker, report) {
  if (is_blocked(marker)) {
    blockers <- blockers_of(marker, report)
  } else {
    reason <- sub("\n.*", "", marker$reason) # the rest is advice, which a note has given
    causes <- strsplit(reason, between_causes, fixed = TRUE)[[1]]
    blockers <- lapply(causes, function(cause) list(cause = reworded(cause, marker$code)))
  }
  list(reason = describe_blockers(blockers, marker), advice = advice_for(blockers, marker, report))
}

reason_of <- function(marker, report) {
  if (is_blocked(marker)) verdict_on(marker, report)$reason else marker$reason
}

# A function that never enters the runtime (state.R) has had no chance to say so.
record_plain_body <- function(report, environment) {
  fun <- report$state$fun
  reason <- why_unguardable(body(fun), function_place(fun, environment, report))
  if (is.null(reason)) reason <- "an earlier version of gpucompile left it as it is"
  unguarded_marker(report, body(fun), reason)
}

gather <- function(objects, name) do.call(c, lapply(objects, function(object) object[[name]]))

# In the order of Where in src/runtime/run.h.
places <- c("R", "host", "serial", "parallel")

code_summary <- function(code) {
  if (calls(code, loop_words)) code[[length(code)]] <- quote(...)
  lines <- deparse(code, width.cutoff = 500, nlines = 2)
  paste0(trimws(lines[1]), if (length(lines) > 1) " ...")
}
