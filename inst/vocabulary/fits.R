# What can be asked of a fitted model. One that R has made is an input, and has only its fields.

.fitted_here <- function(object) {
  .assume(.has_member(object, ".model"), "a model was not fitted in this compiled code")
  object
}

.fitted_by_r <- function(object, question) {
  .assume(.is_instance(object) && .r_says(question, object), "an object is not a plain model")
  object
}

coef <- coefficients <- function(object) {
  if (!.has_member(object, ".covariance")) .fitted_by_r(object, "is_plain_fit")
  object$coefficients
}

fitted <- fitted.values <- function(object) {
  if (!.has_member(object, ".model")) .fitted_by_r(object, "is_plain_fit")
  object$fitted.values
}

residuals <- resid <- function(object, type) {
  .evaluates(object)
  if (!.has_member(object, ".model")) {
    .assume(missing(type), "a model that R has fitted is asked for a type of residuals")
    return(.fitted_by_r(object, "is_plain_lm")$residuals)
  }
  object$.model$.by_row(object$.residuals(if (missing(type)) object$.usual_residuals else type))
}

predict <- function(object, newdata, ..., type, interval, level = 0.95) {
  .evaluates(object)
  .assume(length(list(...)) == 0L, "`predict()` is asked for more than the fitted values")
  fit <- .fitted_here(object)
  if (!missing(interval)) {
    .assume(fit$.is_linear && !missing(newdata) && missing(type), "an interval is not for new data")
    return(.predicted_intervals(fit, newdata, .effectless(interval), .level(.effectless(level))))
  }
  .assume(missing(level), "`predict()` is given a level, and no interval")
  on_scale <- if (missing(type)) identity else function(eta) fit$.response(eta, .effectless(type))
  if (missing(newdata)) {
    fit$.model$.by_row(on_scale(fit$.predictor))
  } else {
    fit$.model$.predict(newdata, function(x, offset) {
      on_scale(.combination(x, fit$coefficients) + offset)
    })
  }
}

.predicted_intervals <- function(fit, newdata, interval, level) {
  .assume(.is_scalar(fit$.model$.weights), "a weighted fit predicts with intervals")
  noise <- switch(interval,
    confidence = 0,
    prediction = fit$.deviance / fit$df.residual,
    .unsupported("`interval` is not spelled out")
  )
  fit$.model$.predict(newdata, function(x, offset) {
    centre <- .combination(x, fit$coefficients) + offset
    reach <- qt((1 + level) / 2, fit$df.residual) *
      sqrt(fit$.deviance / fit$df.residual * fit$.leverages(x) + noise)
    ends <- .reshape(c(centre, centre - reach, centre + reach), nrow(x), 3L)
    .relabel(ends, 2L, .as_labels(c("fit", "lwr", "upr")))
  })
}

# x (X'WX)^-1 x' for each row of x, which is taken through the same steps as the design was.
.leverages <- function(x, upper) {
  .generate(nrow(x), function(i) {
    row <- .generate(ncol(x), function(j) x[[i, j]])
    total <- 0
    for (j in seq_along(row)) {
      for (k in seq_len(j - 1L)) row[[j]] <- row[[j]] - row[[k]] * upper[[k, j]]
      total <- total + row[[j]]^2 / upper[[j, j]]
    }
    total
  })
}

# `value(h, r)` is of the leverages and the standardised residuals.
.diagnostic <- function(model, value) {
  fit <- .fitted_here(model)
  .assume(fit$.is_linear, "the influence of the rows of a `glm()` is asked for")
  h <- fit$.model$.weights * fit$.leverages(fit$.model$.x)
  .assume(all(h < 1 - 1e-6), "a row fits itself")
  fit$.model$.by_row(value(h, fit$.residuals("pearson") / (sigma(fit) * sqrt(1 - h))))
}

hatvalues <- function(model) .diagnostic(model, function(h, r) h)
rstandard <- function(model) .diagnostic(model, function(h, r) r)
cooks.distance <- function(model) .diagnostic(model, function(h, r) r^2 * h / (1 - h) / model$rank)

rstudent <- function(model) {
  .diagnostic(model, function(h, r) {
    df <- model$df.residual
    .assume(all(r^2 < (1 - 1e-6) * df), "without one row, a fit is all but perfect")
    r * sqrt((df - 1) / (df - r^2))
  })
}

summary <- function(object) .fitted_here(object)$.summary
model.matrix <- function(object) {
  model <- .fitted_here(object)$.model
  .obscure(.with_dimnames(model$.x, .names(model$.by_row(double(model$.n))), model$.names))
}
deviance <- function(object) .fitted_here(object)$.deviance
df.residual <- function(object) .fitted_here(object)$df.residual
nobs <- function(object) .fitted_here(object)$.model$.n
logLik <- function(object) .obscure(.fitted_here(object)$.log_likelihood)
BIC <- function(object) AIC(object, k = log(nobs(object)))

AIC <- function(object, ..., k = 2) {
  .evaluates(object, k)
  .assume(length(list(...)) == 0L, "`AIC()` is given several models")
  -2 * .fitted_here(object)$.log_likelihood + k * object$.parameters
}

sigma <- function(object) {
  .assume(.fitted_here(object)$.is_linear, "`sigma()` of a `glm()` depends on the version of R")
  sqrt(object$.deviance / object$df.residual)
}

vcov <- function(object) {
  .assume(.has_member(object, ".covariance"), "a model was not fitted in this compiled code")
  object$.covariance
}

confint <- function(object, parm, level = 0.95) {
  .evaluates(object, parm)
  .assume(.fitted_here(object)$.is_linear, "`confint()` profiles a likelihood")
  .wald_intervals(object, parm, level, function(p) qt(p, object$df.residual))
}

confint.default <- function(object, parm, level = 0.95) {
  .evaluates(object, parm)
  .wald_intervals(.fitted_here(object), parm, level, qnorm)
}

.wald_intervals <- function(object, parm, level, quantile) {
  .assume(.is_bare(.effectless(level)) && level > 0 && level < 1, "`level` is unusual")
  tails <- c((1 - level) / 2, 1 - (1 - level) / 2)
  quantiles <- quantile(tails)
  b <- object$coefficients
  covariance <- object$.covariance
  ends <- .grid(length(b), 2L, function(i, j) b[[i]] + sqrt(covariance[[i, i]]) * quantiles[[j]])
  ends <- .with_dimnames(ends, .names(b), .made_labels("percent_labels", tails))
  if (missing(parm)) {
    return(ends)
  }
  .assume(.is_bare(parm) && (is.numeric(parm) || is.character(parm)), "`parm` is unusual")
  .assume(length(parm) > 0L && !anyNA(parm), "`parm` is empty or NA")
  ends[parm, , drop = FALSE]
}
