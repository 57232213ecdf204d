# The body that a compiled function really runs: the original, with a guard at each statement.
#
#   switch(.External2(C_guard, guards, 2L), <statement>, <statement with guards inside it>)
#
# The guard (src/runtime/guard.c) tries to run a region that starts there. If it did, it selects no
# arm. A statement that can return from the function, or whose value is used, has two more arms for
# the region's result.
#
# Code is walked beside its `marked` copy. A `place` is a list that says where it stands: in which
# function (see function_place(), and `marked`) and `statement`, whether its `value` is "unused",
# "used" or "returned", and whether it `may_repeat`.

guard_code <- function(code, marked, place) {
  if (!is.call(code) || calls(code, quoting_words)) {
    code
  } else if (calls(code, "{")) {
    guard_block(code, marked, place)
  } else if (calls(code, "function")) {
    guard_literal(code, place)
  } else {
    disguised(guard_call(code, marked, place), code)
  }
}

guard_block <- function(block, marked, place) {
  markers <- markers_of(marked)
  places <- lapply(seq_along(markers), function(i) {
    at <- replace(place, "statement", markers[i])
    if (i == length(markers)) at else at_value(at, "unused")
  })
  is_guarded <- as.logical(Map(takes_guard, markers, places, may_return(block)))
  code <- Map(guard_inside, markers, places, is_guarded)
  for (members in split(which(is_guarded), cumsum(!is_guarded)[is_guarded])) {
    code[members] <- guard_stretch(markers[members], code[members], places[members])
  }
  if (identical(code, code_of(markers))) {
    return(block)
  }
  guarded <- as.call(c(quote(`{`), code))
  if (calls(block, "{")) attributes(guarded) <- attributes(block) # the lines, for tracebacks
  disguised(guarded, block)
}

# Any other statement must know its guarded parts by the time that it is refused (refusals.R).
guard_inside <- function(marker, place, is_guarded) {
  code <- marker$code
  defers <- is_guarded && is_worth_deferring(code, place)
  if (defers && calls(code, c("if", loop_words))) {
    return(deferred(code, place, marked = marker$marked))
  }
  guarded <- guard_code(code, marker$marked, place)
  if (defers && !identical(guarded, code)) deferred(code, place, guarded = guarded) else guarded
}

plain_arm <- function(code, place) {
  if (is_worth_deferring(code, place)) deferred(code, place) else code
}

at_value <- function(place, value) replace(place, "value", value)

code_of <- function(markers) lapply(markers, function(marker) marker$code)

# R makes the closures, and only R can leave a loop that it is running. A region has one result, so
# it cannot both give a value and return.
takes_guard <- function(marker, place, block_returns) {
  code <- marker$code
  !calls(code, c("function", "{")) && !defines_function(code) &&
    !contains_call(code, c("break", "next"), loop_words) &&
    (place$value != "used" || calls(code, loop_words) || !block_returns)
}

may_return <- function(code) contains_call(code, "return")

defines_function <- function(code) {
  calls(code, c("<-", "=")) && is.name(code[[2]]) && calls(code[[3]], "function")
}

# Without looking inside function literals or the calls named in `opaque`.
contains_call <- function(code, names, opaque = NULL) {
  if (!is.call(code) || !any(names %in% all.names(code)) || calls(code, c("function", opaque))) {
    return(FALSE)
  }
  calls(code, names) || any(vapply(as.list(code), contains_call, NA, names, opaque))
}

# A stretch is a run of guarded statements, any part of which may become one region.
guard_stretch <- function(markers, guarded_code, places) {
  plain_code <- code_of(markers)
  if (!any(vapply(plain_code, may_hold_work, NA))) {
    return(guarded_code)
  }
  last <- length(markers)
  place <- places[[last]]
  has_result <- vapply(plain_code, may_return, NA)
  is_operand <- place$value == "used" && !any(has_result)
  gives_value <- is_operand || place$value == "returned"
  has_result[last] <- has_result[last] || gives_value
  needs_watching <- gives_value && calls(plain_code[[last]], setdiff(apply_family, "Reduce"))
  has_inside <- !mapply(identical, plain_code, guarded_code)
  has_inside[last] <- has_inside[last] || needs_watching
  stretch <- list2env(place[c("report", "marked", "may_repeat")], parent = emptyenv())
  stretch$markers <- markers
  stretch$gives_value <- gives_value
  stretch$ends_function <- place$value == "returned"
  stretch$recurses <- vapply(plain_code, contains_call, NA, place$own_names)
  guards <- .Call(C_new_guards, stretch, has_result, has_inside)
  if (needs_watching) { # no guard may come after it to notice that it was slow
    guarded_code[[last]] <- routine_call(".Call", "C_note_if_slow", guards, guarded_code[[last]])
  }
  lapply(seq_along(markers), function(i) {
    arms <- list(plain_arm(plain_code[[i]], places[[i]]), if (has_inside[i]) guarded_code[[i]])
    if (has_result[i]) arms <- c(arms, result_arms(guards, is_operand))
    guard <- routine_call(".External2", "C_guard", guards, i)
    do.call(own_call, c("switch", guard, arms), quote = TRUE)
  })
}

result_arms <- function(guards, is_operand) {
  result <- routine_call(".Call", "C_take_result", guards)
  arms <- list(result, as.call(c(invisible, result)))
  if (is_operand) arms else lapply(arms, function(arm) own_call("return", arm))
}

may_hold_work <- function(code) {
  is.call(code) && !(calls(code, c("<-", "=", "return")) && !length(nested_calls(code)))
}
