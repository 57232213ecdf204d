# mean() and its like dispatch even on plain numbers, so a user's S3 method can be in the way of the
# vocabulary. One that is defined after a region was compiled is found by src/bytecode/dispatch.c.

plain_classes <- c(
  "logical", "integer", "double", "numeric", "complex", "character", "factor", "ordered", "list",
  "data.frame", "matrix", "array", "default"
)

# The names of the methods that R may call for values that compiled code holds. `name` is a string
# or a symbol for one of R's own functions.
plain_methods <- function(name) {
  fun <- base_function(as.character(name))
  if (is.function(fun) && "UseMethod" %in% all.names(body(fun))) {
    paste(as.character(name), plain_classes, sep = ".")
  }
}

# The name of one that is not R's own, or NULL. `generic` is the function with that `name`.
method_in_the_way <- function(generic, name, frame) {
  registry <- environment(generic)$.__S3MethodsTable__.
  Find(function(method) {
    found <- c(peek_function(method, frame), peek_function(method, registry))
    !all(vapply(found, is_base_function, NA))
  }, plain_methods(name))
}
