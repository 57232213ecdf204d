# Checks of the arguments of exported functions.

check_closure <- function(f, call) {
  if (!is.function(f)) {
    problem <- sprintf("`f` must be a function, not %s.", show_value(f))
    abort(problem, "gpucompile_bad_argument", call)
  }
  if (is.primitive(f)) {
    problem <- c(
      "`f` must be a function written in R, not a primitive.",
      i = "Wrap it in one, as in `function(x) sum(x)`."
    )
    abort(problem, "gpucompile_bad_argument", call)
  }
}

check_compiled <- function(g, call) {
  if (!is.function(g) || is.null(state_of(g))) {
    problem <- sprintf("`g` must be a function made by `gpuCompile()`, not %s.", show_value(g))
    abort(problem, "gpucompile_bad_argument", call)
  }
}

# As with match.arg(), all the choices stand for the first, and one may be abbreviated.
check_choice <- function(value, name, choices, call) {
  if (identical(value, choices)) {
    return(choices[1])
  }
  chosen <- if (is.character(value) && length(value) == 1) pmatch(value, choices) else NA
  if (is.na(chosen)) {
    valid <- paste(dQuote(choices, FALSE), collapse = " or ")
    problem <- sprintf("%s must be %s, not %s.", name, valid, show_value(value))
    abort(problem, "gpucompile_bad_argument", call)
  }
  choices[chosen]
}

check_flag <- function(value, name, call) {
  if (!isTRUE(value) && !isFALSE(value)) {
    problem <- sprintf("%s must be TRUE or FALSE, not %s.", name, show_value(value))
    abort(problem, "gpucompile_bad_argument", call)
  }
  isTRUE(value)
}
