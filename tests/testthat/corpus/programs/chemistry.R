case("titration_curve", tier = 2,
  f = function(volumes, pKa, Ca = 0.1, Cb = 0.1, Va = 25) {
    Ka <- 10^-pKa
    charge <- function(pH, Vb) {
      h <- 10^-pH
      terms <- cumprod(c(1, Ka / h))
      bound <- sum((seq_along(terms) - 1) * terms) / sum(terms)
      h - 1e-14 / h + (Cb * Vb - Ca * Va * bound) / (Va + Vb)
    }
    solve_pH <- Vectorize(function(Vb) {
      bracket <- c(0, 14)
      while (diff(bracket) > 1e-8) {
        mid <- mean(bracket)
        if (charge(mid, Vb) > 0) bracket[1] <- mid else bracket[2] <- mid
      }
      mean(bracket)
    })
    data.frame(volume = volumes, pH = solve_pH(volumes))
  },
  args = function() list(volumes = seq(0.5, 80, by = 2), pKa = c(2.15, 7.2, 12.35)),
  tolerance = 1e-7)

case("michaelis_menten_plates", tier = 2,
  f = function(rates, conc, maxit = 25) {
    fits <- list()
    for (well in 1:ncol(rates)) {
      v <- rates[, well]
      theta <- c(max(v), median(conc))
      for (it in 1:maxit) {
        denom <- theta[2] + conc
        J <- cbind(conc / denom, -theta[1] * conc / denom^2)
        step <- solve(t(J) %*% J, t(J) %*% (v - theta[1] * conc / denom))
        theta <- theta + drop(step)
        if (max(abs(step / theta)) < 1e-7) break
      }
      fits[[well]] <- list(Vmax = theta[1], Km = theta[2], iterations = it)
    }
    fits
  },
  args = function() {
    conc <- c(0.5, 1, 2, 4, 8, 16, 32)
    list(rates = replicate(24, 10 * conc / (3 + conc) + rnorm(7, 0, 0.2)), conc = conc)
  },
  tolerance = 1e-8)
