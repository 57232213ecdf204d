# The log-likelihood of an earthquake catalogue under the ETAS model of aftershocks.
workload(
  kind = "nested",
  f = function(time, magnitude, theta, cutoff, horizon) {
    mu <- theta[1]
    lag <- theta[4]
    p <- theta[5]
    productivity <- theta[2] * exp(theta[3] * (magnitude - cutoff))
    intensity <- sapply(time, function(now) {
      past <- time < now
      mu + sum(productivity[past] / (now - time[past] + lag)^p)
    })
    offspring <- productivity * (lag^(1 - p) - (horizon - time + lag)^(1 - p)) / (p - 1)
    sum(log(intensity)) - mu * horizon - sum(offspring)
  },
  args = function(scale = 1) {
    set.seed(110)
    n <- round(1700 * sqrt(scale))
    time <- cumsum(rweibull(n, 0.6))
    list(
      time = time, magnitude = 3 + rexp(n, log(10)), theta = c(0.3, 0.02, 1.4, 0.01, 1.15),
      cutoff = 3, horizon = time[n] + 1
    )
  }
)
