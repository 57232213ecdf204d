trial <- withr::with_seed(2, data.frame(
  y = rnorm(48), x = rnorm(48), w = runif(48) + 0.5, k = rpois(48, 3), b = rbinom(48, 1, 0.5),
  g = gl(3, 16, labels = c("a", "b", "c")), s = rep(c("u", "t"), 24)
))

# `code` is evaluated for a few resamples `d[i, ]`.
bootstrap_of <- function(code) {
  eval(bquote(function(d) {
    replicate(2, {
      i <- sample(nrow(d), replace = TRUE)
      .(substitute(code))
    })
  }), globalenv())
}

expect_model <- function(f, ..., is_compiled = TRUE, tolerance = 1e-10) {
  withr::local_options(gpucompile.interpret = TRUE)
  expect_same_as_r(f, list(...), on_device = is_compiled, tolerance = tolerance)
}

test_that("a bootstrap of lm() runs as a kernel", {
  f <- function(d, rows) apply(rows, 2, function(i) coef(lm(y ~ x, data = d[i, ])))
  rows <- withr::with_seed(1, replicate(20, sample(48, replace = TRUE)))
  expect_parallel(expect_same_as_r(f, list(trial, rows), tolerance = 1e-10))
})

test_that("terms are coded and named as in R", {
  expect_model(bootstrap_of(coef(lm(y ~ x * g + I(x^2) + s, d[i, ], weights = w))), trial)
  expect_model(bootstrap_of(lm(y ~ 0 + x + factor(b) + I(k > 2) + offset(w), d[i, ])$coef), trial)
  expect_model(bootstrap_of(coef(lm(y ~ . - w, d[i, ]))), trial[1:4])
  f <- function(m) sapply(1:2, function(k) coef(lm(m[, 1]^k ~ m[, 2:3] + scale(m[, 4]))))
  expect_model(f, as.matrix(trial[1:4]))
})

test_that("a factor that an `if` has chosen names its coefficients", {
  expect_model(trial, f = function(d) {
    sapply(1:2, function(j) {
      group <- if (j > 1) d$g else d$g[48:1]
      coef(lm(d$y ~ group))
    })
  })
})

test_that("what is asked of a linear model is R's", {
  expect_model(bootstrap_of({
    fit <- lm(y ~ x + g, d[i, ], weights = w)
    s <- summary(fit)
    c(
      s$coef["gb", ], s$r.squared, s$adj.r.squared, s$fstatistic, sigma(fit), vcov(fit), AIC(fit),
      confint(fit, "x", 0.9)[1, ], sum(resid(fit)^2), mean(d$y[-i] - predict(fit, d[-i, ]))
    )
  }), trial)
  expect_model(function(d) sapply(1:2, function(i) predict(lm(y ~ x, d[-i, ]), d[i, ])), trial)
  expect_model(function(d) sapply(1:2, function(k) resid(lm(mpg ~ I(wt^k), d))), mtcars)
})

test_that("models are compared as anova() does", {
  expect_model(bootstrap_of({
    small <- lm(y ~ x, d[i, ], weights = w)
    large <- lm(y ~ x * g, d[i, ], weights = w)
    table <- anova(small, large)
    c(table$Res.Df, table$RSS, table[2, "Sum of Sq"], table$F, anova(large, small)[2, 6])
  }), trial)
  expect_model(bootstrap_of({
    table <- anova(glm(k ~ 1, poisson, d[i, ]), glm(k ~ x + g, poisson, d[i, ]), test = "Chisq")
    c(table[[1]], table[[2]], table$Df, table$Deviance, table[["Pr(>Chi)"]])
  }), trial)
  unlike <- bootstrap_of(anova(lm(y ~ x, d[i, ]), lm(w ~ 1, d[i, ]))$F)
  whole <- function(d) lapply(1:2, function(i) anova(lm(y ~ g, d[-i, ])))
  classed <- bootstrap_of(inherits(anova(lm(y ~ g, d[i, ]))[1:2, ], "anova"))
  listed <- function(d) lapply(1:2, function(i) as.list(anova(lm(y ~ g, d[-i, ]))))
  for (f in c(unlike, whole, classed, listed)) expect_model(f, trial, is_compiled = FALSE)
})

