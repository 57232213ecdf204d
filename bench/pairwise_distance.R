# Full matrix of Euclidean distances between the rows of x.
workload(
  kind = "nested",
  f = function(x) {
    n <- nrow(x)
    d <- matrix(0, n, n)
    for (i in 1:n) {
      for (j in 1:n) {
        d[i, j] <- sqrt(sum((x[i, ] - x[j, ])^2))
      }
    }
    d
  },
  args = function(scale = 1) {
    set.seed(6)
    n <- round(2000 * sqrt(scale))
    list(x = matrix(rnorm(n * 30), n, 30))
  })
