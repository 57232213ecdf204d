# Log-likelihood of each site of a DNA alignment on a tree, by Felsenstein's pruning under F81.
workload(
  kind = "tree",
  f = function(alignment, children, branch, base_freq) {
    tips <- ncol(alignment)
    rate <- 1 / (1 - sum(base_freq^2))
    change <- function(len) {
      stay <- exp(-rate * len)
      stay * diag(4) + (1 - stay) * matrix(base_freq, 4, 4, byrow = TRUE)
    }
    partial <- vector("list", 2 * tips - 1)
    for (tip in seq_len(tips)) {
      partial[[tip]] <- diag(4)[, alignment[, tip]]
    }
    for (node in seq_len(nrow(children))) {
      left <- children[node, 1]
      right <- children[node, 2]
      partial[[tips + node]] <- (change(branch[left]) %*% partial[[left]]) *
        (change(branch[right]) %*% partial[[right]])
    }
    log(colSums(base_freq * partial[[2 * tips - 1]]))
  },
  args = function(scale = 1) {
    set.seed(106)
    tips <- 40L
    sites <- round(150000 * scale)
    base_freq <- c(0.3, 0.2, 0.22, 0.28)
    children <- matrix(0L, tips - 1, 2)
    open <- seq_len(tips)
    for (node in seq_len(tips - 1)) {
      children[node, ] <- sample(open, 2)
      open <- c(setdiff(open, children[node, ]), tips + node)
    }
    alignment <- matrix(sample.int(4, sites, TRUE, base_freq), sites, tips)
    mutated <- sample.int(sites * tips, round(0.1 * sites * tips), TRUE)
    alignment[mutated] <- sample.int(4, length(mutated), TRUE, base_freq)
    list(
      alignment = alignment, children = children, branch = rexp(2 * tips - 2, 12),
      base_freq = base_freq
    )
  }
)
