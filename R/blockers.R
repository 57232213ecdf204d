# All that keeps a statement from being compiled, in terms of the code that the user wrote.
#
# A blocker is a list of its `cause`, the marker of its `statement`, and the `call` if it is one of
# those that outside_calls() gives. This is worked out only when the user is to be told.

between_causes <- "; also "

# The compiler has refused the statement with this `marker`, for a `cause` that lies in the
# statement with the marker `culprit`. Where code passes the limit on its size is of no interest.
record_blocker <- function(marker, cause, culprit) {
  is_about_size <- grepl("too large|too deeply", cause)
  marker$blocker <- list(cause = cause, statement = if (is_about_size) marker else culprit)
}

# The one that the compiler met, or NULL if the statement was last compiled whole. A loop that is
# compiled around a call into R has that as its reason.
first_blocker <- function(marker) {
  if (!is.null(marker$blocker) && identical(marker$blocker$cause, marker$reason)) {
    marker$blocker
  } else if (any(grepl("^R evaluates `", marker$reason))) {
    list(cause = marker$reason, statement = marker)
  }
}

is_blocked <- function(marker) !is.null(first_blocker(marker))

# Code that is malformed or too deep to walk has only the first, since a note must not fail.
blockers_of <- function(marker, report) {
  or_else(find_blockers(marker, report), function(error) list(first_blocker(marker)))
}

find_blockers <- function(marker, report) {
  scope <- statement_scope(marker, report)
  outside <- outside_calls(with_idioms(marker$marked), scope)
  refused <- Filter(function(call) needs_r(call$fun, call$name, report), outside)
  inner <- lapply(scope$seen$statements, function(statement) statement$blocker)
  inner <- Filter(function(blocker) holds_in_loop(blocker, scope), inner)
  met <- lapply(c(list(first_blocker(marker)), inner), blamed_on_user, outside, marker, report)
  blockers <- c(met[1], lapply(refused, call_blocker), met[-1])
  blockers[!duplicated(vapply(blockers, subject_of, ""))]
}

# A function's record (mark.R) keeps only the package that it is from, so the closures around a
# helper are not seen.
statement_scope <- function(marker, report) {
  record <- record_holding(marker, report)
  environment <- environment(report$state$fun)
  if (!is.null(record) && !identical(record$home, topenv(environment))) environment <- record$home
  scope <- function_scope(record$key$formals, record$marked, environment, report, new.env())
  replace(scope, c("statement", "varying"), list(marker, changed_names(marker$code)))
}

# The outermost, or NULL.
record_holding <- function(marker, report) {
  holds <- function(record) is_among(marker, with_parts(markers_within(record$marked)))
  Find(holds, report$functions, right = TRUE)
}

# The namespace of the package that a statement is from, or NULL if it is the user's.
package_of <- function(marker, report) {
  is_packaged <- function(record) {
    isNamespace(record$home) && is_foreign(as.function(list(NULL), record$home), report)
  }
  record_holding(marker, list(functions = Filter(is_packaged, report$functions)))$home
}

# The variables that code assigns, whole or in part, with those in their subscripts.
changed_names <- function(code) {
  if (!is.call(code)) {
    return(NULL)
  }
  target <- if (calls(code, c(assignment_words, "for")) && length(code) > 1) all.vars(code[[2]])
  unique(c(target, unlist(lapply(as.list(code)[nested_calls(code)], changed_names))))
}

# The function or variable that a cause opens with, or else all of it.
subject_of <- function(blocker) sub("^(R evaluates )?`([^`(]+).*", "\\2", blocker$cause)

# While R runs a loop, its statements are tried one by one. They may then be refused for standing
# alone, or for a variable that a refused statement has made.
holds_in_loop <- function(blocker, scope) {
  alone <- "^too little|\\bone `|is kept$|not yet evaluated|not always numbers, or a list"
  !is.null(blocker$statement) && !grepl(alone, blocker$cause) &&
    !subject_of(blocker) %in% c(scope$varying, unlist(lapply(scope$seen$bodies, all.vars)))
}

call_blocker <- function(call) {
  written <- if (endsWith(call$name, "%")) call$name else paste0(call$name, "()")
  is_made_by_r <- is_base_function(call$fun) && !call$scope$report$options$strict &&
    exists(sub(".*::", "", call$name), pure_functions)
  wording <- if (is_made_by_r) "R evaluates `%s` for it" else "`%s` cannot be compiled"
  cause <- sprintf(wording, written)
  list(cause = cause, statement = call$scope$statement, call = call)
}

# What is wrong inside another package's function is laid at the user's call of it, which is among
# those `outside`.
blamed_on_user <- function(blocker, outside, marker, report) {
  package <- package_of(blocker$statement, report)
  if (is.null(package)) {
    return(c(blocker, list(call = Find(function(call) call$name == subject_of(blocker), outside))))
  }
  body <- record_holding(blocker$statement, report)$key$body
  packaged <- Filter(function(call) !is_base_function(call$fun), outside)
  suspects <- c(
    Filter(function(call) identical(body(call$fun), body), packaged),
    Filter(function(call) needs_r(call$fun, call$name, report), packaged),
    packaged
  )
  cause <- sprintf("a function from %s cannot be compiled", getNamespaceName(package))
  if (length(suspects)) call_blocker(suspects[[1]]) else list(cause = cause, statement = marker)
}

# One string for the statement with this `marker`.
describe_blockers <- function(blockers, marker) {
  causes <- vapply(blockers, describe_blocker, "", marker)
  is_optional <- !vapply(blockers, is_in_the_way, NA) & seq_along(blockers) > 1
  paste0(causes, ifelse(is_optional, ", if it is reached", ""), collapse = between_causes)
}

is_in_the_way <- function(blocker) !isFALSE(blocker[["call"]]$scope$is_certain)

# A function's name shows where it is, but any other cause needs its statement.
describe_blocker <- function(blocker, marker) {
  call <- blocker[["call"]]
  if (!is.null(call$scope$helper)) {
    sprintf("%s, in `%s()`", blocker$cause, call$scope$helper)
  } else if (!is.null(call) || is.null(blocker$statement) || identical(blocker$statement, marker)) {
    blocker$cause
  } else {
    sprintf("%s, in `%s`", blocker$cause, toString(code_summary(blocker$statement$code), 70))
  }
}
