# Analyses of variance, and other tests of spread and shape.

# Their tables have a class and row names that are not known, so they can only be read.
anova <- function(object, other, test) {
  fit <- .fitted_here(object)
  if (missing(other)) {
    .assume(fit$.is_linear && missing(test), "`anova()` fits each term of a `glm()` in turn")
    return(fit$.variance_table(as.integer))
  }
  second <- .fitted_here(other)
  .assume(fit$.is_linear == second$.is_linear, "an `lm()` is compared with a `glm()`")
  .assume(fit$.model$.frame$.outcome == second$.model$.frame$.outcome, "the responses differ")
  df <- as.double(c(fit$df.residual, second$df.residual))
  deviances <- c(fit$.deviance, second$.deviance)
  gain <- (deviances[[1L]] - deviances[[2L]]) / (df[[1L]] - df[[2L]])
  is_nested <- fit$.model$.n == second$.model$.n & df[[1L]] != df[[2L]]
  .slow_in_r(.assume(is_nested & gain > 1e-13 * max(deviances), "models are not nested"))
  if (fit$.is_linear) {
    .assume(missing(test) || test == "F", "linear models are not compared by the F test")
    return(.compared_by_f(df, deviances, gain))
  }
  .assume(!missing(test) && (test == "Chisq" || test == "LRT"), "`test` is not \"Chisq\"")
  .assume(!fit$.has_dispersion && !second$.has_dispersion, "a dispersion is estimated")
  p <- pchisq(abs(diff(deviances)), abs(diff(df)), lower.tail = FALSE)
  .as_table(list(
    `Resid. Df` = df, `Resid. Dev` = deviances, Df = c(NA, -diff(df)),
    Deviance = c(NA, -diff(deviances)), `Pr(>Chi)` = c(NA, p)
  ), 2L, -2L)
}

.compared_by_f <- function(df, rss, gain) {
  larger <- which.min(df)
  f <- gain / (rss[[larger]] / df[[larger]])
  .as_table(list(
    Res.Df = df, RSS = rss, Df = c(NA, -diff(df)), `Sum of Sq` = c(NA, -diff(rss)), F = c(NA, f),
    `Pr(>F)` = c(NA, pf(f, abs(diff(df)), df[[larger]], lower.tail = FALSE))
  ), 2L, -2L)
}

# Each column of the design explains its part of y, once those before it have been removed.
.sequential_table <- function(model, upper, rss, fitted, as_df) {
  .slow_in_r(.assume(rss > 1e-9 * sum(model$.weights * fitted^2), "a fit is all but perfect"))
  skipped <- as.integer(model$.frame$.has_intercept)
  terms <- skipped + seq_len(length(model$.widths) - skipped)
  df <- model$.widths[terms]
  before <- cumsum(model$.widths)[terms] - df
  squares <- .generate(length(df), function(k) {
    total <- 0
    for (j in before[[k]] + seq_len(df[[k]])) {
      total <- total + upper[[j, j]] * upper[[j, model$.p + 1L]]^2
    }
    total
  })
  f <- squares / df / (rss / model$.df)
  .as_table(list(
    Df = as_df(c(df, model$.df)), `Sum Sq` = c(squares, rss),
    `Mean Sq` = c(squares / df, rss / model$.df), `F value` = c(f, NA),
    `Pr(>F)` = c(pf(f, df, model$.df, lower.tail = FALSE), NA)
  ), length(df) + 1L, -2L)
}

var.test <- function(x, y, ratio = 1, alternative = "two.sided", conf.level = 0.95) {
  .evaluates(x, ratio, alternative, conf.level, y)
  .assume(.is_bare(ratio) && is.numeric(ratio) && ratio > 0 && ratio < Inf, "`ratio` is unusual")
  level <- .level(conf.level)
  a <- .moments(.sample_of(x))
  b <- .moments(.sample_of(y))
  estimate <- a$variance / b$variance
  .assume(.rank(x) == 1L & .rank(y) == 1L, "`var.test()` is given a matrix")
  .slow_in_r(.assume(.is_spread(a) & .is_spread(b), "the data are all but constant, or extreme"))
  df <- c(`num df` = length(x) - 1L, `denom df` = length(y) - 1L)
  f <- estimate / .scalar(ratio)
  below <- pf(f, df[[1L]], df[[2L]])
  side <- .side(alternative, below - 0.5)
  end <- function(p) estimate / qf(p, df[[1L]], df[[2L]])
  interval <- function(tail = if (alternative == "two.sided") (1 - level) / 2 else 1 - level) {
    c(
      if (alternative == "less") 0 else end(1 - tail),
      if (alternative == "greater") Inf else end(tail)
    )
  }
  p <- (1 + (alternative == "two.sided")) * (if (side < 0) below else 1 - below)
  .object(.instance(statistic = c(F = f), parameter = df, p.value = p),
    conf.int = .obscure(interval()), estimate = c(`ratio of variances` = estimate),
    null.value = NA, alternative = NA, method = NA, data.name = NA
  )
}

.is_spread <- function(a) a$variance > 1e-12 * a$mean^2 & a$variance > 1e-100 & a$variance < 1e100

# By Royston's approximations to the weights and to the distribution of W (1992; Algorithm AS R94).
shapiro.test <- function(x) {
  values <- .sample_of(x)
  n <- length(values)
  .assume(.rank(x) == 1L & n > 3L & n <= 5000L, "`shapiro.test()` is not given 4 to 5,000 numbers")
  a <- .moments(values)
  .slow_in_r(.assume(.is_spread(a), "the data are all but constant, or extreme"))
  sorted <- .sort(values, 1L, n)
  half <- seq_len(n %/% 2L)
  w <- sum(.shapiro_weights(n) * (sorted[n + 1L - half] - sorted[half]))^2 / (a$variance * (n - 1))
  .assume(w < 1 - 1e-6, "a sample is all but perfectly normal")
  z <- if (n <= 11L) {
    y <- -log(.positive(0.459 * n - 2.273 - log(1 - w)))
    (y - .polynomial(n, 0.544, -0.39978, 0.025054, -6.714e-4)) /
      exp(.polynomial(n, 1.3822, -0.77857, 0.062767, -0.0020322))
  } else {
    (log(1 - w) - .polynomial(log(n), -1.5861, -0.31082, -0.083751, 0.0038915)) /
      exp(.polynomial(log(n), -0.4803, -0.082676, 0.0030302))
  }
  .object(.instance(statistic = c(W = w), p.value = pnorm(-z)), method = NA, data.name = NA)
}

# Of the upper half of the sample, the largest first. All but one or two are normal scores.
.shapiro_weights <- function(n) {
  scores <- -qnorm((seq_len(n %/% 2L) - 0.375) / (n + 0.25))
  total <- 2 * sum(scores^2)
  u <- 1 / sqrt(n)
  ends <- scores[1:2] / sqrt(total) + c(
    .polynomial(u, 0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
    .polynomial(u, 0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633)
  )
  count <- if (n > 5L) 2L else 1L
  of_ends <- function(x) 2 * (x[[1L]]^2 + (count - 1L) * x[[2L]]^2)
  divisor <- sqrt((total - of_ends(scores)) / (1 - of_ends(ends)))
  .generate(length(scores), function(i) if (i <= count) ends[[i]] else scores[[i]] / divisor)
}

.polynomial <- function(x, first, ...) {
  if (length(list(...)) == 0L) first else first + x * .polynomial(x, ...)
}
