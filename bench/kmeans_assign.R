# The assignment step of k-means: the nearest centre to each row of x.
workload(
  kind = "nested",
  f = function(x, centers) {
    k <- nrow(centers)
    cluster <- integer(nrow(x))
    for (i in seq_len(nrow(x))) {
      d <- numeric(k)
      for (j in seq_len(k)) {
        d[j] <- sum((x[i, ] - centers[j, ])^2)
      }
      cluster[i] <- which.min(d)
    }
    cluster
  },
  args = function(scale = 1) {
    set.seed(10)
    n <- round(3e5 * scale)
    list(x = matrix(rnorm(n * 10), n, 10), centers = matrix(rnorm(32 * 10), 32, 10))
  })
