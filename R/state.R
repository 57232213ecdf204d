# All that a compiled function stores: its state, and a body that enters the runtime with it. Saved
# functions hold both, so a change to either needs a new `format` and a way to read the old.

new_state <- function(fun, options) {
  list2env(list(format = 2L, fun = fun, options = options), parent = emptyenv())
}

# These must be called by the function's own body, or show it to the user, so it is left as it is.
unguardable_names <- c("UseMethod", "standardGeneric", "browser", "Tailcall", "Exec")

entry_body <- function(state) {
  code <- body(state$fun)
  if (any(unguardable_names %in% all.names(code))) {
    return(call("{", state, code))
  }
  call(".External2", as.call(list(`$`, topenv(), quote(C_enter))), state)
}

# Tools that send a function to another process, such as future, look for its globals in its body.
# They read a formula, which R does not compile and here never evaluates. Format 1 lacks it.
with_globals_named <- function(entry, fun) {
  code <- as.call(c(quote(list), formals(fun), list(body(fun))))
  in_base <- setdiff(intersect(all.names(code), names(baseenv())), all.vars(code))
  globals <- setdiff(all.names(code), c("", in_base, names(formals(fun)), assigned_names(code)))
  if (length(globals) == 0 || !calls(entry, ".External2")) {
    return(entry)
  }
  listed <- call("~", as.call(lapply(c("list", globals), as.name)))
  as.call(c(as.list(entry), as.call(list(`&&`, FALSE, listed))))
}

# The state of a compiled function, or NULL for any other.
state_of <- function(fun) {
  code <- body(fun)
  if (calls(code, ".External2") && length(code) == 4) code <- code[1:3]
  state <- if (is.call(code) && length(code) == 3) Find(is.environment, as.list(code))
  if (is.function(state$fun) && identical(code, entry_body(state))) state
}

original_function <- function(fun) {
  state <- state_of(fun)
  if (is.null(state)) {
    return(fun)
  }
  original <- state$fun
  environment(original) <- environment(fun)
  original
}
