# R's compiler takes most of the time of a first call, and most arms of guards never run. So a large
# one is compiled, and its guards are made, only when R first gets there.

# Stands for `code`: as it is, with guards yet to be made from its `marked` copy, or as `guarded`.
deferred <- function(code, place, marked = NULL, guarded = code) {
  place$environment <- NULL # which may be a frame that is soon done with
  recipe <- list(code = code, place = place, marked = marked, guarded = guarded)
  recipe <- .Call(C_new_deferred, recipe)
  routine_call(".External2", "C_run_deferred", recipe, list(code))
}

# Deferred code is evaluated apart from its function. So `return()` only ends the piece, a loop
# around it does not expect `eval()` to break out, and each piece takes room on the C stack.
can_defer <- function(code, place) {
  !length(place$own_names) && (place$value == "returned" || !may_return(code)) &&
    !(place$may_repeat && contains_call(code, c("eval", "evalq", "eval.parent")))
}

# In a loop the way in is paid for every time round.
is_worth_deferring <- function(code, place) {
  can_defer(code, place) &&
    (calls(code, loop_words) || length(all.names(code)) > if (place$may_repeat) 30 else 10)
}

compile_deferred <- function(recipe, frame) {
  place <- c(recipe$place, environment = frame)
  compile_or_leave(recipe$code, place, {
    code <- recipe$guarded
    if (!is.null(recipe$marked)) code <- guard_code(code, recipe$marked, place)
    srcref <- place$statement$srcref
    if (!is.null(srcref)) code <- structure(call("{", code), srcref = list(srcref, srcref))
    compile_piece(code, place)
  })
}

# R's compiler takes a name that it does not see assigned for base R's.
compile_piece <- function(code, place) {
  masked <- union(place$variables, setdiff(all.vars(place$marked), syntax_names))
  words <- masked_words(masked, place)
  if (length(words) == 0) {
    return(compile_disguised(NULL, code, masks_for(masked, place$environment)))
  }
  # Only base R's namespace is sure to show the words unmasked. It hides whatever the user has
  # defined, so that must be looked up as the code runs.
  names <- unique(all.names(code))
  is_base <- function(name) identical(peek_function(name, place$environment), baseenv()[[name]])
  syntax <- Filter(is_base, setdiff(syntax_names, masked))
  masks <- masks_for(setdiff(c(names, paste0(names, "<-")), c(syntax, guard_words)))
  bytecode <- compile_disguised(NULL, with_aliases(code, words), masks)
  .Call(C_undisguise, bytecode)
  bytecode
}

# Code that is too deep for R's compiler, or that is malformed, is left to fail or not as it would
# have.
compile_or_leave <- function(code, place, compilation) {
  bytecode <- or_else(compilation, identity)
  if (!inherits(bytecode, "error")) {
    return(bytecode)
  }
  record_uncompiled(place$report, code, bytecode)
  code
}
