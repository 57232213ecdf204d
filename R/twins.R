# Guards in the functions that R calls on a compiled function's behalf.
#
# A helper that cannot be inlined is run by R, as its twin: a new closure with the same formals,
# environment and attributes, whose bytecode has guards but shows the same body (disguise.R). The
# twin is chosen at each call, from the function that is found then, and the original is never
# touched.

# The arguments through which R's own functions are given one to call. Only the first kind pass it
# to match.fun().
matching_functionals <- list(
  lapply = "FUN", sapply = "FUN", vapply = "FUN", apply = "FUN", mapply = "FUN", outer = "FUN",
  sweep = "FUN", Map = "f", Reduce = "f", Filter = "f", Find = "f", Position = "f", integrate = "f",
  tapply = "FUN"
)
functionals <- c(matching_functionals, list(
  by = "FUN", combn = "FUN", Vectorize = "FUN", do.call = "what", nlm = "f",
  optim = c("fn", "gr"), optimHess = c("fn", "gr"), constrOptim = c("f", "grad"), optimize = "f",
  optimise = "f", nlminb = c("objective", "gradient", "hessian"), uniroot = "f"
))

# Called on the first entry to a compiled function. Gives its block, or a list of its plain body.
guard_function <- function(state, frame) {
  fun <- state$fun
  if (identical(state$format, generic_format)) {
    return(assign("guarded", list(leading_call(fun, report_of(state), TRUE)), cache_of(state)))
  }
  place <- if (isTRUE(state$is_block)) {
    block_place(fun, frame, report_of(state))
  } else {
    function_place(fun, parent.env(frame), report_of(state))
  }
  reason <- why_unguardable(body(fun), place)
  if (!is.null(reason)) record_unguarded(place$report, body(fun), reason)
  guarded <- compile_or_leave(body(fun), place, {
    if (can_guard(body(fun), place)) {
      function_block(fun, place)
    } else {
      list(compile_disguised(formals(fun), body(fun), place$environment))
    }
  })
  assign("guarded", if (is.null(guarded)) list(body(fun)) else guarded, cache_of(state))
}

# The body for the twin of `fun`, or NULL if it is to be called as it is.
guard_helper <- function(report, fun) {
  if (identical(state_of(fun), report$state)) fun <- original_function(fun)
  if (!is_left_alone(fun, report)) guarded_body(fun, report)
}

guarded_body <- function(fun, report) {
  if (!is.null(dispatch_of(fun))) {
    return(if (can_disguise()) generic_twin_body(fun, report))
  }
  place <- function_place(fun, environment(fun), report)
  if (can_guard(body(fun), place) && may_gain(body(fun), place)) {
    compile_or_leave(body(fun), place, twin_body(fun, place))
  }
}

is_left_alone <- function(fun, report) {
  is_foreign(fun, report) || !is.null(state_of(fun)) || isdebugged(fun) ||
    (isS4(fun) && is.null(dispatch_of(fun)))
}

twin_body <- function(fun, place) {
  record <- record_of(fun, place$report)
  if (is.null(record$twin)) {
    entry <- entering_block(function_block(fun, place), body(fun), place)
    record$twin <- compile_piece(entry, place)
  }
  record$twin
}

# `masked` has the names that R's compiler must not take for base R's. The function recurses by its
# `own_names`, of which the `compiled_names` lead to a compiled function. If it uses
# Recall(), `recalled` is its code.
function_place <- function(fun, environment, report) {
  code <- body(fun)
  variables <- c(names(formals(fun)), assigned_names(code))
  names <- bound_nearby(all.names(code), environment)
  callees <- sapply(names, peek_function, environment, simplify = FALSE)
  is_itself <- function(callee) {
    typeof(callee) == "closure" && identical(body(original_function(callee)), code)
  }
  own <- Filter(is_itself, callees)
  recalls <- "Recall" %in% all.names(code)
  list(
    report = report, environment = environment, value = "returned", may_repeat = FALSE,
    is_exposed = FALSE,
    variables = variables, masked = union(variables, setdiff(all.vars(code), syntax_names)),
    recalled = if (recalls) `environment<-`(fun, baseenv()),
    own_names = c(names(own), if (recalls) "Recall"),
    compiled_names = names(Filter(length, lapply(own, state_of)))
  )
}

