Items <- Either(Numbers, Numbers, Vector, Matrix, Factor, ListOf(Number), ListOf(Numbers(m)))
Test <- Either(function(v) v[[1]] > 0, is.na, function(v) v, "isTRUE", function(v) runif(1) < 0.5)
Step <- Either(`-`, "max", function(a, b) b, c, cbind, function(a, b) a * runif(1) + b)

entry(
  "Reduce", f(f = Step, x = Items, init = ?Either(Number, NULL), right = ?Flag, accumulate = ?Flag),
  tolerance = 1e-14, scale = largest_argument, signed_zero = FALSE
)
entry("Filter", f(f = Test, x = Items))
entry(c("Position", "Find"), f(f = Test, x = Items, right = ?Flag, nomatch = ?Number))
entry("Negate", f(f = Test)(Items))
entry("match.fun", f(FUN = Test, descend = ?Flag)(Items))
entry("Vectorize", f(
  FUN = function(a, b) Either(a > b, c(a, b)), vectorize.args = ?Either("a", c("a", "b")),
  SIMPLIFY = ?Flag, USE.NAMES = ?Flag
)(Numbers, Either(Numbers, Number)))
