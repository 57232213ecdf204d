# The progress bar of a region that has run for a while (src/runtime/progress.c).

is_watched <- function() getOption("rlang_interactive", interactive())

# `fraction` is NA if there is no telling.
show_progress <- function(report, fraction, seconds) {
  # cli catches errors, so a time limit that passed there would be lost.
  if (is_watched()) suspendInterrupts(update_bar(report, fraction, seconds))
}

update_bar <- function(report, fraction, seconds) {
  if (is.null(report$bar)) {
    report$bar <- cli::cli_progress_bar(
      format = "{cli::pb_spin} Running kernels, {cli::pb_status} {cli::pb_bar} {cli::pb_percent}",
      current = FALSE, auto_terminate = FALSE, .auto_close = FALSE, .envir = globalenv()
    )
  }
  cli::cli_progress_update(
    id = report$bar, status = sprintf("%.0f s", seconds), force = TRUE,
    total = if (is.na(fraction)) NA else 100,
    set = if (is.na(fraction)) 0 else 100 * min(fraction, 1)
  )
}

hide_progress <- function(report) {
  if (!is.null(report$bar)) cli::cli_progress_done(report$bar)
  report$bar <- NULL
}
