# Bytecode that does one thing and shows another.
#
# Bytecode keeps the calls that it was compiled from, and they are all that sys.call(), body(),
# substitute() and error messages ever see. So each call that is rewritten remembers the user's, and
# is turned back into it, in place, once it has been compiled. Code that quotes an argument gets the
# original, and code that forces it runs the guards.

disguised <- function(code, original) {
  if (is.call(original) && !identical(code, original)) attr(code, "gpucompile_shown") <- original
  code
}

# When R is debugged with this variable, it aborts if bytecode's constants change.
can_disguise <- function() !isTRUE(strtoi(Sys.getenv("R_CHECK_CONSTANTS")) > 0)

# The bytecode of a function's body. No part of `code` can be compiled again afterwards.
compile_disguised <- function(formals, code, environment) {
  compiled <- compile_closure(as.function(c(formals, list(code)), environment))
  .Call(C_undisguise, code)
  .Call(C_body_of, compiled)
}

# A call of one of our C routines. It goes through the namespace, so that it works after being saved
# as part of a closure or a promise.
routine_call <- function(interface, routine, ...) {
  own_call(interface, call("$", topenv(), as.name(routine)), ...)
}
