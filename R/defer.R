# R's compiler takes most of the time of a first call, and most arms of guards never run. So a large
# one is compiled, and its guards are made, only when R first gets there.

# Stands for `code`, with guards if its `marked` copy is given.
deferred <- function(code, marked, place) {
  place$environment <- NULL # which may be a frame that is soon done with
  recipe <- .Call(C_new_deferred, list(code = code, marked = marked, place = place))
  routine_call(".External2", "C_run_deferred", recipe, list(code))
}

# Deferred code is evaluated apart from its function, so `return()` only ends the piece, and each
# piece takes room on the C stack.
can_defer <- function(code, place) {
  !place$is_recursive && (place$value == "returned" || !may_return(code))
}

is_worth_deferring <- function(code) {
  calls(code, loop_words) || (calls(code, "if") && length(all.names(code)) > 20)
}

compile_deferred <- function(recipe, frame) {
  place <- c(recipe$place, environment = frame)
  compile_or_leave(recipe$code, place, {
    code <- recipe$code
    if (!is.null(recipe$marked)) code <- guard_code(code, recipe$marked, place)
    compile_piece(code, place)
  })
}

# R's compiler takes a name that it does not see assigned for base R's.
compile_piece <- function(code, place) {
  masked <- union(place$variables, setdiff(all.vars(place$marked), syntax_names))
  masks <- list2env(structure(as.list(masked), names = masked), parent = place$environment)
  compile_disguised(NULL, code, masks)
}

# Code that is too deep for R's compiler, or that is malformed, is left to fail or not as it would
# have.
compile_or_leave <- function(code, place, compilation) {
  bytecode <- tryCatch(compilation, error = identity)
  if (!inherits(bytecode, "error")) {
    return(bytecode)
  }
  record_uncompiled(place$report, code, bytecode)
  code
}
