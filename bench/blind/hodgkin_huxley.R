# The firing rate and mean voltage of a Hodgkin-Huxley neuron at each injected current.
workload(
  kind = "ode",
  f = function(currents, dt, steps) {
    gate <- function(x, opening, closing) x + dt * (opening * (1 - x) - closing * x)
    simulate <- function(current) {
      v <- numeric(steps + 1)
      v[1] <- -65
      m <- 0.053
      h <- 0.596
      n <- 0.318
      for (i in seq_len(steps)) {
        u <- v[i]
        ionic <- 120 * m^3 * h * (u - 50) + 36 * n^4 * (u + 77) + 0.3 * (u + 54.4)
        m <- gate(m, 0.1 * (u + 40) / (1 - exp(-(u + 40) / 10)), 4 * exp(-(u + 65) / 18))
        h <- gate(h, 0.07 * exp(-(u + 65) / 20), 1 / (1 + exp(-(u + 35) / 10)))
        n <- gate(n, 0.01 * (u + 55) / (1 - exp(-(u + 55) / 10)), 0.125 * exp(-(u + 65) / 80))
        v[i + 1] <- u + dt * (current - ionic)
      }
      spikes <- sum(diff(v > 0) == 1)
      c(1000 * spikes / (steps * dt), mean(v))
    }
    vapply(currents, simulate, numeric(2))
  },
  args = function(scale = 1) {
    list(currents = seq(2, 30, length.out = max(2, round(150 * scale))), dt = 0.02, steps = 7500L)
  }
)
