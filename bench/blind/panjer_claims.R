# Distribution of total claims with negative binomial counts, by Panjer's recursion, and its tail.
workload(
  kind = "recurrence",
  f = function(severity, size, prob, largest) {
    a <- 1 - prob
    b <- (size - 1) * a
    g <- numeric(largest + 1)
    g[1] <- prob^size
    for (s in seq_len(largest)) {
      j <- seq_len(min(s, length(severity)))
      g[s + 1] <- sum((a + b * j / s) * severity[j] * g[s - j + 1])
    }
    value_at_risk <- which(cumsum(g) >= 0.995)[1] - 1
    list(
      density = g, value_at_risk = value_at_risk,
      stop_loss = sum(pmax(0:largest - value_at_risk, 0) * g)
    )
  },
  args = function(scale = 1) {
    set.seed(108)
    limit <- round(3000 * sqrt(scale))
    severity <- diff(plnorm(seq(0, 20, length.out = limit + 1), 0, 1))
    list(severity = severity / sum(severity), size = 6, prob = 0.15, largest = 12L * limit)
  }
)
