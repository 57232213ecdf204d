# Nadaraya-Watson regression, spelled with outer().
workload(
  kind = "nested",
  f = function(x, y, at, h) {
    kernel <- exp(-0.5 * (outer(at, x, "-") / h)^2)
    as.vector(kernel %*% y) / rowSums(kernel)
  },
  args = function(scale = 1) {
    set.seed(22)
    x <- runif(round(5000 * sqrt(scale)), 0, 10)
    at <- seq(0, 10, length.out = round(3000 * sqrt(scale)))
    list(x = x, y = sin(x) + rnorm(length(x)), at = at, h = 0.8)
  }
)
