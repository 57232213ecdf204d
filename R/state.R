# All that a compiled function stores: its state, and a body that enters the runtime with it. Saved
# functions hold both, so a change to either needs a new `format` and a way to read the old.

generic_format <- 3L

new_state <- function(fun, options) {
  format <- if (is.null(dispatch_of(fun))) 2L else generic_format
  list2env(list(format = format, fun = fun, options = options), parent = emptyenv())
}

# These must be called by the function's own body, or show it to the user, so it is left as it is.
unguardable_names <- c("UseMethod", "standardGeneric", "browser", "Tailcall", "Exec")

# The first of them that `code` calls, or NULL.
unguardable_call <- function(code) {
  names <- all.names(code)
  if (any(unguardable_names %in% names)) {
    called <- c(called_names(code), names[which(names %in% c("::", ":::")) + 2])
    Find(function(name) name %in% called, unguardable_names)
  }
}

# A strict function that cannot be guarded enters the runtime all the same, to be refused there.
entry_body <- function(state) {
  if (state$format == generic_format) {
    return(generic_body(state))
  }
  if (!is.null(unguardable_call(body(state$fun))) && !state$options$strict) {
    return(plain_body(state))
  }
  entry <- entering_body(state)
  is_masked <- ".External2" %in% names(formals(state$fun)) ||
    !identical(peek_function(".External2", environment(state$fun)), .External2)
  if (is_masked) entry[[1]] <- .External2
  entry
}

plain_body <- function(state) call("{", state, body(state$fun))

# A generic enters the runtime only to have R led to a twin (generics.R).
generic_body <- function(state) {
  call("{", state, with_lead(state$fun, `[[<-`(entering_body(state), 1, .External2)))
}

entering_body <- function(state) {
  call(".External2", as.call(list(`$`, topenv(), quote(C_enter))), state)
}

# Some tools read a function's body: future for its globals, and reference classes for the methods
# that it calls. So they are shown the original, in an argument that is never evaluated, and that R
# does not compile because it is rep()'s. As the head of a call it does not count towards the size
# at which R's JIT compiles a function at once, which would swallow a time limit. Format 1 lacks it,
# and nothing here depends on its form.
with_code_shown <- function(entry, fun) {
  if (calls(entry, "{")) {
    return(entry)
  }
  shown <- call("rep", as.call(list(call("function", formals(fun), body(fun)))))
  as.call(c(as.list(entry), as.call(list(`&&`, FALSE, shown))))
}

# The state of a compiled function, or NULL for any other.
state_of <- function(fun) {
  code <- body(fun)
  state <- if (is.call(code) && length(code) %in% 3:4) Find(is.environment, as.list(code))
  if (!is.function(state$fun)) {
    return(NULL)
  }
  is_entry <- (calls(code, ".External2") || identical(code[[1]], .External2)) &&
    identical(as.list(code)[2:3], as.list(entering_body(state))[2:3])
  other_body <- if (identical(state$format, generic_format)) generic_body else plain_body
  if (is_entry || identical(code, other_body(state))) state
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
