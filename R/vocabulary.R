# The functions of base R that compiled code can call. Each is a short R definition in
# inst/vocabulary, over primitives whose names start with a dot, and is read like the user's code.

the <- new.env(parent = emptyenv())

base_packages <- c(
  "base", "stats", "utils", "methods", "graphics", "grDevices", "tools", "parallel", "compiler",
  "splines", "grid", "stats4"
)

# `name` is a symbol, and `uses_stream` a flag for `rng = "R"`. NULL if the vocabulary lacks it.
define_vocabulary <- function(name, uses_stream) {
  name <- as.character(name)
  if (uses_stream && !is.null(vocabulary[[paste0(".stream_", name)]])) {
    name <- paste0(".stream_", name)
  }
  family <- vocabulary[[name]]
  if (!is.null(family)) unserialize(memDecompress(topenv()[[family]][[name]], "gzip"))
}

base_function <- function(name) {
  for (package in c("base", "stats", "utils")) {
    fun <- get0(name, asNamespace(package), inherits = FALSE)
    if (!is.null(fun)) break
  }
  fun
}

opening_of <- function(fun) if (calls(body(fun), "{")) body(fun)[[2]]

signature_of <- function(fun) if (typeof(fun) == "closure") toString(names(formals(fun))) else ""

# The formals that a definition evaluates on entry, as a list of symbols (inst/vocabulary/basics.R).
evaluation_order <- function(fun) {
  opening <- opening_of(fun)
  if (calls(opening, ".evaluates")) {
    return(as.list(opening)[-1])
  }
  formals <- names(formals(fun))
  lapply(formals[cumsum(formals == "...") == 0], as.name)
}

# Specials that evaluate all their arguments first and as they are written, as builtins do.
eager_specials <- c("log", "rep", "round", "signif")

pack_definition <- function(fun, name) {
  definition <- define(formals(fun), mark_function(fun, NULL))
  definition$builtin <- typeof(base_function(name)) == "builtin"
  definition$eager <- definition$builtin || name %in% eager_specials
  definition$shared <- calls(opening_of(fun), ".shared")
  definition$order <- evaluation_order(fun)
  memCompress(serialize(definition, NULL), "gzip")
}

# A session needs few definitions. So each file's are a variable of the package, which R loads on
# demand. Gives an environment that has the name of that variable for each definition.
compile_vocabulary <- function(folder) {
  families <- new.env(parent = emptyenv())
  for (file in list.files(folder)) {
    functions <- new.env(parent = baseenv())
    eval(parse(file.path(folder, file), keep.source = FALSE), functions)
    functions <- as.list(functions, all.names = TRUE, sorted = TRUE)
    family <- paste("vocabulary", file)
    assign(family, Map(pack_definition, functions, names(functions)), envir = topenv())
    for (name in names(functions)) families[[name]] <- family
  }
  families
}

# This runs when the package is installed, after the files that come earlier in the alphabet. R's
# compiler would otherwise take most of the time of a first call.
vocabulary <- compile_vocabulary("inst/vocabulary")
# Other packages' functions are defined as `package::name`.
foreign_names <- grep("::", names(vocabulary), value = TRUE, fixed = TRUE)
# For each function of R's that it defines. They rule out most without loading them.
signatures <- list2env(parent = emptyenv(), sapply(
  unique(sub("^[.]stream_", "", grep("^([^.]|[.]stream_)", names(vocabulary), value = TRUE))),
  simplify = FALSE, function(name) signature_of(base_function(name))
))
call_graph <- new_call_graph(c(
  grep("^[^.]", names(vocabulary), value = TRUE), names(discreet_functions), syntax_names,
  sort(names(pure_functions))
))

# What a function is to the reader: NULL for the user's own, which it inlines; the symbol of one of
# R's; or a string that says why it cannot be used. `symbol` is the name that it was found under.
identify_builtin <- function(fun, symbol) {
  name <- as.character(symbol)
  if (isS4(fun) && !inherits(fun, "MethodDefinition")) {
    masked <- if (is_plain_kronecker(fun)) quote(kronecker) else masked_function(fun)
    return(if (is.null(masked)) sprintf("`%s()` is an S4 generic", name) else masked)
  }
  if (!is_base_function(fun)) {
    return(identify_foreign(fun))
  }
  if (!identical(base_function(name), fun)) {
    alike <- names(which(unlist(as.list(signatures, sorted = TRUE)) == signature_of(fun)))
    name <- Find(function(x) identical(base_function(x), fun), alike)
  }
  internal <- paste0(environmentName(environment(fun)), ":::", name)
  if (isTRUE(internal %in% foreign_names)) name <- internal
  if (is.null(name)) sprintf("`%s()` cannot be compiled", as.character(symbol)) else as.name(name)
}

# The definitions follow the behaviour that each package has had since this version.
oldest_versions <- c(dplyr = "1.0.0", foreach = "1.5.0", magrittr = "2.0.0", purrr = "1.0.0")

# The symbol `package::name` if the vocabulary defines this very function, or NULL.
identify_foreign <- function(fun) {
  home <- environment(fun)
  package <- if (isNamespace(home)) getNamespaceName(home) else ""
  if (!package %in% names(oldest_versions) ||
        package_version(getNamespaceVersion(home)) < oldest_versions[[package]]) {
    return(NULL)
  }
  is_it <- function(name) identical(home[[sub(".*::", "", name)]], fun)
  name <- Find(is_it, foreign_names[startsWith(foreign_names, paste0(package, "::"))])
  if (!is.null(name)) as.name(name)
}

# The methods package masks kronecker() with a generic, whose default is base R's.
is_plain_kronecker <- function(fun) {
  identical(fun, asNamespace("methods")$kronecker) && length(environment(fun)$.MTable) == 1
}

is_base_function <- function(fun) {
  home <- environment(fun)
  is.null(home) || (isNamespace(home) && getNamespaceName(home) %in% base_packages)
}

# As identify_builtin(), for two symbols. NULL unless the package is one of R's own.
identify_export <- function(package, name) {
  if (!as.character(package) %in% base_packages) {
    return(NULL)
  }
  is_loaded <- isNamespaceLoaded(as.character(package))
  fun <- if (is_loaded) get0(as.character(name), asNamespace(package), mode = "function")
  identity <- if (!is.null(fun)) identify_builtin(fun, name)
  refusal <- sprintf("`%s::%s` cannot be compiled", format(package), format(name))
  if (is.null(identity)) refusal else identity
}

# The function `package::name`, for two symbols, or NULL. `may_load` is a flag.
find_export <- function(package, name, may_load) {
  home <- .getNamespace(package)
  is_exported <- !is.null(home) && !is.null(home$.__NAMESPACE__.$exports[[as.character(name)]])
  fun <- if (is_exported || (is.null(home) && may_load)) eval(call("::", package, name), baseenv())
  if (is.function(fun)) fun
}

peek_function <- function(name, environment) .Call(C_peek, as.name(name), environment, TRUE)

# For the runtime, which passes a data frame.
given_row_names <- function(table) if (.row_names_info(table) > 0) row.names(table)

# Whether data.frame() would leave these names, a list of symbols, as they are.
are_column_names <- function(titles) {
  names <- as.character(titles)
  identical(make.names(names, unique = TRUE), names)
}
