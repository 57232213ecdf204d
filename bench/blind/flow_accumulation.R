# Cells that drain through each cell of an elevation model, with flow down the steepest of 8 slopes.
workload(
  kind = "routing",
  f = function(elevation) {
    rows <- nrow(elevation)
    cols <- ncol(elevation)
    di <- c(-1, 0, 1, -1, 1, -1, 0, 1)
    dj <- c(-1, -1, -1, 0, 0, 1, 1, 1)
    run <- sqrt(di^2 + dj^2)
    receiver <- matrix(0, rows, cols)
    for (j in 2:(cols - 1)) {
      for (i in 2:(rows - 1)) {
        slope <- (elevation[i, j] - elevation[cbind(i + di, j + dj)]) / run
        k <- which.max(slope)
        if (slope[k] > 0) receiver[i, j] <- i + di[k] + (j + dj[k] - 1) * rows
      }
    }
    area <- matrix(1, rows, cols)
    for (cell in order(elevation, decreasing = TRUE)) {
      below <- receiver[cell]
      if (below > 0) area[below] <- area[below] + area[cell]
    }
    area
  },
  args = function(scale = 1) {
    set.seed(112)
    n <- round(650 * sqrt(scale))
    terrain <- outer(seq_len(n), seq_len(n), function(i, j) {
      200 + 0.4 * i + 12 * sin(j / 23 + sin(i / 41)) + 5 * cos(i / 17) * sin(j / 11)
    })
    list(elevation = terrain + rnorm(n * n, sd = 0.1))
  }
)
