# The calls that code makes, itself or through the user's helpers, of functions that are neither the
# user's nor in the vocabulary. The compiler stops at the first, so the rest are found by syntax.
#
# A `scope` is a list that says where code stands: the `report`, the `environment`, the `helper` and
# the `statement`; the function's `variables`, its marked `literals` by name, and the names that are
# `varying` in the loop; and whether the code `is_certain` to run. The environment `seen` gathers
# the `bodies` and `statements` that have been gone through.

# The reader evaluates no argument of these.
unread_words <- c(syntax_holders, "stop", "warning", "missing", "*default*", "::", ":::")

# These are judged by the compiler alone, which knows the classes.
method_callers <- c("UseMethod", "NextMethod", "standardGeneric")

# `marked` is the body of a function with these `formals`.
function_scope <- function(formals, marked, environment, report, seen) {
  defining <- Filter(function(marker) defines_function(marker$code), markers_within(marked))
  literals <- lapply(defining, function(marker) marker$marked[[3]])
  names(literals) <- vapply(defining, function(marker) as.character(marker$code[[2]]), "")
  variables <- c(names(formals), assigned_names(marked))
  list(
    report = report, environment = environment, seen = seen, is_certain = TRUE,
    variables = variables, literals = literals, varying = variables
  )
}

# Gives a list for each call: its `code`, the function `fun`, the `name` that it is written as, and
# its `scope`.
outside_calls <- function(code, scope) {
  if (!is.call(code) || calls(code, unread_words)) {
    return(NULL)
  }
  if (calls(code, "{")) {
    return(calls_in_block(code, scope))
  }
  if (calls(code, "function")) {
    scope$variables <- c(scope$variables, names(code[[2]]))
    scope$varying <- c(scope$varying, names(code[[2]]))
  }
  inner <- lapply(read_positions(code), function(i) {
    scope$is_certain <- scope$is_certain && !is_optional(code, i)
    outside_calls(code[[i]], scope)
  })
  do.call(c, c(inner, lapply(callees_in(code), calls_through, code, scope)))
}

calls_in_block <- function(block, scope) {
  found <- list()
  for (code in as.list(block)[-1]) {
    if (is_marker(code)) {
      scope$statement <- code
      scope$seen$statements <- c(scope$seen$statements, code)
    }
    found <- c(found, outside_calls(code, scope))
    scope$is_certain <- scope$is_certain && !contains_call(code, c(loop_jumps, "return"))
  }
  found
}

# What is printed goes with the printing, and a handler is R's to run.
read_positions <- function(code) {
  skipped <- if (is_respelled(code)) {
    c(2, 4)
  } else if (calls(code, output_words)) {
    seq_along(code)
  } else if (calls(code, "tryCatch")) {
    which(names(code) %in% c("error", "warning"))
  } else if (calls(code, assignment_words)) {
    2
  }
  setdiff(nested_calls(code), skipped)
}

# By with_idioms().
is_respelled <- function(code) calls(code, "if") && "*.is_builtin" %in% all.names(code[[2]])

is_optional <- function(code, position) {
  position > 2 && calls(code, c("if", "switch", "&&", "||")) && !is_respelled(code)
}

# The code that names the function of a call, and those that the call applies.
callees_in <- function(code) {
  name <- callee_name(code)
  applied <- if (name %in% names(functionals)) argument_positions(code, name, functionals[[name]])
  is_name <- function(head) is.name(head) || calls(head, "::")
  Filter(is_name, as.list(code)[c(1, applied)])
}

calls_through <- function(head, code, scope) {
  name <- deparse(head, backtick = FALSE)
  if (name %in% names(scope$literals)) {
    literal <- scope$literals[[name]]
    return(if (is_first_visit(literal, scope$seen)) outside_calls(literal, in_helper(scope, name)))
  }
  is_ignored <- name %in% c("", scope$variables, syntax_names, method_callers)
  fun <- if (!is_ignored) named_function(head, scope$environment)
  if (is.null(fun) || is_in_vocabulary(fun, callee_name(as.call(list(head))))) {
    NULL
  } else if (isS4(fun) || is_foreign(fun, scope$report)) {
    list(list(code = code, fun = fun, name = name, scope = scope))
  } else {
    calls_in_helper(original_function(fun), name, scope)
  }
}

named_function <- function(head, environment) {
  if (is.name(head)) peek_function(head, environment) else find_export(head[[2]], head[[3]], FALSE)
}

is_in_vocabulary <- function(fun, name) {
  identity <- identify_builtin(fun, as.name(name))
  is.name(identity) && .Call(C_is_compiled_name, identity)
}

is_first_visit <- function(body, seen) {
  is_first <- !is_among(body, seen$bodies)
  if (is_first) seen$bodies <- c(seen$bodies, list(body))
  is_first
}

in_helper <- function(scope, name) {
  replace(scope, c("helper", "varying"), list(name, scope$variables))
}

# A helper that the compiler has not met is marked apart from the report, which gains no rows.
calls_in_helper <- function(fun, name, caller) {
  if (!is_first_visit(body(fun), caller$seen)) {
    return(NULL)
  }
  marked <- mark_function(fun, list2env(list(functions = caller$report$functions)))
  scope <- function_scope(formals(fun), marked, environment(fun), caller$report, caller$seen)
  scope$is_certain <- caller$is_certain
  outside_calls(with_idioms(marked), in_helper(scope, name))
}

# Whether a function that is not the user's is sure to be refused. Another package's is inlined, so
# its code decides, or if it is a generic that of the methods beside it.
needs_r <- function(fun, name, report, seen = new.env()) {
  if (is_base_function(fun)) {
    return(TRUE)
  }
  if (isS4(fun) || !is_first_visit(body(fun), seen)) {
    return(FALSE)
  }
  if (contains_call(body(fun), "UseMethod")) {
    home <- topenv(environment(fun))
    methods <- mget(names(home)[startsWith(names(home), sub("(.*::)?(.*)", "\\2.", name))], home)
    verdicts <- vapply(Filter(is.function, methods), needs_r, NA, "", report)
    return(length(verdicts) > 0 && all(verdicts))
  }
  scope <- function_scope(formals(fun), body(fun), environment(fun), report, seen)
  is_refused <- function(call) call$scope$is_certain && needs_r(call$fun, call$name, report, seen)
  !is.null(Find(is_refused, outside_calls(with_idioms(body(fun)), scope)))
}
