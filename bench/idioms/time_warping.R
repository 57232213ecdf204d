# The dynamic time warping distance from a query to each column, keeping two rows of the table.
workload(
  kind = "nested",
  f = function(series, query) {
    warp <- function(a, b) {
      previous <- c(0, rep(Inf, length(b)))
      for (i in seq_along(a)) {
        current <- rep(Inf, length(b) + 1)
        for (j in seq_along(b)) {
          current[j + 1] <- abs(a[i] - b[j]) + min(previous[j], previous[j + 1], current[j])
        }
        previous <- current
      }
      previous[length(b) + 1]
    }
    sapply(seq_len(ncol(series)), function(k) warp(series[, k], query))
  },
  args = function(scale = 1) {
    set.seed(27)
    list(series = matrix(rnorm(150 * round(2000 * scale)), 150), query = rnorm(150))
  }
)
