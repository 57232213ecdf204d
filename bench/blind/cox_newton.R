# Fits a Cox proportional hazards model by Newton's method (times sorted, latest first, no ties).
workload(
  kind = "fits",
  f = function(x, status, steps) {
    p <- ncol(x)
    beta <- rep(0, p)
    for (step in seq_len(steps)) {
      risk <- exp(drop(x %*% beta))
      s0 <- 0
      s1 <- score <- numeric(p)
      s2 <- info <- matrix(0, p, p)
      for (i in seq_len(nrow(x))) {
        xi <- x[i, ]
        s0 <- s0 + risk[i]
        s1 <- s1 + risk[i] * xi
        s2 <- s2 + risk[i] * outer(xi, xi)
        if (status[i] == 1) {
          xbar <- s1 / s0
          score <- score + xi - xbar
          info <- info + s2 / s0 - outer(xbar, xbar)
        }
      }
      beta <- beta + solve(info, score)
    }
    list(coef = beta, se = sqrt(diag(solve(info))))
  },
  args = function(scale = 1) {
    set.seed(101)
    n <- round(1e5 * scale)
    x <- matrix(rnorm(n * 6), n)
    death <- rexp(n, exp(drop(x %*% c(0.5, -0.3, 0.2, 0, 0.1, -0.4))))
    censor <- rexp(n, 0.5)
    latest <- order(pmin(death, censor), decreasing = TRUE)
    list(x = x[latest, ], status = as.integer(death <= censor)[latest], steps = 5L)
  }
)
