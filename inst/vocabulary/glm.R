# Generalised linear models. They are fitted by iteratively reweighted least squares (McCullagh and
# Nelder, 1989) from R's starting values and to R's tolerance, since that is not the maximum itself.

glm <- function(formula, family = gaussian, data = NULL, weights, subset, na.action, start,
                etastart, mustart, offset) {
  .evaluates(family)
  .assume(
    missing(subset) && missing(na.action) && missing(start) && missing(etastart) &&
      missing(mustart),
    "`glm()` is given `subset`, `na.action` or starting values"
  )
  .assume(.is_direct(data, weights, offset), "`glm()` is given its arguments through `...`")
  chosen <- if (.has_member(family, ".link")) family else .function(family)()
  .assume(.has_member(chosen, ".link"), "a family is not known beforehand")
  frame <- .model_frame("fit", formula, data, data, weights, offset)
  model <- .model(frame, data, function(new) .model_frame("predict", formula, new, data))
  if (frame$.has_offset) .check_null_model(chosen, model$.offset)
  sample <- chosen$.sample(model$.response, model$.weights)
  solution <- .reweighted(model, sample, chosen, chosen$.link)
  .evaluate_again(data)
  .generalised_fit(model, sample, chosen, solution)
}

# Given an offset, R fits the intercept alone as well, and that must not warn either.
.check_null_model <- function(family, offset) {
  .assume(family$.takes_offset && max(offset) - min(offset) < 12, "a null model may not converge")
}

# Slow convergence means that the estimates are running off, and then rounding decides where to.
.reweighted <- function(model, sample, family, link) {
  y <- sample$y
  eta <- link$.of_mean(sample$start)
  deviance <- Inf
  steps <- 0L
  repeat {
    mu <- link$.mean(eta)
    .assume(all(family$.is_clearly_valid(mu) & link$.is_valid(eta)), "a fitted mean is extreme")
    previous <- deviance
    deviance <- sum(sample$weights * family$.deviances(y, mu))
    change <- if (steps > 0L) abs(deviance - previous) / (abs(deviance) + 0.1) else 1
    .assume(abs(change - 1e-8) > 1e-13 & steps < 15L, "`glm()` converges slowly or narrowly")
    if (change < 1e-8) break
    slope <- link$.slope(eta, mu)
    weights <- sample$weights * slope^2 / family$.variance(mu)
    solution <- .least_squares(model$.x, eta - model$.offset + (y - mu) / slope, weights)
    eta <- .combination(model$.x, solution$coefficients) + model$.offset
    steps <- steps + 1L
  }
  list(last = solution, weights = weights, eta = eta, mu = mu, deviance = deviance, steps = steps)
}

.generalised_fit <- function(model, sample, family, fit, b = fit$last$coefficients,
                             working = (sample$y - fit$mu) / family$.link$.slope(fit$eta, fit$mu),
                             deviance = family$.checked(fit$last, fit$deviance),
                             dispersion = family$.dispersion(fit, working, model$.df),
                             unscaled = .unscaled_covariance(fit$last$upper, model$.names),
                             parameters = model$.p + family$.has_dispersion,
                             likelihood = family$.log_likelihood(model, sample, fit$mu, deviance),
                             aic = 2 * parameters - 2 * likelihood,
                             null_deviance = .null_deviance(model, sample, family),
                             df_null = model$.n - model$.frame$.has_intercept) {
  summary <- function() {
    .object(.model_record(),
      coefficients = family$.table(b, dispersion * unscaled, model$.df), deviance = deviance,
      aic = aic, df.residual = model$.df, null.deviance = null_deviance, df.null = df_null,
      iter = fit$steps, dispersion = dispersion, cov.unscaled = unscaled,
      cov.scaled = dispersion * unscaled, df = c(model$.p, model$.df, model$.p),
      call = NA, terms = NA, family = NA, contrasts = NA, deviance.resid = NA, aliased = NA,
      .covariance = dispersion * unscaled
    )
  }
  .object(.model_record(coefficients = .relabel(b, 1L, model$.names)),
    residuals = model$.by_row(family$.checked(fit$last, working)),
    fitted.values = model$.by_row(fit$mu), rank = model$.p,
    linear.predictors = model$.by_row(fit$eta), deviance = deviance, aic = aic,
    null.deviance = null_deviance, iter = fit$steps,
    weights = model$.by_row(rep_len(fit$weights, model$.n)),
    df.residual = model$.df, df.null = df_null, converged = TRUE, boundary = FALSE,
    effects = NA, R = NA, qr = NA, family = NA, prior.weights = NA, y = NA, model = NA, call = NA,
    formula = NA, terms = NA, data = NA, offset = NA, control = NA, method = NA, contrasts = NA,
    xlevels = NA,
    .model = model, .deviance = deviance, .covariance = dispersion * unscaled,
    .parameters = parameters, .log_likelihood = likelihood, .is_linear = FALSE,
    .has_dispersion = family$.has_dispersion, .summary = summary(),
    .residuals = function(type) {
      family$.checked(fit$last, .generalised_residuals(sample, family, fit$mu, working, type))
    },
    .usual_residuals = "deviance", .predictor = fit$eta,
    .response = function(eta, type) .on_scale(eta, family, type)
  )
}

.null_deviance <- function(model, sample, family) {
  .assume(model$.frame$.has_intercept && !model$.frame$.has_offset, "a null model has to be fitted")
  mu <- .filled(.weighted_centre(sample$y, sample$weights), model$.n)
  sum(sample$weights * family$.deviances(sample$y, mu))
}

.generalised_residuals <- function(sample, family, mu, working, type) {
  y <- sample$y
  switch(type,
    deviance = sign(y - mu) * sqrt(abs(sample$weights * family$.deviances(y, mu))),
    pearson = (y - mu) * sqrt(sample$weights / family$.variance(mu)),
    working = working,
    response = y - mu,
    .unsupported("`residuals()` is asked for a type that is not compiled")
  )
}

# R keeps a mean away from the ends of its range.
.on_scale <- function(eta, family, type) {
  if (type == "link") {
    return(eta)
  }
  .assume(type == "response", "`predict()` is asked for terms")
  mu <- family$.link$.mean(eta)
  .assume(all(family$.is_clearly_valid(mu) & family$.link$.is_valid(eta)), "a mean is extreme")
  mu
}
