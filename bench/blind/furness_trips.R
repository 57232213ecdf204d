# Balances a gravity model of trips between zones to its row and column totals (Furness's method).
workload(
  kind = "linalg",
  f = function(cost, origins, destinations, beta, rounds) {
    trips <- exp(-beta * cost)
    for (k in seq_len(rounds)) {
      trips <- trips * (origins / rowSums(trips))
      trips <- sweep(trips, 2, destinations / colSums(trips), "*")
    }
    list(trips = trips, mean_cost = sum(trips * cost) / sum(trips))
  },
  args = function(scale = 1) {
    set.seed(109)
    zones <- round(700 * sqrt(scale))
    cost <- 2 + 1.3 * unname(as.matrix(dist(matrix(runif(2 * zones, 0, 50), zones))))
    origins <- rlnorm(zones, 6, 0.5)
    jobs <- rlnorm(zones, 6, 1)
    list(
      cost = cost, origins = origins, destinations = jobs * sum(origins) / sum(jobs),
      beta = 0.12, rounds = 50L
    )
  }
)