# Those of the names that an environment has, or those around it within its package.
bound_nearby <- function(names, environment) {
  is_top <- identical(environment, topenv(environment)) || identical(environment, emptyenv())
  further <- if (!is_top) bound_nearby(names, parent.env(environment))
  union(intersect(names, names(environment)), further)
}

# Plain code in which a compiled function calls its own twin. Going through its entry would take
# twice as much of the C stack at each level.
with_own_twins <- function(code, place) {
  if (!any(place$compiled_names %in% all.names(code)) || calls(code, quoting_words)) {
    return(code)
  }
  changed <- code
  for (i in setdiff(nested_calls(code), if (calls(code, assignment_words)) 2)) {
    changed[[i]] <- with_own_twins(code[[i]], place)
  }
  if (calls(code, place$compiled_names)) changed[[1]] <- twin_callee(code[[1]], code, place)
  disguised(changed, code)
}

# Those that are assigned whole.
assigned_names <- function(code) {
  names <- all.names(code)
  intersect(names[which(names %in% c(assignment_words, "for")) + 1], all.vars(code))
}

can_guard <- function(code, place) is.call(code) && is.null(why_unguardable(code, place))

# A reason, or NULL if there is none.
why_unguardable <- function(code, place) {
  called <- unguardable_call(code)
  redefined <- Find(function(word) is_redefined(word, place), structural_words)
  if (!is.null(called)) {
    sprintf("it calls `%s()`, which needs the function's body as it is", called)
  } else if (!is.null(redefined)) {
    sprintf("`%s` has been redefined", redefined)
  } else if (!can_disguise()) {
    "the environment variable R_CHECK_CONSTANTS is set"
  }
}

is_redefined <- function(word, place) {
  word %in% place$variables || !identical(peek_function(word, place$environment), baseenv()[[word]])
}

# Whether a function belongs to R or to a package other than the compiled function's.
is_foreign <- function(fun, report) {
  home <- if (is.primitive(fun)) baseenv() else topenv(environment(fun))
  is_own <- identical(home, topenv(environment(report$state$fun))) &&
    !environmentName(home) %in% base_packages
  !is_own && !identical(home, globalenv())
}

names_foreign <- function(name, place) {
  fun <- if (!name %in% place$variables) peek_function(name, place$environment)
  !is.null(fun) && is_foreign(fun, place$report)
}

calls_foreign <- function(code, place) {
  head <- code[[1]]
  if (is.name(head)) names_foreign(as.character(head), place) else calls(head, "::")
}

# Whether code has a loop, or may call something that has.
may_loop <- function(code, place) {
  called <- unique(called_names(code))
  any(called %in% c(loop_words, apply_family, names(functionals))) ||
    !all(vapply(called, names_foreign, NA, place))
}

may_gain <- function(code, place) {
  names <- all.names(code)
  any(names %in% summary_words) || sum(names %in% arithmetic_words) > 1 || may_loop(code, place)
}

# `head` is the first part of `code`, with its own guards.
twin_callee <- function(head, code, place) {
  if (calls(code, syntax_names) || calls_foreign(code, place)) {
    head
  } else if (is.name(head)) {
    # A failed search blames `code`. Bytecode would check a name here against the one that it shows.
    disguised(`[[<-`(callee_call(head, place), 1, .External2), code)
  } else if (is.call(head)) {
    twin_call(head, NULL, place)
  } else {
    head
  }
}

callee_call <- function(name, place) {
  routine_call(".External2", "C_callee", place$report$twins, list(name))
}

twin_call <- function(code, name, place) {
  routine_call(".Call", "C_twin", place$report$twins, code, list(name))
}

function_positions <- function(code, place) {
  name <- callee_name(code)
  if (!name %in% names(functionals) || !calls_foreign(code, place)) {
    return(NULL)
  }
  may_be_helper <- function(x) {
    if (!is.name(x)) {
      return(is.call(x) && !calls(x, c("function", "::")))
    }
    nzchar(x) && !names_foreign(as.character(x), place)
  }
  positions <- argument_positions(code, name, functionals[[name]])
  positions[vapply(as.list(code)[positions], may_be_helper, NA)]
}

# A symbol cannot be disguised, and match.fun() looks at it if its value is not a function.
twin_argument <- function(guarded, code, functional, place) {
  name <- if (is.name(code) && functional %in% names(matching_functionals)) code
  disguised(call("{", twin_call(guarded, name, place)), code)
}
