# For each portfolio, the mean of its k worst returns over the scenarios.
workload(
  kind = "order",
  f = function(returns, weights, k) {
    apply(weights, 2, function(w) mean(head(sort(returns %*% w), k)))
  },
  args = function(scale = 1) {
    set.seed(54)
    portfolios <- round(4000 * scale)
    list(
      returns = matrix(rt(2500 * 5, 4), 2500), weights = matrix(runif(5 * portfolios), 5), k = 25L
    )
  })
