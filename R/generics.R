# Generics. R dispatches as it always does, from the generic's own body, but is first led to the
# twin of the method that it is about to find (src/runtime/generics.c).

dispatch_words <- c("UseMethod", "standardGeneric")

statements_of <- function(code) if (calls(code, "{")) as.list(code)[-1] else list(code)

# NULL unless `fun` ends by dispatching on its arguments as they were given. Otherwise the symbols
# of the `generic`, and for S3 of the formal that is its `object`.
dispatch_of <- function(fun) {
  if (!any(dispatch_words %in% all.names(body(fun)))) {
    return(NULL)
  }
  statements <- statements_of(body(fun))
  last <- statements[[length(statements)]]
  earlier <- all.names(as.expression(statements[-length(statements)]))
  if (!is_plain_dispatch(last, environment(fun)) ||
        any(c(unguardable_names, assignment_words, "for", "assign", "rm", "eval") %in% earlier)) {
    return(NULL)
  }
  generic <- list(generic = as.name(last[[2]]))
  if (calls(last, "standardGeneric")) {
    return(if (length(last) == 2 && isS4(fun)) generic)
  }
  object <- dispatched_formal(last, names(formals(fun)))
  if (!is.null(object)) c(generic, object = as.name(object))
}

is_plain_dispatch <- function(code, environment) {
  calls(code, dispatch_words) && (is_untagged(code, 1) || is_untagged(code, 2)) &&
    is.character(code[[2]]) && isTRUE(nzchar(code[[2]], keepNA = TRUE)) &&
    !is_redefined(as.character(code[[1]]), list(environment = environment))
}

# R takes an argument for the first formal if its tag is the start of that one's name.
dispatched_formal <- function(code, formals) {
  if (length(code) == 3) {
    return(Find(function(name) identical(as.name(name), code[[3]]), setdiff(formals, "...")))
  }
  if (length(formals) && formals[[1]] != "..." && sum(startsWith(formals[[1]], formals)) == 1) {
    formals[[1]]
  }
}

# The body of a generic, in which `leading` is code that leads R to a twin. The method's call bears
# the source reference of the statement that dispatches.
with_lead <- function(fun, leading) {
  statements <- statements_of(body(fun))
  last <- statements[[length(statements)]]
  ending <- if (calls(last, "UseMethod")) c(leading, last) else as.call(c(as.list(last), leading))
  code <- as.call(c(quote(`{`), statements[-length(statements)], ending))
  srcrefs <- if (calls(body(fun), "{")) attr(body(fun), "srcref") else list(attr(fun, "srcref"))
  places <- pmin(seq_along(code), length(srcrefs))
  `attr<-`(code, "srcref", if (length(unlist(srcrefs))) srcrefs[places])
}

# `is_entry` is a flag for the compiled function itself. C updates the `tally` in place.
leading_call <- function(fun, report, is_entry) {
  plan <- c(dispatch_of(fun), list(is_entry = is_entry, tally = numeric(2)))
  routine <- if (is.null(plan$object)) "C_generic_with_twin" else "C_offer_method"
  `[[<-`(routine_call(".External2", routine, report$twins, plan), 1, .External2)
}

generic_twin_body <- function(fun, report) {
  guarded <- with_lead(fun, leading_call(fun, report, FALSE))
  compile_disguised(formals(fun), disguised(guarded, body(fun)), environment(fun))
}

# As guard_helper(), but a method may belong to any package. callNextMethod() would put a twin in
# the generic's own table.
guard_method <- function(report, fun) {
  if (is.null(state_of(fun)) && !isdebugged(fun) && !"callNextMethod" %in% all.names(body(fun))) {
    guarded_body(fun, report)
  }
}

# Binds the symbol `name` in the `caller` of an S3 generic for just as long as it takes R to find it
# there. `original` is the value to put back, or NULL.
offer_once <- function(name, twin, caller, original) {
  name <- as.character(name)
  delayedAssign(name, assign.env = caller, {
    if (is.null(original)) rm(list = name, envir = caller) else assign(name, original, caller)
    twin
  })
}

