# S4 generics that mask R's functions, as mean() and t() do once Matrix is attached.

# The symbol of the function that a generic calls for whatever compiled code can hold, or NULL.
# Guards notice if its methods change (src/bytecode/lookup.c).
masked_function <- function(generic) {
  if (!identical(c(class(generic)), "standardGeneric")) {
    return(NULL)
  }
  name <- c(generic@generic)
  methods <- environment(generic)$.MTable
  signatures <- strsplit(names(methods), "#", fixed = TRUE)
  held <- held_s4_classes()
  applicable <- names(methods)[vapply(signatures, function(classes) all(classes %in% held), NA)]
  is_default <- length(applicable) == 1 && grepl("^ANY(#ANY)*$", applicable)
  fun <- base_function(name)
  method <- if (is_default && typeof(fun) == "closure") methods[[applicable]]
  if (!is.null(method) && (is_copy_of(method, fun) || passes_on_to(method, fun))) as.name(name)
}

held_s4_classes <- function() {
  classes <- c(
    implicit_classes, held_classes, "NULL", "missing", "function", "environment", "Date", "POSIXct",
    "difftime", "dist", "tbl_df", "data.table"
  )
  c("ANY", classes, unlist(lapply(Filter(methods::isClass, classes), methods::extends)))
}

is_copy_of <- function(method, fun) {
  identical(formals(method), formals(fun)) && identical(body(method), body(fun)) &&
    identical(environment(method), environment(fun))
}

# As the default of a generic does that has gained `...`: `function(x, y, ...) base::f(x, y)`.
passes_on_to <- function(method, fun) {
  head <- if (is.call(body(method))) body(method)[[1]]
  named <- function(x) as.list(x)[names(x) != "..."]
  formals <- named(formals(fun))
  calls(head, "::") && format(head[[2]]) %in% own_packages &&
    identical(eval(head, baseenv()), fun) && passes_just(body(method), names(formals)) &&
    isTRUE(all.equal(named(formals(method)), formals, tolerance = 0))
}

# Whether a call gives each of the `formals` its namesake, and after those at most `...`.
passes_just <- function(code, formals) {
  given <- unname(as.list(code)[-1])
  wanted <- c(formals, "...")[seq_along(given)]
  length(given) >= length(formals) && !anyNA(wanted) && identical(given, lapply(wanted, as.name)) &&
    all(tags_of(code) == "" | tags_of(code) == wanted)
}
