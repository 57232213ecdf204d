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

# Families. A `.sample()` has the response `y`, its `weights` and the means to `start` from.

binomial <- function(link = "logit") {
  .evaluates()
  name <- .link_name(.written_name(link), link, "logit", "probit", "cloglog", "log")
  .family(.link(name), FALSE, FALSE,
    sample = .binomial_sample, variance = function(mu) mu * (1 - mu),
    is_clearly_valid = function(mu) mu > 1e-13 & mu < 1 - 1e-13,
    deviances = function(y, mu) 2 * (.log_ratio(y, mu) + .log_ratio(1 - y, 1 - mu)),
    log_likelihood = function(model, sample, mu, deviance) {
      trials <- sample$trials
      sum(sample$weights / trials * dbinom(round(trials * sample$y), trials, mu, log = TRUE))
    }
  )
}

poisson <- function(link = "log") {
  .evaluates()
  name <- .link_name(.written_name(link), link, "log", "identity", "sqrt")
  .family(.link(name), FALSE, name == "log",
    sample = function(response, weights) {
      y <- .plain_vector(response)
      .assume(all(y >= 0 & y == trunc(y)), "a count is negative or not whole")
      list(y = y, weights = weights, start = y + 0.1)
    },
    variance = function(mu) mu, is_clearly_valid = function(mu) mu > 1e-13 & mu < 1e100,
    deviances = function(y, mu) 2 * (.log_ratio(y, mu) - (y - mu)),
    log_likelihood = function(model, sample, mu, deviance) {
      sum(sample$weights * dpois(sample$y, mu, log = TRUE))
    }
  )
}

gaussian <- function(link = "identity") {
  .evaluates()
  name <- .link_name(.written_name(link), link, "identity", "log")
  .family(.link(name), TRUE, name == "identity",
    sample = function(response, weights) {
      y <- .plain_vector(response)
      list(y = y, weights = weights, start = y)
    },
    variance = function(mu) 1, is_clearly_valid = function(mu) abs(mu) < 1e100,
    deviances = function(y, mu) (y - mu)^2,
    log_likelihood = function(model, sample, mu, deviance) .normal_log_likelihood(model, deviance)
  )
}

.family <- function(link, has_dispersion, takes_offset, sample, variance, is_clearly_valid,
                    deviances, log_likelihood) {
  force(link)
  z_table <- function(b, covariance, df) {
    .coefficient_table(b, covariance, c("Estimate", "Std. Error", "z value", "Pr(>|z|)"), pnorm)
  }
  .object(.model_record(),
    .link = link, .has_dispersion = has_dispersion, .takes_offset = takes_offset, .sample = sample,
    .variance = variance, .is_clearly_valid = is_clearly_valid, .deviances = deviances,
    .log_likelihood = log_likelihood, .table = if (has_dispersion) .t_table else z_table,
    .checked = function(solution, x) if (has_dispersion) .inexact(solution, x) else x,
    .dispersion = function(fit, working, df) {
      if (has_dispersion) .inexact(fit$last, sum(fit$weights * working^2) / df) else 1
    }
  )
}

.log_ratio <- function(y, mu) {
  .generate(length(y), function(i) if (y[[i]] > 0) y[[i]] * log(y[[i]] / mu[[i]]) else 0)
}

# A factor is whether it is past its first level, and a matrix has successes and failures.
.binomial_sample <- function(response, weights) {
  .assume(!is.character(response), "a response is text")
  if (is.matrix(response)) {
    .assume(ncol(response) == 2L && all(response >= 0), "a response is not two columns of counts")
    trials <- .as_double(.reshape(response[, 1L])) + .reshape(response[, 2L])
    y <- .reshape(response[, 1L]) / trials
    .assume(.is_scalar(weights) || any(trials > 1), "single trials have weights")
    weights <- weights * trials
  } else {
    trials <- weights
    y <- .plain_vector(if (is.factor(response)) .is_success(response) else response)
  }
  is_whole <- function(x) abs(x - floor(x + 0.5)) < 1e-9
  .assume(all(y >= 0 & y <= 1 & is_whole(trials * y) & is_whole(trials)), "successes are not whole")
  list(y = y, weights = weights, trials = trials, start = (trials * y + 0.5) / (trials + 1))
}

.is_success <- function(response) .unwrap(.categories(response, 0L, TRUE)) > 1L

# The name of a link may be written without quotes. Any other of R's would be evaluated.
.link_name <- function(written, link, ...) {
  is_among <- function(name) .fold(function(found, x) found || name == x, FALSE, ...)
  if (is_among(written)) {
    return(written)
  }
  .assume(written != "cauchit" && written != "inverse", "a link is not compiled")
  .assume(is.character(link) && is_among(link), "a link is not compiled")
  link
}

.link <- function(name) {
  switch(name,
    logit = .link_of(qlogis, function(eta) 1 / (1 + exp(-eta)), function(eta, mu) mu * (1 - mu)),
    probit = .link_of(qnorm, pnorm, function(eta, mu) dnorm(eta)),
    cloglog = .link_of(
      function(mu) log(-log(1 - mu)), function(eta) -expm1(-exp(eta)),
      function(eta, mu) exp(eta - exp(eta))
    ),
    log = .link_of(log, exp, function(eta, mu) mu, function(eta) eta > -30),
    identity = .link_of(identity, identity, function(eta, mu) 1),
    sqrt = .link_of(sqrt, function(eta) eta^2, function(eta, mu) 2 * eta, function(eta) eta > 0),
    .unsupported("a link is not compiled")
  )
}

.link_of <- function(of_mean, mean, slope, is_valid = function(eta) TRUE) {
  .object(.list(), .of_mean = of_mean, .mean = mean, .slope = slope, .is_valid = is_valid)
}
