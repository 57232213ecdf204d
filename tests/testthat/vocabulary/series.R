Series <- Either(Doubles(n + 3), Numbers(n * 5), Given(ts(Doubles(n + 3), frequency = 4)), Matrix)
Weights <- Either(Double(-0.9, 0.9), Doubles(k, -0.4, 0.4))

entry(
  "acf",
  f(x = Series, lag.max = ?Count, type = ?Either("covariance", "partial"), plot = FALSE)$acf,
  tolerance = 1e-12, scale = unit_scale, signed_zero = FALSE
)
entry(
  "arima.sim",
  f(model = list(ar = Weights, ma = ?Weights), n = Count(1, 20), sd = ?Positive),
  f(model = list(ma = Weights), n = Count(1, 20)),
  tolerance = 1e-12, scale = unit_scale
)
