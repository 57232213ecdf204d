case("life_expectancy_by_year", tier = 2,
  f = function(mx, radix = 1e5) {
    life_table <- function(m) {
      n <- length(m)
      ax <- c(0.07 + 1.7 * m[1], rep(0.5, n - 1))
      qx <- m / (1 + (1 - ax) * m)
      qx[n] <- 1
      lx <- radix * cumprod(c(1, 1 - qx[-n]))
      dx <- -diff(c(lx, 0))
      Lx <- lx - (1 - ax) * dx
      Lx[n] <- lx[n] / m[n]
      list(lx = lx, ex = rev(cumsum(rev(Lx))) / lx)
    }
    e0 <- e65 <- numeric(ncol(mx))
    for (year in seq_len(ncol(mx))) {
      lt <- life_table(mx[, year])
      e0[year] <- lt$ex[1]
      e65[year] <- lt$ex[66]
    }
    ts(cbind(e0, e65), start = 1980)
  },
  args = function() list(mx = outer(0.0004 + 0.00004 * exp(0.092 * 0:95), 0.985^(0:29)) *
                           exp(rnorm(96 * 30, 0, 0.03))))

case("leslie_growth_sensitivity", tier = 2,
  f = function(fertility, survival, delta = 0.01) {
    k <- length(fertility)
    growth <- function(fx, sx, years = 60) {
      L <- matrix(0, k, k)
      L[1, ] <- fx
      L[cbind(2:k, 1:(k - 1))] <- sx
      n <- rep(1 / k, k)
      for (y in seq_len(years)) {
        n <- L %*% n
        lambda <- sum(n)
        n <- n / lambda
      }
      lambda
    }
    base <- growth(fertility, survival)
    elasticity <- unlist(lapply(seq_along(survival), function(a) {
      (growth(fertility, replace(survival, a, survival[a] * (1 + delta))) / base - 1) / delta
    }))
    list(lambda = base, elasticity = elasticity)
  },
  args = function() list(fertility = c(0, 0, 0.1, 0.4, 0.5, 0.3, 0.1, 0.02, 0, 0),
                         survival = runif(9, 0.85, 0.99)),
  tolerance = 1e-8)
