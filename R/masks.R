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
  if (is_default && is_copy_of(methods[[applicable]], base_function(name))) as.name(name)
}

held_s4_classes <- function() {
  classes <- c(
    implicit_classes, held_classes, "NULL", "missing", "function", "environment", "Date", "POSIXct",
    "difftime", "dist", "tbl_df", "data.table"
  )
  c("ANY", classes, unlist(lapply(Filter(methods::isClass, classes), methods::extends)))
}

is_copy_of <- function(method, fun) {
  typeof(fun) == "closure" && identical(formals(method), formals(fun)) &&
    identical(body(method), body(fun)) && identical(environment(method), environment(fun))
}
