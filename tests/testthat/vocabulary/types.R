Anything <- Either(
  Numbers, Vector, Vector(1), Matrix, Array, Factor, "a", NULL, ListOf(Number),
  Frame(Numbers, Numbers), Given(table(Counts)), Given(ts(Numbers)), sum
)
Convertible <- Either(Numbers, Number, Anything)
Mode <- Either("any", "numeric", "logical", "integer", "double", "character", "list")

entry(
  c(
    "is.function", "is.null", "is.logical", "is.integer", "is.double", "is.character", "is.list",
    "is.numeric", "is.matrix", "is.array", "is.atomic"
  ),
  f(x = Anything)
)
entry(c("isTRUE", "isFALSE"), f(x = Either(Flag, Logicals, Anything)))
entry(c("is.vector", "as.vector"), f(x = Convertible, mode = ?Mode))
entry("inherits", f(x = Anything, what = Either(
  "numeric", "integer", "matrix", "array", "list", "data.frame", "factor", "character", "function"
)))
entry("identical", f(x = Counts(k, 0, 1), y = Counts(k, 0, 1)), f(x = Anything, y = Anything))
entry(c("as.logical", "as.integer", "as.double", "as.numeric", "as.matrix"), f(x = Convertible))
entry("unclass", f(x = Either(Vector, Matrix)), f(x = Factor)[[1L]], sum(f(x = Factor)))
