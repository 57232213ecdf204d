# The Banzhaf power index of each member of a weighted voting body, by counting coalitions.
workload(
  kind = "nested",
  f = function(votes, quota) {
    swings <- numeric(length(votes))
    for (i in seq_along(votes)) {
      ways <- c(1, numeric(quota - 1)) # coalitions of the others with 0, 1, ... votes
      for (v in votes[-i]) {
        ways <- ways + c(rep(0, v), head(ways, -v))
      }
      swings[i] <- sum(tail(ways, votes[i]))
    }
    swings / sum(swings)
  },
  args = function(scale = 1) {
    set.seed(107)
    share <- rlnorm(100)
    votes <- as.integer(ceiling(4e4 * scale * share / sum(share)))
    list(votes = votes, quota = as.integer(ceiling(0.65 * sum(votes))))
  }
)
