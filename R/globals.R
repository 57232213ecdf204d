# The global variables that code needs in another process. A closure is sent with its enclosing
# frames, but R leaves out the global environment and the packages that are attached to it.

# A named list of those that the functions in `x` name, and that their helpers name in turn.
globals_of <- function(x) {
  found <- list2env(list(globals = list(), closures = list()), parent = emptyenv())
  visit_value(x, found)
  found$globals
}

visit_value <- function(value, found) {
  if (is.list(value)) {
    for (element in Filter(is.recursive, unclass(value))) visit_value(element, found)
  } else if (typeof(value) == "closure" && !is_among(value, found$closures)) {
    found$closures <- c(found$closures, value)
    fun <- original_function(value)
    for (name in free_names(call("function", formals(fun), body(fun)))) {
      visit_variable(name, environment(fun), found)
    }
  }
}

visit_variable <- function(name, environment, found) {
  home <- sent_home(name, environment)
  if (is.null(home)) {
    return()
  }
  value <- tryCatch(forced_value(name, home), error = pass_on_time_limit)
  visit_value(value, found)
  if (is_on_search_path(home)) {
    found$globals[name] <- list(value)
  } else if (!is.function(value) && !is.null(peek_function(name, parent.env(home)))) {
    visit_variable(name, parent.env(home), found) # a call passes over a variable of data
  }
}

# Where a name is bound, or NULL if nowhere or where every process has it.
sent_home <- function(name, environment) {
  while (!isNamespace(environment) && !identical(environment, emptyenv())) {
    if (exists(name, environment, inherits = FALSE)) {
      return(if (!identical(environment, baseenv())) environment)
    }
    environment <- parent.env(environment)
  }
  NULL
}

is_on_search_path <- function(environment) is_among(environment, lapply(search(), as.environment))

# A promise that was sent unforced would look for its variables in the other process.
forced_value <- function(name, home) {
  if (name == "...") eval(as.call(list(list, quote(...))), home) else get(name, home)
}

# Errs on the side of too many: a local variable may be read before it is assigned, and a string
# may name a function.
free_names <- function(code) {
  if (is.call(code)) {
    return(free_names_of_call(code))
  }
  name <- if (is.name(code) || is.character(code)) as.character(code)
  if (length(name) == 1 && !is.na(name) && nchar(name, "bytes") %in% 1:256) name
}

free_names_of_call <- function(code) {
  in_all <- function(parts) unique(unlist(lapply(as.list(parts), free_names)))
  if (calls(code, c("::", ":::"))) {
    NULL
  } else if (calls(code, "function")) {
    setdiff(in_all(c(code[[2]], list(code[[3]]))), names(code[[2]]))
  } else if (calls(code, c("$", "@"))) {
    free_names(code[[2]])
  } else if (calls(code, assignment_words) && is.call(code[[2]])) {
    c(paste0(called_names(code[[2]]), "<-"), in_all(code))
  } else {
    in_all(code)
  }
}

# Evaluates `code` with these global variables, and then puts back what was there.
with_globals <- function(globals, code) {
  names <- as.character(names(globals))
  hidden <- mget(intersect(names, names(globalenv())), globalenv())
  on.exit({
    rm(list = intersect(names, names(globalenv())), envir = globalenv())
    list2env(hidden, globalenv())
  })
  list2env(globals, globalenv())
  code
}

# R makes its seed at the first draw.
random_state <- function() {
  if (is.null(globalenv()$.Random.seed)) stats::runif(1)
  globalenv()$.Random.seed
}

set_random_state <- function(seed) list2env(list(.Random.seed = seed), globalenv())
