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
  code <- body(method)
  if (!is.call(code) || !calls(code[[1]], "::") || !format(code[[1]][[2]]) %in% own_packages) {
    return(FALSE)
  }
  named <- function(x) as.list(x)[names(x) != "..."]
  formals <- named(formals(fun))
  given <- as.list(code)[-1]
  tags <- tags_of(code)
  is_dots <- vapply(given, identical, NA, quote(...))
  has_same_defaults <- isTRUE(all.equal(named(formals(method)), formals, tolerance = 0))
  identical(eval(code[[1]], baseenv()), fun) && has_same_defaults &&
    identical(unname(given[!is_dots]), lapply(names(formals), as.name)) &&
    all(tags[!is_dots] == "" | tags[!is_dots] == names(formals)) && !is.unsorted(is_dots)
}
