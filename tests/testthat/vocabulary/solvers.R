Curve <- Either(function(v, a) v * v * v - a, function(v, a) v - a, function(v, a) abs(v - a) - 5)
Bowl <- Either(function(v, a) (v - a) * (v - a), function(v, a) abs(v - a), function(v, a) v * a)
Tolerance <- OneOf(1e-3, 1e-9, 1)

entry(
  "uniroot",
  f(f = Curve, interval = c(Number(-9, -5), Number(5, 9)), a = Number, tol = ?Tolerance),
  f(Curve, lower = Number(-9, -5), upper = Number(5, 9), a = Number, maxiter = ?Count(5, 50)),
  f(Curve, interval = Numbers(2), a = Number, extendInt = ?"yes", check.conv = ?Flag)
)
entry(
  c("optimize", "optimise"),
  f(f = Bowl, interval = Counts(2, -9, 9), a = Number, maximum = ?Flag, tol = ?Tolerance),
  f(Bowl, lower = Tame(Number(-9, 0)), upper = Tame(Number(1, 9)), a = Number)
)
