# Harmonic centrality of each person in a friendship network, by a breadth-first search from each.
workload(
  kind = "graph",
  f = function(from, to, n) {
    friends <- split(c(to, from), factor(c(from, to), levels = seq_len(n)))
    vapply(seq_len(n), function(person) {
      distance <- rep(Inf, n)
      distance[person] <- 0
      frontier <- person
      depth <- 0
      while (length(frontier) > 0) {
        depth <- depth + 1
        reached <- unique(unlist(friends[frontier], use.names = FALSE))
        frontier <- reached[is.infinite(distance[reached])]
        distance[frontier] <- depth
      }
      sum(1 / distance[-person]) / (n - 1)
    }, numeric(1))
  },
  args = function(scale = 1) {
    set.seed(110)
    n <- as.integer(round(1600 * sqrt(scale)))
    from <- rep(seq_len(n), rpois(n, 4))
    to <- (from + sample.int(10, length(from), replace = TRUE) - 1L) %% n + 1L
    distant <- runif(length(from)) < 0.1
    to[distant] <- sample.int(n, sum(distant), replace = TRUE)
    list(from = from, to = to, n = n)
  }
)
