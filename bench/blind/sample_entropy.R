# Multiscale sample entropy of a series of heartbeat intervals.
workload(
  kind = "matching",
  f = function(intervals, m, scales) {
    r <- 0.15 * sd(intervals)
    sapply(seq_len(scales), function(width) {
      blocks <- length(intervals) %/% width
      x <- colMeans(matrix(intervals[seq_len(blocks * width)], nrow = width))
      n <- blocks - m
      shorter <- 0
      longer <- 0
      for (i in seq_len(n - 1)) {
        for (j in (i + 1):n) {
          k <- 0
          while (k <= m && abs(x[i + k] - x[j + k]) <= r) {
            k <- k + 1
          }
          if (k >= m) shorter <- shorter + 1
          if (k > m) longer <- longer + 1
        }
      }
      -log(longer / shorter)
    })
  },
  args = function(scale = 1) {
    set.seed(111)
    n <- round(9000 * sqrt(scale))
    drift <- as.numeric(arima.sim(list(ar = 0.9), n, sd = 0.015))
    intervals <- 0.85 + drift + 0.02 * sin(seq_len(n) * 1.4) + rnorm(n, sd = 0.01)
    list(intervals = intervals, m = 2L, scales = 5L)
  }
)
