Data <- Frame(Tame(Counts(n + 40, 1, 5)), Tame(Doubles(n + 40)), Logicals(n + 40))

entry(
  "glm",
  f(formula = Either(a ~ b, a ~ b + c), family = ?Either(poisson, "poisson"), data = Data)$aic,
  tolerance = 1e-9, scale = unit_scale
)
