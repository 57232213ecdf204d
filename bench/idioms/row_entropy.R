# The entropy of the softmax of each row of scores, spelled with apply().
workload(
  kind = "nested",
  f = function(scores) {
    apply(scores, 1, function(row) {
      p <- exp(row - max(row))
      p <- p / sum(p)
      -sum(p * log(p))
    })
  },
  args = function(scale = 1) {
    set.seed(21)
    list(scores = matrix(rnorm(round(2e5 * scale) * 40), ncol = 40))
  }
)
