# Linear models. A fit is an object (src/bytecode/objects.c), so only what is asked of it is
# computed. For the same reason, what several members share is the default of an argument.

lm <- function(formula, data = NULL, subset, weights, na.action, offset) {
  .evaluates()
  .assume(missing(subset) && missing(na.action), "`lm()` is given `subset` or `na.action`")
  .assume(.is_direct(data, weights, offset), "`lm()` is given its arguments through `...`")
  frame <- .model_frame("fit", formula, data, data, weights, offset)
  model <- .model(frame, data, function(new) .model_frame("predict", formula, new, data))
  y <- .plain_vector(model$.response)
  .linear_fit(model, y, .least_squares(model$.x, y - model$.offset, model$.weights), FALSE)
}

# R evaluates `data` twice.
aov <- function(formula, data = NULL) {
  .evaluates()
  .assume(.is_direct(data), "`aov()` is given its data through `...`")
  .effectless(data)
  frame <- .model_frame("fit", formula, data, data)
  model <- .model(frame, data, function(new) .model_frame("predict", formula, new, data))
  y <- .plain_vector(model$.response)
  .linear_fit(model, y, .least_squares(model$.x, y - model$.offset, 1), TRUE)
}

offset <- function(object) object

.model_record <- function(...) .instance(..., `*members*` = .unknown())

# What lm() and glm() have in common. `frame_of(new)` evaluates the predictors for new data.
.model <- function(frame, data, frame_of) {
  n <- .frame_rows(frame)
  design <- frame$.design(n, frame$.variables)
  .assume(n > ncol(design$x), "a model has no degrees of freedom left")
  is_narrow <- ncol(design$x) <= 20L | .is_small_work(n, ncol(design$x), 4 * ncol(design$x))
  .assume(is_narrow, "R's own code is quicker for a large model")
  .assume(is.numeric(frame$.weights) && all(frame$.weights > 0), "a weight is not positive")
  response <- frame$.variables[[1L]]
  .object(.list(),
    .frame = frame, .x = design$x, .response = response, .names = design$names,
    .widths = design$widths,
    .weights = .plain_vector(frame$.weights), .offset = frame$.offset,
    .n = n, .p = ncol(design$x), .df = n - ncol(design$x),
    .by_row = function(x) .named_by_row(x, data, frame$.is_plain & frame$.is_complete),
    .predict = function(new, value) {
      .assume(!frame$.is_given_offset, "a model predicts whose offset is not in its formula")
      .predicted(frame_of, new, value, frame$.variables, design)
    }
  )
}

# `value(x, offset)` predicts from a design matrix.
# R remembers how scale() and its like made a matrix, where this would make it afresh.
.predicted <- function(frame_of, new, value, fitted, like) {
  .assume(is.list(new) && length(new) > 0L, "`newdata` is not a data frame")
  frame <- frame_of(new)
  n <- .frame_rows(frame, if (.is_table(new)) nrow(new) else length(new[[1L]]))
  design <- frame$.design(n, fitted)
  .assume(.all_variables(frame, function(x) .rank(x) == 1L), "a matrix is made afresh")
  is_alike <- all(design$signature == like$signature) & all(design$widths == like$widths)
  .assume(is_alike, "`newdata` has other types or levels")
  .named_by_row(value(design$x, frame$.offset), new, frame$.is_plain)
}

.combination <- function(x, b) {
  .generate(nrow(x), function(i) {
    total <- 0
    for (j in seq_len(ncol(x))) total <- total + x[[i, j]] * b[[j]]
    total
  })
}

# By modified Gram-Schmidt with y as a last column, which is as stable as Householder's method
# (Bjorck, 1967). The columns are not normalised: `upper` has their squares on its diagonal, where
# 1 is meant. R sets a column aside once its norm is down to 1e-7 of what it was.
.least_squares <- function(x, y, weights) {
  n <- nrow(x)
  p <- ncol(x)
  cells <- .grid(n, p + 1L, function(i, j) {
    (if (j <= p) x[[i, j]] else y[[i]]) * (if (.is_scalar(weights)) 1 else sqrt(abs(weights[[i]])))
  })
  upper <- .reshape(double((p + 1L) * (p + 1L)), p + 1L, p + 1L)
  whole <- square <- 0
  for (j in seq_len(p + 1L)) {
    removed <- 0
    for (k in seq_len(j)) {
      square <- 0
      for (i in seq_len(n)) square <- square + cells[[i, k]] * cells[[i, j]]
      if (k == j) break
      share <- square / upper[[k, k]]
      for (i in seq_len(n)) cells[[i, j]] <- cells[[i, j]] - share * cells[[i, k]]
      upper[[k, j]] <- share
      removed <- removed + share * square
    }
    whole <- removed + square
    .assume(j > p | square > 1e-9 * whole, "a model is rank-deficient, or nearly")
    upper[[j, j]] <- square
    .assume(whole > 1e-100 & whole < 1e100, "a variable of a model is zero or extreme")
  }
  .slow_in_r(.assume(square >= 0, "a model is not finite"))
  b <- .unit_solution(upper, 1L, function(i, j) upper[[i, p + 1L]])
  list(coefficients = .reshape(b), upper = upper, rss = square, is_inexact = square > 1e-12 * whole)
}

