Values <- Tame(Doubles(n + 12))
Response <- Either(Values, Numbers(n + 12))
Term <- Either(Values, Logicals(n + 12), Factor(n + 12), Strings(n + 12))
Data <- Frame(Response, Values, Term)
Formula <- Either(a ~ b, a ~ ., a ~ 0 + c + b, a ~ b * c, a ~ c + offset(b), a ~ I(b^2), a ~ 1)
Fit <- lm(Formula, Data)

entry(
  "lm", f(formula = Formula, data = Data, weights = ?exp(b))$coefficients,
  tolerance = 1e-9, scale = largest_result, signed_zero = FALSE
)
entry(
  c(
    "coef", "coefficients", "fitted", "fitted.values", "residuals", "resid", "predict", "vcov",
    "deviance", "df.residual", "nobs", "sigma", "AIC", "BIC", "confint", "confint.default",
    "hatvalues", "rstandard", "rstudent", "cooks.distance"
  ),
  f(Fit),
  tolerance = 1e-9, scale = largest_result, signed_zero = FALSE
)
entry("logLik", as.numeric(f(Fit)), tolerance = 1e-9, scale = unit_scale)
entry(
  "summary", f(Fit)$coefficients, f(Fit)$r.squared, f(Fit)$adj.r.squared, f(Fit)$sigma,
  tolerance = 1e-9, scale = largest_result, signed_zero = FALSE
)
entry("offset", f(Vector))
entry("model.matrix", f(Fit)[1:3, 1])
entry(
  "aov", coef(f(formula = Formula, data = Data)), summary(f(Formula, Data))[[1]][["F value"]],
  summary(f(Formula, Data))[[1]]$Df,
  tolerance = 1e-9, scale = largest_result, signed_zero = FALSE
)
