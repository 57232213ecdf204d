Fun <- Either(
  function(v) v[[1]], function(v) v, length, "rev", function(v) v[1], function(v) v > 0, which.max,
  function(v) c(first = v[[1]], one = 1), function(v) v[v > 0], function(v) runif(1), dim
)
Rows <- Either(Matrix, Matrix(of = Vector), Frame(Numbers, Numbers))
Operator <- Either("/", `*`, pmin)

entry(
  "apply",
  f(X = Rows, MARGIN = Count(1, 2), FUN = Fun),
  f(X = Either(Array, Matrix), MARGIN = Either(Count(1, 3), Given(sample(3, 2)), 1:2), FUN = Fun),
  f(X = Matrix, MARGIN = Count(1, 2), FUN = function(v, limit) v > limit, Number, simplify = ?Flag)
)
entry(
  "sweep",
  f(x = Matrix, MARGIN = 2, STATS = Numbers(m), FUN = ?Operator, check.margin = ?Flag),
  f(x = Either(Matrix(k, k), Array), MARGIN = Count(1, 2), STATS = Either(Numbers(k), Number)),
  mixes_nan = TRUE, signed_zero = FALSE
)
