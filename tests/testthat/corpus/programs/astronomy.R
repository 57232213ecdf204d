case("phase_dispersion_periods", tier = 2,
  f = function(lc, periods, nbins = 8) {
    theta <- sapply(periods, function(P) {
      phase <- (lc$time / P) %% 1
      bin <- floor(phase * nbins) + 1
      pooled <- 0
      dof <- 0
      for (b in unique(bin)) {
        m <- lc$mag[bin == b]
        if (length(m) < 2) next
        pooled <- pooled + (length(m) - 1) * var(m)
        dof <- dof + length(m) - 1
      }
      pooled / dof / var(lc$mag)
    })
    message(sprintf("best period: %.3f d", periods[which.min(theta)]))
    invisible(theta)
  },
  args = function() {
    time <- sort(runif(80, 0, 40))
    list(lc = data.frame(time, mag = 12 + 0.4 * sin(2 * pi * time / 2.7) + rnorm(80, 0, 0.05)),
         periods = seq(2, 4, by = 0.04))
  })

case("sigma_clipped_stack", tier = 2,
  f = function(frames, kappa = 3) {
    clipped_mean <- function(v) {
      repeat {
        good <- abs(v - median(v)) <= kappa * mad(v)
        if (all(good) || sum(good) < 3) break
        v <- v[good]
      }
      mean(v)
    }
    apply(frames, c(1, 2), clipped_mean)
  },
  args = function() {
    frames <- array(rnorm(12 * 10 * 9, 1000, 15), c(12, 10, 9))
    frames[sample(length(frames), 25)] <- 6e4
    list(frames = frames)
  })

case("supernova_likelihood_grid", tier = 4,
  f = function(sn, Om = seq(0.1, 0.5, 0.1), w = seq(-1.4, -0.6, 0.2), H0 = 70) {
    modulus <- function(z, Om, w) {
      zz <- seq(0, z, length.out = 30)
      invE <- 1 / sqrt(Om * (1 + zz)^3 + (1 - Om) * (1 + zz)^(3 * (1 + w)))
      dc <- sum(diff(zz) * (invE[-1] + invE[-length(invE)]) / 2)
      5 * log10((1 + z) * dc * 299792.458 / H0) + 25
    }
    chi2 <- function(Om, w) sum(((sn$mu - sapply(sn$z, modulus, Om, w)) / sn$err)^2)
    surface <- outer(Om, w, Vectorize(chi2))
    dimnames(surface) <- list(Om = Om, w = w)
    surface - min(surface)
  },
  args = function() {
    z <- runif(25, 0.05, 1.2)
    list(sn = data.frame(z, mu = 43.2 + 5 * log10(z * (1 + 0.6 * z)) + rnorm(25, 0, 0.15), err = 0.15))
  },
  tolerance = 1e-8)