test_that("a prediction uses the polynomials of the fitted data", {
  expect_model(bootstrap_of(coef(lm(y ~ poly(x, 3) * s + poly(w, 2, raw = TRUE), d[i, ]))), trial)
  expect_model(trial, f = function(d) {
    sapply(1:4, function(j) as.vector(predict(lm(y ~ poly(x, j), d[-(1:5), ]), d[1:5, ])))
  })
  expect_model(bootstrap_of(coef(lm(y ~ poly(b, 2), d[i, ]))), trial, is_compiled = FALSE)
  poly <- function(x, degree) x^degree
  f <- function(d) sapply(1:2, function(i) coef(lm(y ~ poly(x, 2), d[-i, ])))
  expect_model(f, trial, is_compiled = FALSE)
})

test_that("rows with NA are left out", {
  gappy <- within(trial, {
    y[c(3, 20)] <- NA
    g[7] <- NA
    w[11] <- NaN
  })
  expect_model(bootstrap_of({
    fit <- lm(y ~ x + g, d[i, ], weights = w)
    c(coef(fit), nobs(fit), sigma(fit), t.test(y ~ s, d[i, ])$p.value)
  }), gappy)
  expect_model(bootstrap_of(coef(glm(cbind(k, b + 1) ~ y, binomial, d[i, ]))), gappy)
  resids <- function(d) lapply(1:2, function(k) resid(lm(y ~ I(x^k), d)))
  powers <- bootstrap_of(coef(lm(y ~ poly(x, 2), d[i, ])))
  for (f in c(resids, powers)) expect_model(f, gappy, is_compiled = FALSE)
  slopes <- function(d) sapply(1:2, function(k) coef(lm(y ~ I(x^k) + g, d)))
  expect_model(slopes, within(trial, y[g == "b"] <- NA), is_compiled = FALSE)
  for (action in c("na.fail", "na.exclude")) {
    withr::local_options(na.action = action)
    expect_model(bootstrap_of(length(resid(lm(y ~ x, d)))), gappy, is_compiled = FALSE)
  }
})

test_that("predictions have R's intervals, and rows their influence", {
  expect_model(trial, f = function(d) {
    lapply(1:2, function(k) {
      fit <- lm(y ~ I(x^k) + g, d)
      predict(fit, d, interval = "prediction") +
        predict(fit, d, interval = "confidence", level = 0.8)
    })
  })
  expect_model(bootstrap_of({
    fit <- lm(y ~ x * g, d[i, ], weights = w)
    as.vector(hatvalues(fit) + rstandard(fit) + rstudent(fit) + cooks.distance(fit))
  }), trial)
})

test_that("a model is fitted to each part of a split data frame", {
  slopes <- function(d) sapply(split(d, d$s), function(part) coef(lm(y ~ x, part))[2])
  expect_model(slopes, trial[c("y", "x", "s")])
  expect_model(trial[1:2], f = function(d) {
    replicate(2, mean(do.call(rbind, lapply(sample(5), function(i) tail(head(d, 9 * i), 4)))$y))
  })
})

test_that("a test may warn under suppressWarnings() alone", {
  small <- function(k) chisq.test(matrix(k + 1:4, 2))$p.value
  muffled <- function(k) suppressWarnings(small(k))
  caught <- function(k) suppressWarnings(tryCatch(small(k), warning = function(w) -1))
  each <- function(f) sapply(1:2, f)
  expect_model(each, muffled)
  for (f in c(caught, function(k) muffled(k) + small(k))) expect_model(each, f, is_compiled = FALSE)
})

test_that("glm() takes R's steps", {
  expect_model(bootstrap_of({
    fit <- try(glm(b ~ x + g, binomial, d[i, ]))
    stopifnot(!inherits(fit, "try-error"), fit$converged)
    c(coef(summary(fit)), fit$aic, fit$null.deviance, fit$iter, sum(resid(fit)^3))
  }), trial)
  expect_model(bootstrap_of(logLik(glm(cbind(k, b + 1) ~ x, binomial(probit), d[i, ]))), trial)
  expect_model(bootstrap_of({
    predict(glm(k ~ x + offset(log(w)), "poisson", d[i, ]), d, type = "response")
  }), trial)
})

test_that("glm() draws its data twice, as R does", {
  f <- function(d) replicate(2, coef(glm(w ~ x, data = d[sample(48, replace = TRUE), ])))
  expect_model(f, trial)
})

