Knots <- Either(Given(cumsum(Positives) - 4), Given(cumsum(Positives) - 4), Numbers)
Method <- Either("linear", "constant")
Rule <- Either(Count(1, 2), Counts(2, 1, 2))

entry(
  "approx",
  f(
    x = Knots, y = Numbers, xout = Numbers(m), method = ?Method, yleft = ?Number, yright = ?Number,
    rule = ?Rule, f = ?Count(0, 1), ties = ?Either(mean, "ordered")
  ),
  f(x = Knots, y = Numbers, n = ?Count(3, 9))
)
entry("approxfun", f(
  x = Knots, y = Numbers, method = ?Method, yleft = ?Number, yright = ?Number, rule = ?Rule,
  f = ?Count(0, 1)
)(Either(Numbers(m), Number, Matrix)))
