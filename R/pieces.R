# R's compiler, for the pieces of a function that R runs apart from the rest of it.

# R's compiler takes a name that it does not see assigned for base R's.
compile_piece <- function(code, place) {
  words <- masked_words(place$masked, place)
  names <- unique(all.names(code))
  if (length(words) == 0) {
    masked <- intersect(place$masked, c(names, paste0(names, "<-")))
    return(compile_disguised(NULL, code, masks_for(masked, place$environment)))
  }
  # Only base R's namespace is sure to show the words unmasked. It hides whatever the user has
  # defined, so that must be looked up as the code runs.
  is_base <- function(name) identical(peek_function(name, place$environment), baseenv()[[name]])
  syntax <- Filter(is_base, setdiff(syntax_names, place$masked))
  masks <- masks_for(setdiff(c(names, paste0(names, "<-")), c(syntax, guard_words)))
  bytecode <- compile_disguised(NULL, with_aliases(code, words), masks)
  .Call(C_undisguise, bytecode)
  bytecode
}

# It is compiled as a promise, in which `return()` leaves the function and not only the piece.
compile_statement <- function(code, place) {
  maker <- with_srcref(call("*promise*", code), place$statement$srcref)
  .Call(C_promise_in, compile_piece(maker, place))
}

# NULL for code that is too deep for R's compiler, or that is malformed. It is left to fail or not
# as it would have.
compile_or_leave <- function(code, place, compilation) {
  bytecode <- or_else(compilation, identity)
  if (!inherits(bytecode, "error")) {
    return(bytecode)
  }
  record_uncompiled(place$report, code, bytecode)
  NULL
}