.unit_solution <- function(upper, width, side) {
  cell <- function(i, k) if (i == k) 1 else upper[[i, k]]
  .substituted(nrow(upper) - 1L, width, TRUE, cell, function(i, j, rest) side(i, j) - rest)
}

# The inverse of X'WX.
.unscaled_covariance <- function(upper, names) {
  p <- nrow(upper) - 1L
  inverse <- .unit_solution(upper, p, function(i, j) i == j)
  .with_dimnames(rows = names, columns = names, .grid(p, p, function(i, j) {
    total <- 0
    for (k in seq_len(p)) total <- total + inverse[[i, k]] * inverse[[j, k]] / upper[[k, k]]
    total
  }))
}

# What is left of a perfect fit is rounding error, and R may warn of it.
.inexact <- function(solution, value) {
  .assume(solution$is_inexact, "a fit is all but perfect")
  value
}

.linear_fit <- function(model, y, solution, is_aov, b = solution$coefficients,
                        fitted = .combination(model$.x, b) + model$.offset,
                        residuals = .inexact(solution, y - fitted),
                        rss = .inexact(solution, solution$rss),
                        unscaled = .unscaled_covariance(solution$upper, model$.names)) {
  table <- function(as_df) .sequential_table(model, solution$upper, rss, fitted, as_df)
  summary <- function() {
    if (is_aov) .instance(table(as.double)) else .linear_summary(model, b, fitted, rss, unscaled)
  }
  .object(.model_record(coefficients = .relabel(b, 1L, model$.names)),
    residuals = model$.by_row(residuals), fitted.values = model$.by_row(fitted), rank = model$.p,
    df.residual = model$.df, effects = NA, assign = NA, qr = NA, weights = NA, offset = NA,
    contrasts = NA, xlevels = NA, call = NA, terms = NA, model = NA,
    .model = model, .deviance = rss, .covariance = rss / model$.df * unscaled,
    .parameters = model$.p + 1, .log_likelihood = .normal_log_likelihood(model, rss),
    .is_linear = TRUE, .summary = summary(), .variance_table = table,
    .leverages = function(x) .leverages(x, solution$upper),
    .residuals = function(type) .linear_residuals(residuals, model$.weights, type),
    .usual_residuals = "working", .predictor = fitted, .response = function(eta, type) {
      .assume(type == "response", "`predict()` is asked for terms")
      eta
    }
  )
}

.normal_log_likelihood <- function(model, rss) {
  (sum(log(model$.weights)) - model$.n * (log(2 * .pi() * rss / model$.n) + 1)) / 2
}

.linear_residuals <- function(residuals, weights, type) {
  switch(type,
    working = , response = residuals,
    deviance = , pearson = residuals * sqrt(weights),
    .unsupported("`residuals()` is asked for a type that is not compiled")
  )
}

.linear_summary <- function(model, b, fitted, rss, unscaled, variance = rss / model$.df,
                            mss = .explained(model, fitted), r_squared = mss / (mss + rss),
                            tested = model$.p - model$.frame$.has_intercept) {
  .object(.instance(`*members*` = .unknown(), sigma = sqrt(variance)),
    coefficients = .t_table(b, variance * unscaled, model$.df), r.squared = r_squared,
    adj.r.squared = 1 - (1 - r_squared) * ((tested + model$.df) / model$.df),
    fstatistic = c(value = mss / tested / variance, numdf = tested, dendf = model$.df),
    df = c(model$.p, model$.df, model$.p), cov.unscaled = unscaled,
    call = NA, terms = NA, weights = NA, residuals = NA, aliased = NA,
    .covariance = variance * unscaled
  )
}

.explained <- function(model, fitted) {
  .assume(!model$.frame$.has_offset, "R-squared with an offset depends on the version of R")
  .assume(model$.p > model$.frame$.has_intercept, "a model has only an intercept")
  centre <- if (model$.frame$.has_intercept) .weighted_centre(fitted, model$.weights) else 0
  sum(model$.weights * (fitted - centre)^2)
}

.weighted_centre <- function(x, weights) {
  sum(weights * x) / (if (.is_scalar(weights)) length(x) else sum(weights))
}

.t_table <- function(b, covariance, df) {
  titles <- c("Estimate", "Std. Error", "t value", "Pr(>|t|)")
  .coefficient_table(b, covariance, titles, function(t) pt(t, df))
}

.coefficient_table <- function(b, covariance, titles, lower_tail) {
  table <- .reshape(double(4L * length(b)), length(b), 4L)
  for (i in seq_along(b)) {
    error <- sqrt(covariance[[i, i]])
    table[[i, 1L]] <- b[[i]]
    table[[i, 2L]] <- error
    table[[i, 3L]] <- b[[i]] / error
    table[[i, 4L]] <- 2 * lower_tail(-abs(b[[i]] / error))
  }
  .with_dimnames(table, .labels(covariance, 1L), .as_labels(titles))
}
