case("bray_curtis_dissimilarity", tier = 2,
  f = function(comm) {
    comm <- as.matrix(comm)
    n <- nrow(comm)
    d <- matrix(0, n, n, dimnames = list(rownames(comm), rownames(comm)))
    for (i in seq_len(n - 1)) {
      for (j in seq(i + 1, n)) {
        shared <- sum(pmin(comm[i, ], comm[j, ]))
        d[i, j] <- d[j, i] <- 1 - 2 * shared / sum(comm[c(i, j), ])
      }
    }
    as.dist(d)
  },
  args = function() list(comm = data.frame(matrix(rpois(24 * 15, 3), 24),
                                           row.names = paste0("plot", 1:24))))

case("rarefaction_curves", tier = 2,
  f = function(counts, depths) {
    expected <- function(x, m) {
      x <- x[x > 0]
      N <- sum(x)
      if (m > N) return(NA_real_)
      sum(1 - exp(lchoose(N - x, m) - lchoose(N, m)))
    }
    curves <- sapply(depths, function(m) apply(counts, 1, expected, m = m))
    colnames(curves) <- paste0("n", depths)
    curves
  },
  args = function() list(counts = matrix(rnbinom(12 * 30, mu = 4, size = 0.7), 12),
                         depths = seq(10, 130, by = 20)))

case("occupancy_model_fit", tier = 4,
  f = local({
    negloglik <- function(par, y, cover) {
      psi <- plogis(par[1] + par[2] * cover)
      p <- plogis(par[3])
      lik <- numeric(nrow(y))
      for (i in 1:nrow(y)) {
        visits <- y[i, !is.na(y[i, ])]
        lik[i] <- psi[i] * prod(dbinom(visits, 1, p)) + (1 - psi[i]) * all(visits == 0)
      }
      -sum(log(lik))
    }
    function(y, cover) {
      fit <- optim(c(int = 0, cover = 0, det = 0), negloglik, y = y, cover = cover, method = "BFGS")
      if (fit$convergence != 0) warning("no convergence")
      structure(list(coef = round(fit$par, 3), aic = 2 * fit$value + 6), class = "occupancy")
    }
  }),
  args = function() {
    cover <- rnorm(50)
    y <- matrix(rbinom(200, 1, 0.5 * rbinom(50, 1, plogis(0.4 + cover))), 50)
    y[sample(200, 10)] <- NA
    list(y = y, cover = cover)
  },
  tolerance = 1e-6)
