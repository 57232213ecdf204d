case("pedigree_relationship_matrix", tier = 4,
  f = function(ped) {
    stopifnot(is.data.frame(ped), all(c("sire", "dam") %in% names(ped)))
    n <- nrow(ped)
    A <- diag(n)
    for (i in 2:n) {
      s <- ped$sire[i]
      d <- ped[i, "dam"]
      if (!is.na(s) && !is.na(d)) A[i, i] <- 1 + A[s, d] / 2
      for (j in 1:(i - 1)) {
        from.sire <- if (is.na(s)) 0 else A[j, s]
        from.dam <- if (is.na(d)) 0 else A[j, d]
        A[i, j] <- A[j, i] <- (from.sire + from.dam) / 2
      }
    }
    dimnames(A) <- list(ped$id, ped$id)
    list(A = A, inbreeding = diag(A) - 1)
  },
  args = function() {
    parent <- function() c(rep(NA, 6), vapply(6:39, function(k) sample(k, 1), 1L))
    list(ped = data.frame(id = sprintf("cow%02d", 1:40), sire = parent(), dam = parent()))
  })

case("hardy_weinberg_scan", tier = 2,
  f = function(geno) {
    hwe <- function(g) {
      obs <- tabulate(g[!is.na(g)] + 1, nbins = 3)
      n <- sum(obs)
      q <- (obs[2] + 2 * obs[3]) / (2 * n)
      expd <- n * c((1 - q)^2, 2 * q * (1 - q), q^2)
      chisq <- sum((obs - expd)^2 / expd)
      c(maf = min(q, 1 - q), p = pchisq(chisq, df = 1, lower.tail = FALSE))
    }
    res <- as.data.frame(t(apply(geno, 2, hwe)))
    res$fdr <- p.adjust(res$p, "BH")
    res[order(res$p), ]
  },
  args = function() {
    geno <- sapply(runif(60, 0.2, 0.5), function(q) rbinom(80, 2, q))
    geno[sample(length(geno), 50)] <- NA
    colnames(geno) <- paste0("rs", 1000 + 1:60)
    list(geno = geno)
  })

case("linkage_disequilibrium_pruning", tier = 2,
  f = function(G, window = 8L, r2.max = 0.2) {
    keep <- integer(0)
    for (snp in seq_len(ncol(G))) {
      linked <- FALSE
      for (other in tail(keep, window)) {
        if (cor(G[, snp], G[, other])^2 > r2.max) {
          linked <- TRUE
          break
        }
      }
      if (!linked) keep <- c(keep, snp)
    }
    cat(length(keep), "of", ncol(G), "markers kept\n")
    keep
  },
  args = function() {
    G <- matrix(rbinom(60 * 50, 2, 0.4), 60)
    for (j in seq(2, 50, 3)) G[1:45, j] <- G[1:45, j - 1]
    list(G = G)
  })
