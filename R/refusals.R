# What the user is told when work stays in R. The runtime calls these.

# A statement stays in R, but for its `parts`, a list of the calls in it that are to have guards.
# `culprit` is the marker of the statement whose code the compiler has refused, or NULL if there is
# none. Returns whether that is worth a note, should it prove slow.
record_refusal <- function(report, marker, reason, has_vector_work, frame, culprit,
                           parts = deserving_parts(marker$code)) {
  if (!is.null(culprit)) record_blocker(marker, reason, culprit)
  if (!record_row(marker, reason, has_vector_work, frame, parts)) {
    return(FALSE)
  }
  if (is_fault_of_code(reason, culprit)) refuse_if_strict(report, marker)
  if (is.null(report$refused)) report$refused <- marker
  if (report$always_offloads) note_slow_work(report)
  !isTRUE(report$has_noted)
}

# Gives it a row if it has work. Returns whether it is a loop.
record_row <- function(marker, reason, has_vector_work, frame, parts) {
  is_loop <- calls(marker$code, loop_words) || has_apply_call(marker$code, parts)
  has_work <- (has_vector_work && !length(parts)) || computes_on_vectors(marker$code, frame)
  if (is_loop || (has_work && !calls(marker$code, "if"))) { # an if's arms have their own rows
    leave_in_r(marker, reason)
  }
  is_loop
}

leave_in_r <- function(marker, reason) {
  marker$tally <- replace(marker$tally, 1, match("R", places))
  marker$reason <- reason
}

# No region has been tried for a statement of a block (guard.R). Returns as record_refusal() does.
# `obstacle` is the symbol of a function that cannot be compiled, or NULL.
record_untried <- function(recipe, position, has_work, obstacle, frame) {
  marker <- recipe$plans[[position]]$marker
  if (marker$tally[[1]] > match("R", places)) { # it has run as part of another's
    return(FALSE)
  }
  reason <- if (!is.null(obstacle)) {
    sprintf("`%s()` cannot be compiled", as.character(obstacle))
  } else if (has_work) {
    "too little work to pay for compiling it, as far as can be foreseen"
  } else {
    "too little work to pay for compiled code"
  }
  # If the work does not pay for a region, it may not pay for guards inside either.
  parts <- if (has_work && !is.null(obstacle)) deserving_parts(marker$code)
  if (!is.null(obstacle)) record_blocker(marker, reason, marker)
  if (!has_work) record_row(marker, reason, FALSE, frame, parts)
  has_work && record_refusal(recipe$report, marker, reason, FALSE, frame, NULL, parts)
}

# Outside the `parts` that have guards, and so rows, of their own.
has_apply_call <- function(code, parts) {
  if (!contains_call(code, apply_family, c("{", "if", loop_words)) || is_among(code, parts)) {
    return(FALSE)
  }
  calls(code, apply_family) || any(vapply(as.list(code), has_apply_call, NA, parts))
}

is_among <- function(code, parts) any(vapply(parts, identical, NA, code))

computes_on_vectors <- function(code, frame) {
  while (calls(code, c("<-", "=", "return", "(")) && length(code) > 1) code <- code[[length(code)]]
  is_vector <- function(name) {
    value <- .Call(C_peek, as.name(name), frame, FALSE)
    typeof(value) %in% c("integer", "double") && length(unclass(value)) > 1
  }
  calls(code, c("+", "-", "*", "/", "^", "sum", "prod", "mean", "min", "max")) &&
    any(vapply(all.vars(code), is_vector, NA))
}

describe_cause <- function(marker, cause) {
  line <- if (is.na(marker$line)) "" else sprintf("line %d | ", marker$line)
  c(" " = paste0(line, code_summary(marker$code)), x = paste0("Because ", cause, "."))
}

note_once <- function(report, message) {
  if (!isTRUE(report$has_noted)) {
    report$has_noted <- TRUE
    note(message)
  }
}

note_slow_work <- function(report) {
  note_once(report, c(
    "Some of this function runs in R.",
    describe_cause(report$refused, reason_of(report$refused, report)),
    i = "`gpuExplain()` shows what runs where."
  ))
}

note_slow_replay <- function(report, marker, cause) {
  headline <- "R is running part of this function again itself, which may be slow."
  note_once(report, c(headline, describe_cause(marker, cause)))
}

# R's own compiler has failed on `code`, usually by running out of stack.
record_uncompiled <- function(report, code, error) {
  reason <- if (inherits(error, "stackOverflowError")) {
    "it is nested too deeply for R's own compiler"
  } else {
    paste("R's own compiler fails on it:", conditionMessage(error))
  }
  record_unguarded(report, code, reason)
}

# All of `code` stays in R.
record_unguarded <- function(report, code, reason) {
  marker <- unguarded_marker(report, code, reason)
  refuse_if_strict(report, marker)
  if (is.null(report$refused)) report$refused <- marker
  note_slow_work(report)
}

# Its row is made only once, though a strict function comes here on every call.
unguarded_marker <- function(report, code, reason) {
  code <- outline_of(code)
  is_same <- function(marker) identical(marker$code, code) && identical(marker$reason, reason)
  marker <- Find(is_same, report$markers)
  if (is.null(marker)) {
    marker <- blank_marker(code, NA_integer_)
    leave_in_r(marker, reason)
    report$markers <- c(report$markers, marker)
  }
  marker
}

# Code that is too deep to compile may be too deep to print.
outline_of <- function(code, depth = 3) {
  if (!is.call(code)) {
    return(code)
  }
  is_cut <- depth == 0 || calls(code, "function")
  if (is_cut) quote(...) else as.call(lapply(code, outline_of, depth - 1))
}

translate_message <- function(message) gettext(message, domain = "R")

# Only large work asks for a kernel unless all must have one, so that alone is no error.
record_fault <- function(report, fault, runs_in_r) {
  if (report$options$strict && (runs_in_r || report$always_offloads)) {
    headline <- "Can't use the device, and `strict = TRUE`."
    abort(c(headline, x = fault), "gpucompile_unsupported")
  }
  place <- if (runs_in_r) "in R" else "on one core, without kernels"
  headline <- sprintf("This function runs %s, because it can't use the device.", place)
  note_once(report, c(headline, x = fault))
}
