# Time series.

acf <- function(x, lag.max = NULL, type = "correlation", plot = TRUE) {
  .evaluates(type, x, lag.max, plot)
  .assume(isFALSE(plot), "`acf()` plots")
  .assume(type == "correlation" || type == "covariance", "`type` is partial, or not spelled out")
  .assume(!.is(x, "odd") || !.is_odd_array(x) && !.is(x, "dist"), "`acf()` is given a table")
  .assume(.rank(.without_class(x)) == 1L, "`acf()` is given several series")
  values <- .sample_of(.without_class(x))
  n <- length(values)
  a <- .moments(values)
  .slow_in_r(.assume(.is_spread(a), "the data are all but constant, or extreme"))
  lags <- min(.size(if (is.null(lag.max)) floor(10 * log10(n)) else lag.max), n - 1L) + 1L
  centred <- values - a$mean
  products <- .generate(lags, function(k) {
    total <- 0
    for (i in seq_len(n + 1L - k)) total <- total + centred[[i]] * centred[[i + k - 1L]]
    total
  })
  divisor <- if (type == "correlation") products[[1L]] else n
  .object(.instance(acf = .reshape(products / divisor, lags, 1L, 1L)),
    type = NA, n.used = n, lag = NA, series = NA, snames = NA
  )
}

# The run-in is drawn first, and lasts until the slowest part of the start has shrunk by exp(-6).
arima.sim <- function(model, n, sd = 1) {
  .evaluates(model, n)
  ar <- .lag_weights(model$ar)
  ma <- .lag_weights(model$ma)
  order <- model$order
  .assume(is.null(order) || all(order == c(length(ar), 0, length(ma))), "a series is integrated")
  .slow_in_r(.assume(n >= 1 & n == .size(n), "`n` is not a whole number"))
  skipped <- length(ar) + length(ma) + if (length(ar) > 0L) .run_in(ar) else 0L
  x <- rnorm(skipped + .size(n), sd = .scalar(.effectless(sd)))
  if (length(ma) > 0L) {
    x <- .convolved(x, c(1, ma), 1L, FALSE)
    x[seq_along(ma)] <- 0
  }
  if (length(ar) > 0L) x <- .fed_back(x, ar, NULL)
  .as_odd(x[skipped + seq_len(.size(n))], .made_labels("series_model", .size(n)), "ts")
}

.lag_weights <- function(x) {
  .assume(is.null(x) || is.numeric(x) && all(is.finite(x)), "coefficients are not numbers")
  as.double(x)
}

.run_in <- function(ar) {
  .assume(ar[[length(ar)]] != 0, "the last coefficient is zero")
  root <- if (.expect(length(ar) == 1L)) {
    1 / abs(ar[[1L]])
  } else {
    .in_r("min(Mod(polyroot(c(1, -a))))", 1L, ar, 0)[[1L]]
  }
  steps <- 6 / log(root)
  .assume(root > 1.00001 & abs(steps - round(steps)) > 1e-6, "a series is not clearly stationary")
  as.integer(ceiling(steps))
}
