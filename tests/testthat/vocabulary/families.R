Data <- Frame(Tame(Counts(n + 40, 1, 5)), Tame(Doubles(n + 40)), Logicals(n + 40))
Table <- function(fit) summary(fit)$coefficients

entry(
  c("binomial", "quasibinomial"),
  (Table)(glm(a > 2 ~ b, f(link = ?Either("probit", "cloglog", "log", "cauchit")), Data)),
  tolerance = 1e-9, scale = unit_scale
)
entry(
  c("poisson", "quasipoisson", "gaussian"),
  (Table)(glm(a ~ b, f(link = ?Either("log", "identity", "sqrt")), Data)),
  tolerance = 1e-9, scale = unit_scale
)
entry(
  "Gamma", (Table)(glm(a ~ b, f(link = ?Either("log", "identity", "inverse")), Data)),
  AIC(glm(a ~ b, f(link = ?"log"), Data, weights = ?exp(b / 4))),
  tolerance = 1e-9, scale = unit_scale
)
