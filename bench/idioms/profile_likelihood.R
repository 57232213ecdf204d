# A Weibull profile log-likelihood on a grid of shapes, spelled with vapply() and helpers.
workload(
  kind = "nested",
  f = function(x, shapes) {
    best_scale <- function(k) mean(x^k)^(1 / k)
    loglik <- function(k, scale) sum(log(k / scale) + (k - 1) * log(x / scale) - (x / scale)^k)
    vapply(shapes, function(k) loglik(k, best_scale(k)), numeric(1))
  },
  args = function(scale = 1) {
    set.seed(23)
    shapes <- seq(0.55, 3.05, length.out = round(400 * sqrt(scale)))
    list(x = rweibull(round(8000 * sqrt(scale)), 1.7, 3), shapes = shapes)
  }
)
