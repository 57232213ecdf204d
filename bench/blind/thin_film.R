# The reflectance spectrum of a stack of transparent coatings, by the characteristic matrix method.
workload(
  kind = "map",
  f = function(wavelength, index, dispersion, thickness, substrate) {
    m11 <- m22 <- rep(1, length(wavelength))
    m12 <- m21 <- rep(0, length(wavelength)) # imaginary parts: the real parts stay zero
    for (layer in seq_along(thickness)) {
      n <- index[layer] + dispersion[layer] / wavelength^2
      phase <- 2 * pi * n * thickness[layer] / wavelength
      cosine <- cos(phase)
      sine <- sin(phase)
      new11 <- m11 * cosine - m12 * n * sine
      m12 <- m11 * sine / n + m12 * cosine
      new21 <- m21 * cosine + m22 * n * sine
      m22 <- m22 * cosine - m21 * sine / n
      m11 <- new11
      m21 <- new21
    }
    reflected <- (m11 - substrate * m22)^2 + (substrate * m12 - m21)^2
    incident <- (m11 + substrate * m22)^2 + (substrate * m12 + m21)^2
    reflected / incident
  },
  args = function(scale = 1) {
    set.seed(111)
    index <- rep(c(2.25, 1.45), 20)
    list(
      wavelength = seq(380, 1100, length.out = round(35000 * scale)), index = index,
      dispersion = rep(c(45000, 3600), 20), thickness = runif(40, 500, 700) / 4 / index,
      substrate = 1.52
    )
  }
)
