# The package's errors and notes.
#
# A message is a character vector of finished text: a headline, then bullets. It never passes
# through cli's templates or its wrapping, because it may quote the user's code, braces and
# layout included. A bullet named "x" is a problem, "i" is advice and " " has no mark.

abort <- function(message, class = NULL, call = NULL) {
  stop(errorCondition(format_bullets(message), class = c(class, "gpucompile_error"), call = call))
}

# Its marks are plain, since loading cli would slow down the call that the note is about.
note <- function(message) {
  condition <- simpleMessage(paste0(format_bullets(message, mark = identity), "\n"))
  class(condition) <- c("gpucompile_note", "message", "condition")
  base::message(condition)
}

# The value of `code`, or of `handler` for its error. A time limit is an error too, and R's compiler
# swallows some itself, so the limit and Ctrl-C wait until `code` is done. It must not take long.
or_else <- function(code, handler) suspendInterrupts(tryCatch(code, error = handler))

# For a handler of the errors of code that may take long.
pass_on_time_limit <- function(error) if (is_time_limit(error)) stop(error)

is_time_limit <- function(condition) {
  limits <- sprintf("reached %s time limit", c("elapsed", "CPU", "session elapsed", "session CPU"))
  conditionMessage(condition) %in% gettext(limits, domain = "R")
}

format_bullets <- function(message, mark = bullet_mark) {
  kinds <- if (is.null(names(message))) character(length(message)) else names(message)
  marks <- vapply(kinds[-1], mark, character(1))
  bullets <- gsub("\n", "\n  ", message[-1], fixed = TRUE)
  paste(c(message[1], paste(marks, bullets)), collapse = "\n")
}

bullet_mark <- function(kind) {
  switch(kind,
    "x" = cli::col_red(cli::symbol$cross),
    "i" = cli::col_cyan(cli::symbol$info),
    " " = " ",
    cli::col_cyan(cli::symbol$bullet)
  )
}
