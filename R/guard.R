# The body that a compiled function really runs: the original, with a guard at each statement.
#
#   switch(.External2(C_guard, guards, 2L), <statement>, <statement with guards inside it>)
#
# The guard (src/runtime/guard.c) tries to run a region that starts there. If it did, it selects no
# arm. A statement that can return from the function has two more arms, which do so.
#
# A `place` is a list that says where code stands: in which function (`report`, `marked`), whether
# its `value` is "unused", "used" or "returned", and whether it `may_repeat`.

# These evaluate their arguments as plain code. Any other call might quote them.
transparent_calls <- c(
  "<-", "=", "<<-", "(", "return", "switch", "tryCatch", "withCallingHandlers", "try", "invisible",
  "suppressWarnings", "suppressMessages", "system.time", "list", "c", "unlist", "t", "do.call",
  "lapply", "sapply", "vapply", "apply", "mapply", "Map", "Reduce", "tapply",
  "optim", "optimize", "optimise", "nlm", "nlminb", "uniroot", "integrate"
)

# These must be called by the function's own body, or show it to the user, so it is left as it is.
unguardable_names <- c("UseMethod", "standardGeneric", "browser", "Tailcall", "Exec")

cache_of <- function(state) .Call(C_cache, state)

report_of <- function(state) {
  cache <- cache_of(state)
  if (is.null(cache$report)) {
    if (!identical(state$format, 1L)) {
      abort("This function was saved by a newer gpucompile. Update the package to use it.")
    }
    cache$report <- new_report(state$options)
    cache$in_r_since <- cache$report$in_r_since
  }
  cache$report
}

# Called on the first entry to a compiled function. Code that is too deep for R's compiler, or that
# is malformed, is left to fail or not as it would have.
guard_function <- function(state, frame) {
  report <- report_of(state)
  cache <- cache_of(state)
  fun <- state$fun
  cache$guarded <- if (can_guard(frame)) {
    tryCatch(with_guards(fun, cache, report, parent.env(frame)), error = function(e) fun)
  } else {
    fun
  }
}

can_guard <- function(frame) {
  is_unmasked <- function(name) identical(peek_function(name, frame), get(name, baseenv()))
  all(vapply(c("switch", "{", "return", ".External2", ".Call"), is_unmasked, NA))
}

with_guards <- function(fun, cache, report, environment) {
  if (is.null(cache$marked)) cache$marked <- mark_function(fun, report)
  place <- list(report = report, marked = cache$marked, value = "returned", may_repeat = FALSE)
  compile_closure(as.function(c(formals(fun), guard_block(cache$marked, place)), environment))
}

guard_block <- function(marked, place) {
  markers <- markers_of(marked)
  is_last <- seq_along(markers) == length(markers)
  places <- lapply(is_last, function(last) if (last) place else at_value(place, "unused"))
  code <- Map(function(marker, at) guard_code(marker$code, marker$marked, at), markers, places)
  is_guarded <- as.logical(Map(takes_guard, markers, places))
  for (members in split(which(is_guarded), cumsum(!is_guarded)[is_guarded])) {
    code[members] <- guard_stretch(markers[members], code[members], places[[max(members)]])
  }
  as.call(c(quote(`{`), code))
}

at_value <- function(place, value) replace(place, "value", value)

# R makes the closures, and only R can leave a loop that it is running.
takes_guard <- function(marker, place) {
  code <- marker$code
  !calls(code, c("function", "{")) && !defines_function(code) &&
    !contains_call(code, c("break", "next"), loop_words) &&
    (place$value != "used" || calls(code, loop_words))
}

defines_function <- function(code) {
  calls(code, c("<-", "=")) && is.name(code[[2]]) && calls(code[[3]], "function")
}

# Without looking inside function literals or the calls named in `opaque`.
contains_call <- function(code, names, opaque = NULL) {
  if (!any(names %in% all.names(code)) || calls(code, c("function", opaque))) {
    return(FALSE)
  }
  calls(code, names) || any(vapply(as.list(code), contains_call, NA, names, opaque))
}

# A stretch is a run of guarded statements, any part of which may become one region.
guard_stretch <- function(markers, guarded_code, place) {
  plain_code <- lapply(markers, function(marker) marker$code)
  if (!any(vapply(plain_code, may_hold_work, NA))) {
    return(guarded_code)
  }
  stretch <- list2env(c(place, list(markers = markers, ends_function = place$value == "returned")))
  is_tail <- stretch$ends_function & seq_along(markers) == length(markers)
  returns <- is_tail | vapply(plain_code, contains_call, NA, "return")
  guards <- .Call(C_new_guards, stretch, returns, place$report$always_offloads)
  last <- length(markers)
  if (is_tail[last] && calls(guarded_code[[last]], setdiff(apply_family, "Reduce"))) {
    # No guard comes after it to notice that it was slow.
    guarded_code[[last]] <- call(".Call", C_note_if_slow, guards, guarded_code[[last]])
  }
  lapply(seq_along(markers), function(i) {
    guard_call(guards, i, plain_code[[i]], guarded_code[[i]], returns[i])
  })
}

guard_call <- function(guards, position, plain, guarded, may_return) {
  arms <- list(plain, guarded)
  if (may_return) {
    result <- call(".Call", C_take_result, guards)
    arms <- c(arms, call("return", result), call("return", as.call(c(invisible, result))))
  }
  as.call(c(quote(switch), call(".External2", C_guard, guards, position), arms))
}

may_hold_work <- function(code) {
  is.call(code) && !(calls(code, c("<-", "=", "return")) && !length(nested_calls(code)))
}

guard_code <- function(code, marked, place) {
  if (calls(code, "{")) {
    return(guard_block(marked, place))
  }
  if (calls(code, "function")) {
    return(guard_literal(code, marked, place))
  }
  if (!calls(code, c("if", loop_words, transparent_calls))) {
    return(code)
  }
  inside <- place
  if (calls(code, loop_words)) inside[c("value", "may_repeat")] <- list("unused", TRUE)
  for (i in body_positions(code)) code[[i]] <- guard_block(marked[[i]], inside)
  for (i in if (calls(code, transparent_calls)) nested_calls(code)) {
    code[[i]] <- guard_argument(code[[i]], marked[[i]], at_value(place, "used"))
  }
  code
}

guard_argument <- function(code, marked, place) {
  if (!calls(code, loop_words)) {
    return(guard_code(code, marked, place))
  }
  marker <- new_marker(code, NA_integer_, place$report)
  guard_block(call("{", marker, marker$marked), place)
}

# A function literal with a loop becomes a compiled function too, and reports to the same place.
guard_literal <- function(code, marked, place) {
  if (!any(c(loop_words, apply_family, "sum", "mean") %in% all.names(code[[3]]))) {
    return(code)
  }
  state <- new_state(eval(code, baseenv()), place$report$options)
  cache <- cache_of(state)
  cache$report <- place$report
  cache$marked <- marked[[3]]
  code[[3]] <- entry_body(state)
  code
}
