# Checks of the arguments of exported functions. `call` is the user's, which the error names.

# `problem` is a template for sprintf(), and `hint` is advice.
bad_argument <- function(call, problem, ..., hint = NULL) {
  abort(c(sprintf(problem, ...), i = hint), "gpucompile_bad_argument", call)
}

show_value <- function(value) {
  if (is.null(value) || (is.atomic(value) && is.vector(value) && length(value) <= 5)) {
    deparse1(value)
  } else if (is.function(value)) {
    "a function"
  } else {
    sprintf("an object of class <%s> and length %.0f", class(value)[1], length(value))
  }
}

# `argument` is the name of one of the caller's, unquoted.
check_given <- function(argument, call, name = deparse(substitute(argument))) {
  if (missing(argument)) bad_argument(call, "`%s` is missing, with no default.", name)
}

check_closure <- function(f, call) {
  check_given(f, call)
  if (!is.function(f)) bad_argument(call, "`f` must be a function, not %s.", show_value(f))
  if (is.primitive(f)) {
    hint <- "Wrap it in one, as in `function(x) sum(x)`."
    bad_argument(call, "`f` must be a function written in R, not a primitive.", hint = hint)
  }
}

check_compiled <- function(g, call) {
  check_given(g, call)
  if (!is.function(g) || is.null(state_of(g))) {
    bad_argument(
      call, "`g` must be a function made by `gpuCompile()`, not %s.",
      if (is.function(g)) "an ordinary one" else show_value(g),
      hint = "Give the compiled function itself, as made by `g <- gpuCompile(f)`."
    )
  }
}

# As with match.arg(), all the choices stand for the first, and one may be abbreviated.
check_choice <- function(value, name, choices, call) {
  if (identical(value, choices)) {
    return(choices[1])
  }
  chosen <- if (is.character(value) && length(value) == 1) pmatch(value, choices) else NA
  if (is.na(chosen)) {
    valid <- sub(", ([^,]*)$", " or \\1", toString(dQuote(choices, FALSE)))
    bad_argument(call, "%s must be %s, not %s.", name, valid, show_value(value))
  }
  choices[chosen]
}

check_flag <- function(value, name, call) {
  if (!isTRUE(value) && !isFALSE(value)) {
    bad_argument(call, "%s must be TRUE or FALSE, not %s.", name, show_value(value))
  }
  isTRUE(value)
}

check_cluster <- function(cl, call) {
  if (!is.null(cl) && (!inherits(cl, "cluster") || length(cl) == 0)) {
    bad_argument(
      call, "`cl` must be NULL or a cluster with workers, not %s.", show_value(cl),
      hint = "Make one with `parallel::makeCluster()` or `mirai::make_cluster()`."
    )
  }
}
