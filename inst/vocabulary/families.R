# The families of `glm()`. A `.sample()` has the response `y`, its `weights` and the means to
# `start` from.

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

quasipoisson <- function(link = "log") {
  .evaluates()
  .with_dispersion(poisson(.link_name(.written_name(link), link, "log", "identity", "sqrt")))
}

quasibinomial <- function(link = "logit") {
  .evaluates()
  name <- .link_name(.written_name(link), link, "logit", "probit", "cloglog", "log")
  .with_dispersion(binomial(name))
}

.with_dispersion <- function(family) {
  .family(
    family$.link, TRUE, family$.takes_offset, family$.sample, family$.variance,
    family$.is_clearly_valid, family$.deviances,
    function(...) .unsupported("a quasi-likelihood is asked for")
  )
}

Gamma <- function(link = "inverse") {
  .evaluates()
  name <- .link_name(.written_name(link), link, "inverse", "log", "identity")
  .family(.link(name), TRUE, FALSE,
    sample = function(response, weights) {
      y <- .plain_vector(response)
      .assume(all(y > 1e-100), "a response is not positive")
      list(y = y, weights = weights, start = y)
    },
    variance = function(mu) mu^2, is_clearly_valid = function(mu) mu > 1e-100 & mu < 1e100,
    deviances = function(y, mu) 2 * ((y - mu) / mu - log(y / mu)),
    log_likelihood = function(model, sample, mu, deviance) {
      dispersion <- deviance / sum(rep_len(sample$weights, model$.n))
      sum(sample$weights * dgamma(sample$y, 1 / dispersion, scale = mu * dispersion, log = TRUE))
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
    inverse = .link_of(function(mu) 1 / mu, function(eta) 1 / eta, function(eta, mu) -1 / eta^2),
    identity = .link_of(identity, identity, function(eta, mu) 1),
    sqrt = .link_of(sqrt, function(eta) eta^2, function(eta, mu) 2 * eta, function(eta) eta > 0),
    .unsupported("a link is not compiled")
  )
}

.link_of <- function(of_mean, mean, slope, is_valid = function(eta) TRUE) {
  .object(.list(), .of_mean = of_mean, .mean = mean, .slope = slope, .is_valid = is_valid)
}
