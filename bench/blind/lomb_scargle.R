# Normalised Lomb-Scargle periodogram of an unevenly sampled light curve.
workload(
  kind = "spectral",
  f = function(time, flux, frequencies) {
    y <- flux - mean(flux)
    power <- sapply(2 * pi * frequencies, function(omega) {
      tau <- atan2(sum(sin(2 * omega * time)), sum(cos(2 * omega * time))) / (2 * omega)
      co <- cos(omega * (time - tau))
      si <- sin(omega * (time - tau))
      sum(y * co)^2 / sum(co^2) + sum(y * si)^2 / sum(si^2)
    })
    power / (2 * var(flux))
  },
  args = function(scale = 1) {
    set.seed(101)
    time <- sort(runif(500, 0, 400))
    list(
      time = time,
      flux = 12 + 0.3 * sin(2 * pi * time / 3.7) + rnorm(500, sd = 0.2),
      frequencies = exp(seq(log(0.01), log(5), length.out = round(4000 * scale)))
    )
  }
)