test_that("a formula may be an argument, and a fit a variable that nothing sees", {
  f <- function(formula, d) {
    whole <- lm(formula, d)
    slopes <- numeric(3)
    for (b in 1:3) {
      d$y <- fitted(whole) + sample(resid(whole))
      fit <- lm(formula, d)
      slopes[b] <- coef(fit)[2]
    }
    slopes - coef(whole)[[2]]
  }
  g <- expect_model(f, y ~ x, trial)
  with_power <- function(power) y ~ I(w^power)
  for (formula in list(with_power(2), with_power(3))) {
    expect_equal(withr::with_seed(1, g(formula, trial)), withr::with_seed(1, f(formula, trial)))
  }
})

test_that("a fit that leaves the function keeps the frame's variables", {
  f <- function(d) {
    whole <- lm(y ~ x, d)
    total <- 0
    for (b in 1:3) {
      square <- b^2
      total <- total + square
    }
    whole
  }
  skip_without_device()
  expect_equal(environment(formula(compile_for_host(f)(trial)))$square, 9)
})

test_that("R fits whatever is not covered", {
  slopes <- bootstrap_of(coef(lm(y ~ x + g, d[i, ])))
  unusual <- list(
    transform(trial, g = as.ordered(g)), transform(trial, x = c(Inf, x[-1])),
    transform(trial, x = as.numeric(g == "b")), transform(trial, g = factor(g, letters[1:4]))
  )
  for (d in unusual) expect_model(slopes, d, is_compiled = FALSE)
  withr::with_options(
    list(contrasts = c("contr.sum", "contr.poly")), expect_model(slopes, trial, is_compiled = FALSE)
  )
  for (f in list(
    bootstrap_of(coef(glm(x > 0 ~ x, binomial, d[i, ]))), bootstrap_of(resid(lm(y ~ x, d[i, ]))),
    bootstrap_of(summary(lm(I(2 * x) ~ x, d[i, ]))$sigma), bootstrap_of(glm(s ~ x, binomial, d)$aic)
  )) {
    expect_model(f, trial, is_compiled = FALSE)
  }
})

test_that("a method for models is called", {
  f <- function(d) sapply(1:2, function(i) coef(lm(y ~ x, d[-i, ])))
  environment(f) <- list2env(list(coef.lm = function(object, ...) 7), parent = globalenv())
  expect_model(f, trial, is_compiled = FALSE)
})

test_that("tests take formulas, ranks and tables", {
  expect_model(bootstrap_of({
    means <- t.test(y ~ sample(s), d)
    c(means$p.val, means$estimate, cor.test(~ x + y, d)$statistic, t.test(I(y * x) ~ b, d)$stderr)
  }), trial)
  expect_model(bootstrap_of(c(
    wilcox.test(k[i] ~ b, d, exact = FALSE)$p.value, wilcox.test(rnorm(49), d$y, "less")$p.value,
    wilcox.test(rnorm(48), d$x, paired = TRUE)$p.value, chisq.test(table(d$x > 0, d$s))$p.value
  )), trial, tolerance = 1e-12)
  expect_model(bootstrap_of(wilcox.test(k[i] ~ b, d)$p.value), trial, is_compiled = FALSE)
})

test_that("optim() takes R's steps", {
  valley <- function(p, a) a * (p[2] - p[1] * p[1]) * (p[2] - p[1] * p[1]) + abs(1 - p[1])
  slope <- function(p, a) c(-2 * p[1], 1) * 2 * a * (p[2] - p[1] * p[1]) - c(sign(1 - p[1]), 0)
  f <- function(n) {
    lapply(1:n, function(i) {
      start <- c(u = rnorm(1), v = i)
      scaled <- list(parscale = 1:2, fnscale = 3, maxit = 30)
      list(
        optim(start, valley, a = i), optim(start, valley, a = i, method = "BFGS", hessian = TRUE),
        optim(start, valley, slope, a = i, method = "BFGS", control = scaled)
      )
    })
  }
  expect_model(f, 20, tolerance = 0)
  f <- function(n) sapply(1:n, function(i) optim(i, function(p) p * p)$par)
  expect_model(f, 2, is_compiled = FALSE)
})

test_that("a prediction for one row of a tibble is named as R names it", {
  skip_if_not_installed("tibble")
  f <- function(d) sapply(1:3, function(i) predict(lm(y ~ x, d), d[i, ]))
  d <- data.frame(x = c(1, 2, 4, 7, 8), y = c(2, 1, 5, 6, 11))
  expect_same_on_host(f, list(d), list(tibble::as_tibble(d)), on_device = FALSE, tolerance = 1e-10)
})
