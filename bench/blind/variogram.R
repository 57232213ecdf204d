# Empirical semivariogram of soil samples: pairs, mean distance and semivariance in each lag class.
workload(
  kind = "pairs",
  f = function(x, y, z, cutoff, lags) {
    n <- length(z)
    width <- cutoff / lags
    pairs <- distance <- squares <- numeric(lags)
    for (i in seq_len(n - 1)) {
      for (j in (i + 1):n) {
        h <- sqrt((x[i] - x[j])^2 + (y[i] - y[j])^2)
        if (h > 0 && h < cutoff) {
          k <- ceiling(h / width)
          pairs[k] <- pairs[k] + 1
          distance[k] <- distance[k] + h
          squares[k] <- squares[k] + (z[i] - z[j])^2
        }
      }
    }
    cbind(pairs = pairs, distance = distance / pairs, gamma = squares / (2 * pairs))
  },
  args = function(scale = 1) {
    set.seed(102)
    n <- round(6000 * sqrt(scale))
    x <- runif(n, 0, 1000)
    y <- runif(n, 0, 1000)
    z <- sin(x / 90) + cos(y / 140) + rnorm(n, sd = 0.4)
    list(x = x, y = y, z = z, cutoff = 450, lags = 15L)
  }
)
