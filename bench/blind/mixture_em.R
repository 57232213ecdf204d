# Fits a mixture of normals to the log fluorescence of cells by the EM algorithm.
workload(
  kind = "fits",
  f = function(y, mu, iterations) {
    k <- length(mu)
    sigma <- rep(1, k)
    prop <- rep(1 / k, k)
    for (iter in seq_len(iterations)) {
      dens <- sapply(seq_len(k), function(j) prop[j] * dnorm(y, mu[j], sigma[j]))
      total <- rowSums(dens)
      resp <- dens / total
      size <- colSums(resp)
      prop <- size / length(y)
      mu <- colSums(resp * y) / size
      sigma <- sqrt(colSums(resp * outer(y, mu, "-")^2) / size)
    }
    list(prop = prop, mu = mu, sigma = sigma, loglik = sum(log(total)))
  },
  args = function(scale = 1) {
    set.seed(102)
    n <- round(25000 * scale)
    type <- sample(4, n, replace = TRUE, prob = c(0.4, 0.3, 0.2, 0.1))
    y <- rnorm(n, c(1, 3, 5.5, 8)[type], c(0.6, 0.8, 0.7, 1)[type])
    list(y = y, mu = c(0, 2.5, 5, 7.5), iterations = 30L)
  }
)
