# ANOSIM's R statistic on ranked Bray-Curtis dissimilarities, for each given labelling of the sites.
workload(
  kind = "nested",
  f = function(abundance, labellings) {
    n <- nrow(abundance)
    d <- matrix(0, n, n)
    for (i in seq_len(n - 1)) {
      for (j in (i + 1):n) {
        d[j, i] <- sum(abs(abundance[i, ] - abundance[j, ])) / sum(abundance[i, ] + abundance[j, ])
      }
    }
    pair <- lower.tri(d)
    ranks <- rank(d[pair])
    statistic <- apply(labellings, 2, function(habitat) {
      within <- outer(habitat, habitat, "==")[pair]
      (mean(ranks[!within]) - mean(ranks[within])) / (length(ranks) / 2)
    })
    list(statistic = statistic, p_value = mean(statistic >= statistic[1]))
  },
  args = function(scale = 1) {
    set.seed(108)
    habitat <- rep(1:5, each = 40)
    typical <- matrix(rlnorm(5 * 60, rep(rnorm(60, 1), each = 5), 0.1), 5)
    abundance <- matrix(as.numeric(rnbinom(200 * 60, size = 1, mu = typical[habitat, ])), 200)
    shuffled <- replicate(round(5000 * scale), sample(habitat))
    list(abundance = abundance, labellings = cbind(habitat, shuffled, deparse.level = 0))
  }
)
