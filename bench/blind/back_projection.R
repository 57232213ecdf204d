# A CT slice from its filtered sinogram, by back-projection with linear interpolation.
workload(
  kind = "gather",
  f = function(sinogram, angles, size) {
    centre <- (nrow(sinogram) + 1) / 2
    pixels <- seq_len(size) - (size + 1) / 2
    slice <- matrix(0, size, size)
    for (k in seq_along(angles)) {
      position <- outer(pixels * cos(angles[k]), pixels * sin(angles[k]), "+") + centre
      lower <- floor(position)
      weight <- position - lower
      projection <- sinogram[, k]
      slice <- slice + (1 - weight) * projection[lower] + weight * projection[lower + 1]
    }
    slice * pi / length(angles)
  },
  args = function(scale = 1) {
    set.seed(109)
    size <- round(400 * sqrt(scale))
    angles <- (0:239) * pi / 240
    detectors <- ceiling(sqrt(2) * size) + 4
    offset <- seq(-1, 1, length.out = detectors)
    shadow <- outer(offset, angles, function(s, a) {
      sqrt(pmax(0.36 - s^2, 0)) + sqrt(pmax(0.02 - (s - 0.3 * cos(a - 1))^2, 0))
    })
    shadow <- shadow + rnorm(length(shadow), sd = 0.002)
    ramp <- pmin(seq_len(detectors) - 1, detectors:1) / detectors
    sinogram <- Re(mvfft(mvfft(shadow) * ramp, inverse = TRUE))
    list(sinogram = sinogram, angles = angles, size = size)
  }
)
