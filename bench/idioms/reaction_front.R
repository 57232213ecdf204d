# Time steps of the Fisher equation with fixed ends, spelled with index vectors.
workload(
  kind = "stencil",
  f = function(u, r, growth, steps) {
    inner <- 2:(length(u) - 1)
    for (step in seq_len(steps)) {
      u[inner] <- u[inner] + r * (u[inner - 1] - 2 * u[inner] + u[inner + 1]) +
        growth * u[inner] * (1 - u[inner])
    }
    u
  },
  args = function(scale = 1) {
    set.seed(24)
    list(u = runif(round(4e5 * scale)), r = 0.2, growth = 0.01, steps = 300L)
  }
)
