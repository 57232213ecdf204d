Integrand <- Either(function(t, a) t * t + a, function(t, a) sqrt(abs(t - a)), function(t, a) a)
Bell <- Either(function(t, a) 1 / (1 + (t - a)^2), function(t, a) exp(-abs(t - a)))

entry(
  "integrate",
  f(
    f = Integrand, lower = Number, upper = Number, a = Number, subdivisions = ?Count(1, 30),
    rel.tol = ?OneOf(1e-3, 1e-9, 0), abs.tol = ?OneOf(1e-3, 1e-9, 0), stop.on.error = ?Flag
  )$value,
  f(f = Bell, lower = Either(-Inf, Number), upper = Either(Inf, Number), a = Number)$value,
  f(f = Integrand, lower = Number, upper = Number, a = Number)$subdivisions,
  tolerance = 1e-12, scale = unit_scale
)
