# Tests and fits. Their numeric results can be read by name, as in `t.test(x, y)$p.value`.

t.test <- function(x, y = NULL, alternative = "two.sided", mu = 0, paired = FALSE,
                   var.equal = FALSE, conf.level = 0.95) {
  .evaluates(x, alternative, mu, conf.level, y, paired)
  .t_test(x, y, alternative, mu, paired, var.equal, conf.level, identity)
}

.formula_t.test <- function(formula, data = NULL, subset, na.action, alternative = "two.sided",
                            mu = 0, var.equal = FALSE, conf.level = 0.95) {
  .evaluates()
  .check_test_call(.is_direct(data) && missing(subset) && missing(na.action), data)
  groups <- .two_groups(.model_frame("test", formula, data, data))
  .t_test(
    groups$.first, groups$.second, .effectless(alternative), .effectless(mu), FALSE,
    .effectless(var.equal), .effectless(conf.level),
    function(means) .relabel(means, 1L, .made_labels("group_mean_labels", groups$.levels))
  )
}

# R's methods for formulas evaluate `data` twice.
.check_test_call <- function(is_usual, data) {
  .assume(is_usual, "a test is given `subset`, `na.action`, or its data through `...`")
  .effectless(data)
  .assume(.r_says("keeps_complete_rows"), "R's option `na.action` is unusual")
}

# Numbers and the codes of a factor are in the order of their levels, so they need no sorting.
.two_groups <- function(frame) {
  .assume(frame$.has_response, "a formula is not `response ~ group`")
  y <- frame$.variables[[1L]]
  group <- frame$.variables[[2L]]
  .assume(is.numeric(y) && .rank(y) == 1L && .rank(group) == 1L, "a variable is not a plain vector")
  .assume(!is.factor(group) || !anyNA(levels(group)), "a level is NA")
  .frame_rows(frame)
  codes <- .reshape(.without_levels(group))
  low <- min(codes)
  high <- max(codes)
  are_apart <- high - as.double(low) > 1e-13 * abs(high)
  .slow_in_r(.assume(are_apart & all(codes == low | codes == high), "there are not two groups"))
  .object(.list(),
    .first = .reshape(y)[codes == low], .second = .reshape(y)[codes == high],
    .levels = if (is.factor(group)) .level_pair(group, low, high) else .as_kind(c(low, high), codes)
  )
}

.level_pair <- function(group, low, high) {
  if (.expect(nlevels(group) == 2L)) levels(group) else levels(group)[c(low, high)]
}

.t_test <- function(x, y, alternative, mu, paired, var.equal, conf.level, named) {
  .assume(!paired || length(x) == length(y), "the values are not in pairs")
  .assume(.is_bare(mu) && !is.na(mu), "`mu` is NA, or has a name")
  a <- .moments(if (paired) x - y else x)
  is_single <- paired || is.null(y)
  test <- if (is_single) .one_sample(a, paired) else .two_samples(a, .moments(y), var.equal)
  error <- sqrt(test$variance)
  .slow_in_r(.assume(error > 1e-14 * max(abs(test$estimate)), "the data are all but constant"))
  t <- (test$effect - .scalar(mu)) / error
  ends <- .scalar(mu) + error * .interval(t, 1, alternative, conf.level, function(p) qt(p, test$df))
  .htest(.instance(
    statistic = c(t = t), parameter = c(df = test$df),
    p.value = .t_p_value(t, test$df, alternative), conf.int = .obscure(ends),
    estimate = named(test$estimate), null.value = .unknown(), stderr = error
  ))
}

# With the rest of its names known, they can be abbreviated.
.htest <- function(result) .object(result, alternative = NA, method = NA, data.name = NA)

.one_sample <- function(a, paired) {
  estimate <- if (paired) c(`mean difference` = a$mean) else c(`mean of x` = a$mean)
  list(estimate = estimate, effect = a$mean, variance = a$variance / a$n, df = a$n - 1)
}

.two_samples <- function(a, b, var.equal) {
  if (var.equal) {
    df <- a$n + b$n - 2
    variance <- ((a$n - 1) * a$variance + (b$n - 1) * b$variance) / df * (1 / a$n + 1 / b$n)
  } else {
    variance <- a$variance / a$n + b$variance / b$n
    df <- variance^2 / ((a$variance / a$n)^2 / (a$n - 1) + (b$variance / b$n)^2 / (b$n - 1))
  }
  estimate <- c(`mean of x` = a$mean, `mean of y` = b$mean)
  list(estimate = estimate, effect = a$mean - b$mean, variance = variance, df = df)
}

.moments <- function(x) {
  n <- as.double(sum(!is.na(.numbers(x))))
  mean <- mean(x, na.rm = TRUE)
  .assume(n > 1 && abs(mean) < Inf && .rank(x) == 1L, "a sample is too small, or not finite")
  list(n = n, mean = mean, variance = sum((x - mean)^2, na.rm = TRUE) / (n - 1))
}

