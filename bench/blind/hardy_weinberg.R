# The exact test of Hardy-Weinberg equilibrium at each marker, from its three genotype counts.
workload(
  kind = "divergent",
  f = function(counts) {
    exact_p <- function(genotypes) {
      n <- sum(genotypes)
      observed <- genotypes[2]
      rare <- 2 * min(genotypes[1], genotypes[3]) + observed
      hets <- seq(rare %% 2, rare, by = 2)
      homs <- (rare - hets) / 2
      log_p <- hets * log(2) - lfactorial(hets) - lfactorial(homs) - lfactorial(n - hets - homs)
      p <- exp(log_p - max(log_p))
      sum(p[p <= p[hets == observed] * (1 + 1e-7)]) / sum(p)
    }
    apply(counts, 1, exact_p)
  },
  args = function(scale = 1) {
    set.seed(106)
    markers <- round(16000 * scale)
    q <- runif(markers, 0.01, 0.5)
    n <- rbinom(markers, 1000, 0.98)
    minor <- rbinom(markers, n, q^2)
    het <- rbinom(markers, n - minor, 2 * q / (1 + q))
    list(counts = cbind(n - minor - het, het, minor, deparse.level = 0))
  }
)
