# The mean excess over each threshold, spelled with a logical subset.
workload(
  kind = "nested",
  f = function(x, thresholds) {
    sapply(thresholds, function(u) mean(x[x > u] - u))
  },
  args = function(scale = 1) {
    set.seed(25)
    thresholds <- seq(0, 2, length.out = round(2000 * sqrt(scale)))
    list(x = rexp(round(40000 * sqrt(scale))), thresholds = thresholds)
  }
)
