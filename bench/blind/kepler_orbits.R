# Chi-squared of a star's radial velocities under each trial orbit, solving Kepler's equation.
workload(
  kind = "divergent",
  f = function(time, velocity, error, period, ecc, omega, phase, amplitude) {
    eccentric_anomaly <- function(m, e) {
      anomaly <- m + 0.85 * e * sign(pi - m)
      repeat {
        delta <- (anomaly - e * sin(anomaly) - m) / (1 - e * cos(anomaly))
        anomaly <- anomaly - delta
        if (max(abs(delta)) < 1e-10) break
      }
      anomaly
    }
    chi_squared <- function(p, e, w, m0, k) {
      anomaly <- eccentric_anomaly((2 * pi * time / p + m0) %% (2 * pi), e)
      nu <- 2 * atan(sqrt((1 + e) / (1 - e)) * tan(anomaly / 2))
      model <- k * (cos(nu + w) + e * cos(w))
      sum(((velocity - model) / error)^2)
    }
    mapply(chi_squared, period, ecc, omega, phase, amplitude)
  },
  args = function(scale = 1) {
    set.seed(104)
    n <- round(3000 * scale)
    time <- sort(runif(80, 0, 1500))
    error <- runif(80, 1, 3)
    list(
      time = time, velocity = 25 * sin(time / 11) + rnorm(80, sd = error), error = error,
      period = exp(runif(n, log(3), log(500))), ecc = 0.95 * rbeta(n, 0.9, 3),
      omega = runif(n, 0, 2 * pi), phase = runif(n, 0, 2 * pi), amplitude = runif(n, 5, 50)
    )
  }
)