.t_p_value <- function(t, df, alternative) {
  switch(alternative,
    two.sided = 2 * pt(-abs(t), df),
    less = pt(t, df),
    greater = pt(-t, df),
    .unsupported("`alternative` is not spelled out")
  )
}

.interval <- function(centre, error, alternative, level, quantile) {
  .assume(.is_bare(level), "`conf.level` has a name")
  level <- .probability(.scalar(level))
  reach <- error * quantile(if (alternative == "two.sided") (1 + level) / 2 else level)
  c(
    if (alternative == "less") -Inf else centre - reach,
    if (alternative == "greater") Inf else centre + reach
  )
}

cor.test <- function(x, y, alternative = "two.sided", method = "pearson", exact = NULL,
                     conf.level = 0.95) {
  .evaluates(x, alternative, method, y)
  n <- length(x)
  .assume(.rank(x) == 1L && .rank(y) == 1L, "`cor.test()` is given a matrix")
  if (method == "spearman") {
    return(.spearman_test(.sample_of(x), .sample_of(y), alternative, .effectless(exact)))
  }
  .assume(method == "pearson" && is.null(.effectless(exact)), "`cor.test()` is asked for Kendall's")
  .assume(is.numeric(x) && is.numeric(y) && n > 3L, "`cor.test()` is not given four numbers")
  r <- cor(as.double(x), as.double(y))
  .slow_in_r(.assume(abs(r) < 0.9999, "a correlation is NA, or all but perfect"))
  t <- sqrt(n - 2) * r / sqrt(1 - r^2)
  .htest(.instance(
    statistic = c(t = t), parameter = c(df = n - 2L), p.value = .t_p_value(t, n - 2, alternative),
    estimate = c(cor = r), null.value = .unknown(),
    conf.int = .obscure(tanh(.interval(atanh(r), 1 / sqrt(n - 3), alternative, conf.level, qnorm)))
  ))
}

.formula_cor.test <- function(formula, data = NULL, subset, na.action, alternative = "two.sided",
                              method = "pearson", exact = NULL, conf.level = 0.95) {
  .evaluates()
  .check_test_call(.is_direct(data) && missing(subset) && missing(na.action), data)
  frame <- .model_frame("test", formula, data, data)
  .assume(!frame$.has_response, "a formula is not `~ x + y`")
  x <- frame$.variables
  .frame_rows(frame)
  cor.test(
    x[[1L]], x[[2L]], .effectless(alternative), .effectless(method), exact, .effectless(conf.level)
  )
}

lm.fit <- function(x, y) {
  .assume(is.matrix(x) & is.double(y) & .rank(y) == 1L, "`lm.fit()` is not given one response")
  coefficients <- .reshape(qr.solve(x, y))
  residuals <- y - .reshape(x %*% coefficients)
  names <- .made_labels("predictor_labels", seq_len(ncol(x)))
  .instance(
    coefficients = .relabel(coefficients, 1L, if (.labels(x, 2L) != 0L) .labels(x, 2L) else names),
    residuals = residuals, effects = .unknown(), rank = ncol(x), fitted.values = y - residuals,
    df.residual = nrow(x) - ncol(x)
  )
}

p.adjust <- function(p, method = "holm") {
  .evaluates(method, p)
  .assume(is.double(p) && length(p) > 1L && !anyNA(p), "`p.adjust()` is not given several numbers")
  n <- length(p)
  adjusted <- switch(method,
    bonferroni = n * .reshape(p),
    holm = .stepwise(p, FALSE, function(p, k) cummax((n + 1L - k) * p)),
    hochberg = .stepwise(p, TRUE, function(p, k) cummin(k * p)),
    BH = , fdr = .stepwise(p, TRUE, function(p, k) cummin(n / (n + 1L - k) * p)),
    .unsupported("`p.adjust()` is asked for a method that is not compiled")
  )
  .relabel(.pmin(adjusted, 1), 1L, .names(p))
}

.stepwise <- function(p, decreasing, adjust) {
  p <- .reshape(p)
  positions <- order(p, decreasing = decreasing)
  p[positions] <- adjust(p[positions], seq_along(p))
  p
}

ppoints <- function(n, a = if (n <= 10) 3 / 8 else 1 / 2) {
  .evaluates(n)
  .assume(.is_bare(n) || length(n) > 1L, "`ppoints()` is given one number with attributes")
  n <- if (.is_single(n)) .scalar(n) else length(n)
  has_points <- function() .assume(n >= 1, "`ppoints()` is asked for nothing")
  a <- .provided(has_points(), a)
  has_points()
  (seq_len(.size(n)) - a) / (n + 1 - 2 * a)
}
