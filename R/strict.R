# What `strict = TRUE` refuses. It must mean the same on a test's small data as on large, so a
# statement in a loop that only R can run is an error whether or not an iteration reaches it
# (src/runtime/blockers.c), and nothing is an error for the amount of work.

refuse_if_strict <- function(report, marker) {
  if (report$options$strict) {
    headline <- "Can't compile this code, and `strict = TRUE`."
    abort(c(headline, describe_cause(marker, reason_of(marker, report))), "gpucompile_unsupported")
  }
}

# `culprit` is NULL if R is needed only to warn or fail on the data. The vocabulary also hands work
# back at sizes where R is quicker.
is_fault_of_code <- function(reason, culprit) {
  !is.null(culprit) && !grepl("quicker.* (large|many) ", reason)
}

# A gap is a list of its statement's `marker`, its `cause`, and the `flags` that must be on for it
# to be reached. One on the way to an error does not count, nor does another package's.
with_strict_gap <- function(gaps, report, marker, cause) {
  record <- record_holding(marker, report)
  if (is.null(record) || !is.null(package_of(marker, report))) {
    return(gaps)
  }
  path <- path_to(marker, record$marked)
  if (any(vapply(path, ends_in_error, NA))) {
    return(gaps)
  }
  flags <- do.call(c, Map(flags_for_arm, path[-length(path)], path[-1]))
  loops <- Filter(function(code) calls(code, loop_words), path)
  is_steady <- function(flag) !any(all.vars(flag) %in% unlist(lapply(loops, changed_names)))
  c(gaps, list(list(marker = marker, cause = cause, flags = Filter(is_steady, flags))))
}

# The calls in `marked` code that hold the marker, outermost first.
path_to <- function(marker, marked) {
  holds <- function(part) is.call(part) && is_among(marker, markers_within(part))
  inner <- Find(holds, as.list(marked))
  c(list(marked), if (!is.null(inner)) path_to(marker, inner))
}

ends_in_error <- function(code) {
  calls(code, "{") && is_call_of(code[[length(code)]], c("stop", "abort", "cli_abort"))
}

flags_for_arm <- function(code, arm) {
  if (calls(code, "if")) {
    flags_in(if (identical(code[[3]], arm)) code[[2]] else call("!", code[[2]]))
  }
}

# The parts of a condition, such as `verbose` and `!quiet`, that must hold and are one variable.
flags_in <- function(condition) {
  if (calls(condition, c("&&", "&", "("))) {
    return(do.call(c, lapply(as.list(condition)[-1], flags_in)))
  }
  is_flag <- all(called_names(condition) %in% c("!", "isTRUE", "isFALSE", "is.null"))
  if (is_flag && length(all.vars(condition)) == 1) list(condition)
}

# A flag that has not been evaluated, or that is a helper's own, is taken to be off.
is_flag_on <- function(flag, frame) {
  name <- all.vars(flag)
  value <- .Call(C_peek, as.name(name), frame, FALSE)
  (is.logical(value) || is.numeric(value)) && !is.object(value) &&
    isTRUE(as.logical(eval(flag, structure(list(value), names = name), baseenv())))
}

refuse_strict_gaps <- function(gaps, report, frame) {
  gap <- Find(function(gap) all(vapply(gap$flags, is_flag_on, NA, frame)), gaps)
  if (!is.null(gap)) {
    record_blocker(gap$marker, gap$cause, gap$marker)
    leave_in_r(gap$marker, gap$cause)
    refuse_if_strict(report, gap$marker)
  }
}
