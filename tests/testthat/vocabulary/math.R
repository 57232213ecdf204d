Real <- Either(Numbers, Numbers, Number, Matrix)
Any <- Either(Real, Real, Complexes, Complex)
Second <- Either(Number, Numbers, Numbers(m))
Base <- Either(Positive, Positives, Counts(n, 2, 10), Second)
Digits <- Either(Count, Counts(n, -2, 5), Number)

entry(c("floor", "ceiling", "trunc", "sign"), f(x = Real))
entry("round", f(x = Any, digits = ?Digits))
entry("signif", f(x = Real, digits = ?Digits))
entry("abs", f(x = Real), f(x = Any), tolerance = 3e-16)
entry("sqrt", f(x = Either(Positives, Real)), f(x = Any), tolerance = 5e-16)
entry(c("exp", "sin", "cos", "tan", "sinh", "cosh", "tanh"), f(x = Any), tolerance = 1e-15)
entry(c("expm1", "atan", "asinh", "cospi", "sinpi"), f(x = Real), tolerance = 5e-16)
entry(c("asin", "acos", "atanh", "tanpi"), f(x = Either(Probabilities, Real)), tolerance = 5e-16)
entry(
  c("log1p", "log2", "log10", "acosh"), f(x = Either(Positives(n, 1), Positives, Any)),
  tolerance = 5e-16
)
entry(
  c("log", "logb"), f(x = Either(Positives, Any)),
  f(x = Either(Positives, Positive, Any), base = Base),
  tolerance = 1e-15
)
entry("atan2", f(y = Real, x = Either(Second, Matrix)), tolerance = 3e-16)
entry(
  c("is.na", "is.nan", "is.finite", "is.infinite"),
  f(x = Either(Any, Any, Vector, Factor, ListOf(Number), Frame(Numbers, Numbers)))
)
