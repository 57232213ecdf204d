# Opinions on a torus: each cell takes the majority of itself and its four neighbours.
workload(
  kind = "stencil",
  f = function(opinion, rounds) {
    n <- nrow(opinion)
    m <- ncol(opinion)
    for (r in 1:rounds) {
      old <- opinion
      for (i in 1:n) {
        for (j in 1:m) {
          votes <- old[i, j]
          for (d in c(-1, 1)) {
            votes <- votes + old[(i + d - 1) %% n + 1, j] + old[i, (j + d - 1) %% m + 1]
          }
          opinion[i, j] <- as.integer(votes >= 3)
        }
      }
    }
    opinion
  },
  args = function(scale = 1) {
    set.seed(51)
    n <- round(1000 * sqrt(scale))
    list(opinion = matrix(rbinom(n * n, 1, 0.5), n), rounds = 60L)
  })
