# Value function iteration for a household that saves against Markov income: values and policy.
workload(
  kind = "bellman",
  f = function(assets, income, transition, interest, beta, sweeps) {
    value <- matrix(0, length(assets), length(income))
    policy <- value
    for (iter in seq_len(sweeps)) {
      continuation <- beta * value %*% t(transition)
      for (s in seq_along(income)) {
        for (i in seq_along(assets)) {
          consumption <- (1 + interest) * assets[i] + income[s] - assets
          utility <- ifelse(consumption > 0, -1 / consumption, -Inf)
          candidates <- utility + continuation[, s]
          best <- which.max(candidates)
          value[i, s] <- candidates[best]
          policy[i, s] <- assets[best]
        }
      }
    }
    list(value = value, policy = policy)
  },
  args = function(scale = 1) {
    set.seed(105)
    log_income <- seq(-0.8, 0.8, length.out = 7)
    transition <- outer(0.85 * log_income, log_income, function(m, z) dnorm(z, m, 0.25))
    list(
      assets = 30 * seq(0, 1, length.out = round(450 * sqrt(scale)))^2,
      income = exp(log_income), transition = transition / rowSums(transition),
      interest = 0.03, beta = 0.93, sweeps = 60L
    )
  }
)