# A copy of an S4 generic, whose table has this one method under the symbol `label`.
with_only_method <- function(generic, label, method) {
  home <- environment(generic)
  table <- `[[<-`(new.env(parent = emptyenv()), as.character(label), method)
  own <- list(.AllMTable = table, .SigArgs = home$.SigArgs, .SigLength = home$.SigLength)
  `environment<-`(generic, list2env(own, parent = home))
}

# The method that R would find and put in the generic's table, or NULL. `classes` is a list, with
# NULL for a missing argument. R has rules of its own for an S3 object with several.
inherited_method <- function(generic, classes) {
  if (any(lengths(classes) > 1)) {
    return(NULL)
  }
  classes[lengths(classes) == 0] <- list(structure("missing", package = "methods"))
  find <- asNamespace("methods")$.findInheritedMethods
  methods <- find(classes, generic, environment(generic)$.AllMTable)
  if (length(methods) == 1) methods[[1]]
}

# Whether an S4 function does nothing but dispatch, and stands for none of R's (src/bytecode/s4.c).
is_users_generic <- function(fun) {
  identical(c(class(fun)), "standardGeneric") && length(statements_of(body(fun))) == 1 &&
    !is.null(dispatch_of(fun)) && !"..." %in% fun@signature &&
    is.character(identify_builtin(fun, ""))
}

# The names under which a generic's table has its method for these `classes`, or NULL if it has not
# just one. In that list NULL is for a missing argument, and NA for either kind of number.
s4_labels <- function(generic, classes) {
  numbers <- list("numeric", "integer")
  choices <- lapply(classes, function(class) if (identical(class, NA)) numbers else list(class))
  if (prod(lengths(choices)) > 16 || any(lengths(classes) > 1)) {
    return(NULL)
  }
  picks <- asplit(expand.grid(lapply(choices, seq_along)), 1)
  signatures <- lapply(picks, function(pick) Map(`[[`, choices, pick))
  label_of <- function(x) paste(replace(x, !lengths(x), "missing"), collapse = "#")
  labels <- vapply(signatures, label_of, "")
  methods <- Map(signatures, labels, f = function(signature, label) {
    known <- environment(generic)$.AllMTable[[label]]
    if (is.null(known)) unambiguous_method(generic, signature, label) else known
  })
  is_same <- function(method) identical(method@.Data, methods[[1]]@.Data)
  is_readable <- all(vapply(methods, inherits, NA, "MethodDefinition")) &&
    all(vapply(methods, is_same, NA)) && !has_hidden_default(methods[[1]], generic)
  if (is_readable) unname(labels)
}

# R tells of a choice among several methods when it first makes it, so that is left to R.
unambiguous_method <- function(generic, signature, label) {
  tryCatch(inherited_method(generic, signature), condition = function(condition) {
    suppressWarnings(rm(list = label, envir = environment(generic)$.AllMTable))
    pass_on_time_limit(condition)
  })
}

# R uses a method's default only where the generic has one too.
has_hidden_default <- function(method, generic) {
  has_default <- function(fun) vapply(formals(fun), function(x) !identical(x, substitute()), NA)
  !identical(has_default(method), has_default(generic))
}

# R's message for an error in an argument that S4 dispatch evaluates. The first two are symbols.
selection_failure <- function(argument, generic, condition) {
  text <- "error in evaluating the argument '%s' in selecting a method for function '%s': %s"
  names <- as.character(c(argument, generic))
  sprintf(gettext(text, domain = "methods"), names[[1]], names[[2]], conditionMessage(condition))
}

# Whether R's own functions might treat an array with these classes as they treat no other.
is_known_to_r <- function(classes) {
  classes <- setdiff(classes, c("matrix", "array"))
  registries <- lapply(own_packages, function(name) asNamespace(name)$.__S3MethodsTable__.)
  has_own_method <- function(home) {
    methods <- unlist(lapply(paste0(".", classes), function(end) {
      names(home)[endsWith(names(home), end)]
    }))
    any(vapply(mget(as.character(methods), home), is_base_function, NA))
  }
  any(vapply(c(Filter(length, registries), baseenv()), has_own_method, NA)) ||
    any(c("try-error", "") %in% classes) || any(vapply(classes, methods::isClass, NA))
}
