Items <- Either(
  Numbers, Numbers, Vector, Matrix, Factor, ListOf(Numbers(m)), Frame(Numbers, Numbers)
)
Fun <- Either(
  function(v) v[[1]] * 2, function(v) v, length, "max", function(v) v[1] > 0,
  function(v) c(v[[1]], 1), function(v) c(low = v[[1]], high = 2), function(v) c(one = v[[1]]),
  function(v) matrix(v[[1]], 2, 3), function(v) if (v[[1]] > 0) 1L else 2.5,
  function(v) v[v > 0], function(v) NULL, function(v) list(v, 1), function(v) runif(1)
)
Pairwise <- Either(
  function(a, b) a * b, `-`, "max", function(a, b) c(a, b), function(a, b) c(p = a, q = b),
  function(a, b) a + runif(1), function(a, b) if (a > b) a
)
Simplify <- Either(TRUE, FALSE, "array", Flag)

entry("lapply", f(X = Items, FUN = Fun), f(X = Items, FUN = Pairwise, Number), mixes_nan = TRUE)
entry(
  "sapply",
  f(X = Items, FUN = Fun, simplify = ?Simplify, USE.NAMES = ?Flag),
  f(X = Numbers, FUN = Pairwise, Number),
  mixes_nan = TRUE, signed_zero = FALSE
)
entry(
  "vapply",
  f(X = Items, FUN = function(v) v[[1]], FUN.VALUE = Either(Double, Vector(1)), USE.NAMES = ?Flag),
  f(X = Items, FUN = Fun, FUN.VALUE = Either(Number, Numbers(2), Matrix(2, 3)), USE.NAMES = ?Flag),
  f(X = Numbers, FUN = Either(range, function(v) c(a = v, b = 1)), FUN.VALUE = Numbers(2)),
  f(X = Numbers, FUN = Pairwise, FUN.VALUE = Either(Double, list(0), rnorm(1)), Number),
  mixes_nan = TRUE, signed_zero = FALSE
)
entry(
  "mapply",
  f(FUN = Pairwise, Numbers, Either(Numbers, Numbers(m)), SIMPLIFY = ?Simplify, USE.NAMES = ?Flag),
  f(FUN = Pairwise, Numbers, MoreArgs = list(Number)),
  f(FUN = function(a, b) b, b = Items, a = Items),
  mixes_nan = TRUE, signed_zero = FALSE
)
entry(
  "Map", f(f = Pairwise, Numbers, Either(Numbers, Number)),
  mixes_nan = TRUE, signed_zero = FALSE
)
entry("replicate", f(
  n = Count(1, 4), expr = Either(runif(1) + Number, rnorm(2), Vector, Matrix), simplify = ?Simplify
))
