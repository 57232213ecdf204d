# Sen's slope and the Mann-Kendall trend statistic of the yearly temperatures in each grid cell.
workload(
  kind = "order",
  f = function(temperature, year) {
    n <- length(year)
    gap <- outer(year, year, "-")
    later <- lower.tri(gap)
    sd_s <- sqrt(n * (n - 1) * (2 * n + 5) / 18)
    apply(temperature, 1, function(y) {
      change <- outer(y, y, "-")[later]
      s <- sum(sign(change))
      c(median(change / gap[later]), (s - sign(s)) / sd_s)
    })
  },
  args = function(scale = 1) {
    set.seed(103)
    cells <- round(3000 * scale)
    year <- as.numeric(1961:2020)
    trend <- outer(rnorm(cells, 0.02, 0.01), year - 1990)
    list(temperature = 12 + trend + rnorm(length(trend), sd = 0.6), year = year)
  }
)
