# Kendall's tau, spelled with vectors that shrink from one iteration to the next.
workload(
  kind = "nested",
  f = function(x, y) {
    n <- length(x)
    s <- 0
    for (i in 1:(n - 1)) {
      later <- (i + 1):n
      s <- s + sum(sign(x[later] - x[i]) * sign(y[later] - y[i]))
    }
    s / choose(n, 2)
  },
  args = function(scale = 1) {
    set.seed(26)
    x <- rnorm(round(16000 * sqrt(scale)))
    list(x = x, y = x + rnorm(length(x)))
  }
)
