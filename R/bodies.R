# Guards in the bodies of loops and functions. With `offload = "auto"` these keep their plain form
# too, for when their guards do not pay, and src/runtime/body.c chooses between the two each time.

# `guarded` is `loop` with guards in all but its body, whose marked copy is `marked`.
guard_loop <- function(guarded, loop, marked, place) {
  at <- length(loop)
  body <- loop[[at]]
  if (!any(vapply(code_of(markers_of(marked)), may_hold_work, NA))) {
    return(guarded)
  }
  place$jumps <- if (!any(loop_jumps %in% place$masked)) loop_jumps
  block <- new_block(body, marked, at_value(place, "unused"))
  pass <- call("if", routine_call(".External2", "C_run_pass", block), own_call("break"))
  if (jumps_from_afar(body, place$jumps)) pass <- catching_jumps(pass)
  if (!place$report$is_paced || identical(loop, place$brief_loop)) {
    return(`[[<-`(guarded, at, disguised(pass, body)))
  }
  asks <- new_flag(block)
  plain <- if (is_heavy(body)) plain_pass(block, body) else body
  guarded[[at]] <- disguised(call("if", awake_test(block, asks), pass, plain), body)
  waking(block, asks, disguised(guarded, loop))
}

# A package's function would not need R's compiler, which takes as long as thousands of passes. So
# C goes through a large body, and has only its hot parts compiled. The way through C is felt unless
# each pass is sure to run many names.
is_heavy <- function(body) {
  if (!calls(body, "{") || length(all.names(body)) < 100) {
    return(FALSE)
  }
  statements <- as.list(body)[-1]
  jumps <- vapply(statements, contains_call, NA, c(loop_jumps, "return"), loop_words)
  sum(vapply(statements[cumsum(jumps) == 0], sure_size, 0)) >= 60
}

# A call of a function takes as long as several operators.
sure_size <- function(code) {
  if (!is.call(code) || calls(code, c("function", "switch"))) {
    return(1)
  }
  if (calls(code, loop_words)) {
    return(30)
  }
  parts <- vapply(as.list(code)[-1], sure_size, 0)
  if (calls(code, c("if", "&&", "||"))) {
    parts <- c(parts[1], if (length(parts) == 3) min(parts[-1]))
  }
  sum(parts, if (calls(code, syntax_names)) 1 else 6)
}

# A jump from other bytecode needs R to keep track of the loop, as it does for one with eval().
catching_jumps <- function(pass) call("{", pass, quote(if (FALSE) eval()))

plain_pass <- function(block, body) {
  catching_jumps(routine_call(".External2", "C_run_plain_pass", block, list(body)))
}

# A heavy `loop` that has no guards. `marked` is its marked copy.
with_plain_passes <- function(loop, marked, place) {
  at <- length(loop)
  place$jumps <- NULL
  block <- new_block(loop[[at]], marked[[at]], at_value(place, "unused"))
  disguised(`[[<-`(loop, at, disguised(plain_pass(block, loop[[at]]), loop[[at]])), loop)
}

# C changes this constant. R's compiler would fold a logical, and would merge equal ones.
new_flag <- function(block) structure(1L, block = block)

# `asks` is a flag that spares a body the question once it has long been asleep, or NULL.
awake_test <- function(block, asks) {
  question <- routine_call(".Call", "C_is_awake", block, asks)
  if (is.null(asks)) question else call("if", asks, question, FALSE)
}

waking <- function(block, asks, code) call("{", routine_call(".Call", "C_wake", block, asks), code)

# Whether a loop's body may leave it by any jump but those that its block follows.
jumps_from_afar <- function(code, followed) {
  words <- c(loop_jumps, "eval", "evalq", "eval.parent")
  if (!any(words %in% all.names(code)) || (calls(code, followed) && length(code) == 1)) {
    return(FALSE)
  }
  if (!calls(code, c("{", "if"))) {
    return(contains_call(code, words, loop_words))
  }
  is_test <- calls(code, "if") & seq_along(code) == 2
  any(unlist(Map(jumps_from_afar, as.list(code), ifelse(is_test, list(NULL), list(followed)))))
}

# The block of a function's body, which is made once whether it is met as a literal or as a closure.
function_block <- function(fun, place) {
  record <- record_of(fun, place$report)
  if (is.null(record$block)) {
    place$marked <- record$marked
    place$jumps <- if (!is_redefined("return", place)) "return"
    place$bytecode <- .Call(C_body_of, fun)
    plain <- if (length(place$compiled_names)) body(fun) else place$bytecode
    record$block <- new_block(body(fun), record$marked, place, plain)
  }
  record$block
}

# Code that runs the `block` of a body. The way through C to its plain copy would be felt in a short
# one, and would take room on the stack in one that recurses.
entering_block <- function(block, code, place, asks = NULL) {
  guarded <- routine_call(".External2", "C_run_body", block, list(code))
  is_short <- place$report$is_paced && length(all.names(code)) <= 40
  is_inline <- is_short || length(place$own_names)
  if (is_inline) {
    guarded <- call("if", awake_test(block, asks), guarded, with_own_twins(code, place))
  }
  disguised(call("{", guarded), code)
}

is_only_called <- function(place) {
  statement <- place$statement$code
  defines_function(statement) &&
    sum(all.names(place$marked, functions = FALSE) == as.character(statement[[2]])) == 1
}

# A function literal may be called from anywhere, even after the compiled function has returned.
guard_literal <- function(code, place) {
  if (place$report$is_paced && is_only_called(place)) { # and then as its twin
    return(code)
  }
  fun <- eval(code, baseenv())
  outer <- place
  place <- function_place(fun, place$environment, place$report)
  place$variables <- c(place$variables, outer$variables)
  place$masked <- union(place$masked, outer$masked)
  if (defines_function(outer$statement$code)) { # its name is not bound yet
    place$own_names <- intersect(as.character(outer$statement$code[[2]]), all.names(code))
  }
  masks_entry <- any(c(".External2", ".Call") %in% names(code[[2]]))
  if (masks_entry || !may_gain(code[[3]], place) || !can_guard(code[[3]], place)) {
    return(code)
  }
  block <- function_block(fun, place)
  asks <- new_flag(block)
  literal <- disguised(`[[<-`(code, 3, entering_block(block, code[[3]], place, asks)), code)
  disguised(waking(block, asks, literal), code)
}
