# Loops of the kinds that statisticians bring, on inputs that take R about half a second. A model
# wrote them, in two batches of 45, before any was tried.

posted("power_ancova",
  f = function(B, n) {
    p <- numeric(B)
    for (b in 1:B) {
      g <- factor(rep(c("ctl", "trt"), each = n))
      base <- rnorm(2 * n)
      y <- 0.5 * base + 0.3 * (g == "trt") + rnorm(2 * n)
      fit <- lm(y ~ g + base)
      p[b] <- summary(fit)$coefficients["gtrt", "Pr(>|t|)"]
    }
    mean(p < 0.05)
  },
  args = function() list(500, 40)
)

posted("confint_cover",
  f = function(B, n) {
    hit <- logical(B)
    for (b in seq_len(B)) {
      x <- runif(n)
      y <- 1 + 2 * x + rnorm(n)
      ci <- confint(lm(y ~ x))["x", ]
      hit[b] <- ci[1] < 2 && 2 < ci[2]
    }
    mean(hit)
  },
  args = function() list(800, 30)
)

posted("anova_F",
  f = function(B) {
    replicate(B, {
      d <- data.frame(g = gl(4, 10), y = rnorm(40))
      anova(lm(y ~ g, data = d))[["Pr(>F)"]][1]
    })
  },
  args = function() list(400)
)

posted("aov_p",
  f = function(B) {
    replicate(B, {
      g <- gl(3, 10)
      y <- rnorm(30) + as.numeric(g) / 4
      summary(aov(y ~ g))[[1]][["Pr(>F)"]][1]
    })
  },
  args = function() list(400)
)

posted("cv_loo",
  f = function(d) {
    e <- numeric(nrow(d))
    for (i in 1:nrow(d)) {
      m <- lm(y ~ poly(x, 2) + z, data = d[-i, ])
      e[i] <- d$y[i] - predict(m, newdata = d[i, ])
    }
    mean(e^2)
  },
  args = function() list(data.frame(x = rnorm(300), z = rnorm(300), y = rnorm(300)))
)

posted("cv_kfold_glm",
  f = function(d, R) {
    acc <- matrix(0, R, 5)
    for (r in 1:R) {
      fold <- sample(rep(1:5, length.out = nrow(d)))
      for (k in 1:5) {
        m <- glm(y ~ x + z, binomial, d[fold != k, ])
        p <- predict(m, d[fold == k, ], type = "response")
        acc[r, k] <- mean((p > 0.5) == d$y[fold == k])
      }
    }
    mean(acc)
  },
  args = function() {
    list(data.frame(x = rnorm(200), z = rnorm(200), y = rbinom(
      200,
      1, 0.5
    )), 50)
  }
)

posted("aic_select",
  f = function(B) {
    k <- integer(B)
    for (b in 1:B) {
      x <- rnorm(50)
      y <- x + 0.3 * x^2 + rnorm(50)
      k[b] <- which.min(c(
        AIC(lm(y ~ x)), AIC(lm(y ~ x + I(x^2))),
        BIC(lm(y ~ 1))
      ))
    }
    table(k)
  },
  args = function() list(400)
)

posted("cor_test",
  f = function(X) {
    p <- matrix(NA, ncol(X), ncol(X))
    for (i in 1:ncol(X)) {
      for (j in 1:ncol(X)) {
        if (i < j) {
          p[i, j] <- cor.test(X[, i], X[, j])$p.value
        }
      }
    }
    p
  },
  args = function() list(matrix(rnorm(50 * 100), 50))
)

posted("fisher_power",
  f = function(B) {
    mean(replicate(B, {
      a <- rbinom(1, 30, 0.3)
      b <- rbinom(1, 30, 0.6)
      fisher.test(matrix(c(a, 30 - a, b, 30 - b), 2))$p.value
    }) < 0.05)
  },
  args = function() list(600)
)

posted("prop_power",
  f = function(B) {
    mean(replicate(B, prop.test(c(rbinom(1, 200, 0.3), rbinom(
      1, 200,
      0.4
    )), c(200, 200))$p.value) < 0.05)
  },
  args = function() list(4000)
)

posted("binom_ci",
  f = function(B) {
    mean(replicate(B, {
      ci <- binom.test(rbinom(1, 40, 0.3), 40)$conf.int
      ci[1] < 0.3 & 0.3 < ci[2]
    }))
  },
  args = function() list(5000)
)

posted("ks_shapiro",
  f = function(B) {
    rowMeans(replicate(B, {
      x <- rt(40, 5)
      c(shapiro.test(x)$p.value, ks.test(x, "pnorm")$p.value)
    }) < 0.05)
  },
  args = function() list(2000)
)

posted("kruskal",
  f = function(B) {
    mean(replicate(B, {
      y <- rexp(45)
      g <- rep(1:3, 15)
      kruskal.test(y, g)$p.value
    }) < 0.05)
  },
  args = function() list(1200)
)

posted("var_test",
  f = function(B) {
    mean(replicate(B, var.test(rnorm(20), rnorm(20, sd = 1.5))$p.value) <
      0.05)
  },
  args = function() list(4000)
)

posted("padjust",
  f = function(B) {
    mean(replicate(B, {
      p <- 2 * pnorm(-abs(rnorm(20, c(rep(3, 4), rep(0, 16)))))
      sum(p.adjust(p, "BH") < 0.05)
    }))
  },
  args = function() list(15000)
)

posted("uniroot_iv",
  f = function(price, K) {
    sapply(seq_along(K), function(i) {
      uniroot(function(s) {
        d1 <- (log(100 / K[i]) + s^2 / 2) / s
        100 * pnorm(d1) - K[i] * pnorm(d1 - s) - price[i]
      }, c(0.01, 3))$root
    })
  },
  args = function() list(runif(8000, 12, 20), runif(8000, 95, 105))
)

posted("integrate_marg",
  f = function(y) {
    sum(sapply(y, function(k) {
      log(integrate(function(u) {
        dpois(k, exp(u)) *
          dnorm(u)
      }, -Inf, Inf)$value)
    }))
  },
  args = function() list(rpois(4000, 2))
)

posted("optimize_boot",
  f = function(x, B) {
    replicate(B, {
      s <- sample(x, replace = TRUE)
      optimize(function(a) sum(dgamma(s, a, a / mean(s), log = TRUE)),
        c(0.1, 20),
        maximum = TRUE
      )$maximum
    })
  },
  args = function() list(rgamma(60, 3), 2500)
)

posted("nls_boot",
  f = function(d, B) {
    t(replicate(B, coef(nls(y ~ a * exp(-b * x), d[sample(nrow(d),
      replace = TRUE
    ), ], list(a = 2, b = 0.5)))))
  },
  args = function() {
    x <- runif(40, 0, 5)
    list(
      data.frame(x, y = 2 * exp(-0.5 * x) + rnorm(40, 0, 0.05)),
      300
    )
  }
)

posted("mvrnorm_sim",
  f = function(B, S) {
    replicate(B, {
      z <- MASS::mvrnorm(30, c(0, 0, 0), S)
      cor(z)[1, 2]
    })
  },
  args = function() list(6000, diag(3) + 0.3)
)

posted("prcomp_boot",
  f = function(X, B) {
    replicate(B, prcomp(X[sample(nrow(X), replace = TRUE), ], scale. = TRUE)$sdev[1])
  },
  args = function() list(matrix(rnorm(400), 80), 2500)
)

posted("aggregate_boot",
  f = function(d, B) {
    replicate(B, {
      s <- d[sample(nrow(d), replace = TRUE), ]
      diff(aggregate(y ~ g, s, mean)$y)
    })
  },
  args = function() {
    list(
      data.frame(g = rep(c("a", "b"), 50), y = rnorm(100)),
      500
    )
  }
)

posted("ave_perm",
  f = function(y, g, B) {
    replicate(B, {
      s <- sample(y)
      sum((s - ave(s, g))^2)
    })
  },
  args = function() list(rnorm(100), rep(1:5, 20), 4000)
)

posted("cut_table",
  f = function(B) {
    replicate(B, {
      x <- rnorm(100)
      o <- table(cut(x, c(-Inf, -1, 0, 1, Inf)))
      e <- 100 * diff(pnorm(c(-Inf, -1, 0, 1, Inf)))
      sum((o - e)^2 / e)
    })
  },
  args = function() list(3000)
)

posted("ecdf_boot",
  f = function(x, B) {
    F0 <- ecdf(x)
    replicate(B, {
      Fb <- ecdf(sample(x, replace = TRUE))
      max(abs(Fb(x) - F0(x)))
    })
  },
  args = function() list(rnorm(100), 3000)
)

posted("approx_loop",
  f = function(x, y, t) {
    s <- numeric(length(t))
    v <- 0
    for (i in seq_along(t)) {
      v <- 0.9 * v + approx(x, y, t[i])$y
      s[i] <- v
    }
    s
  },
  args = function() list(0:50, rnorm(51), runif(15000, 0, 50))
)

posted("approxfun_ode",
  f = function(x, y, n) {
    f <- approxfun(x, y, rule = 2)
    v <- 1
    out <- numeric(n)
    for (i in 1:n) {
      v <- v + 0.001 * (f(i / 1000) - v)
      out[i] <- v
    }
    out
  },
  args = function() list(0:50, rnorm(51), 2e+05)
)

posted("acf_sim",
  f = function(B) {
    replicate(B, {
      x <- arima.sim(list(ar = 0.6), 100)
      acf(x, plot = FALSE)$acf[2]
    })
  },
  args = function() list(1500)
)

posted("rle_streak",
  f = function(B) {
    mean(replicate(B, {
      r <- rle(sample(c("H", "T"), 100, TRUE))
      max(r$lengths[r$values == "H"])
    }))
  },
  args = function() list(25000)
)

posted("poker",
  f = function(B) {
    deck <- expand.grid(rank = 2:14, suit = c("c", "d", "h", "s"))
    n <- 0
    for (b in 1:B) {
      h <- deck[sample(52, 5), ]
      tb <- sort(table(h$rank), decreasing = TRUE)
      if (tb[1] == 3 && tb[2] == 2) {
        n <- n + 1
      }
    }
    n / B
  },
  args = function() list(3000)
)

posted("birthday",
  f = function(B) mean(replicate(B, any(duplicated(sample(365, 23, TRUE))))),
  args = function() list(60000)
)

posted("setdiff_graph",
  f = function(adj) {
    n <- length(adj)
    comp <- rep(0, n)
    k <- 0
    for (s in 1:n) {
      if (comp[s] == 0) {
        k <- k + 1
        q <- s
        while (length(q)) {
          v <- q[1]
          q <- q[-1]
          comp[v] <- k
          q <- union(q, setdiff(adj[[v]], which(comp > 0)))
        }
      }
    }
    comp
  },
  args = function() list(lapply(1:4000, function(i) sample(4000, 2)))
)

posted("merge_dates",
  f = function(a, b) {
    a$n <- 0
    for (i in 1:nrow(a)) {
      a$n[i] <- nrow(subset(b, id == a$id[i] & day >=
        a$day[i] - 30 & day <= a$day[i]))
    }
    a
  },
  args = function() {
    list(data.frame(id = sample(50, 2500, TRUE), day = as.Date("2020-01-01") +
      sample(365, 2500, TRUE)), data.frame(id = sample(
      50, 2000,
      TRUE
    ), day = as.Date("2020-01-01") + sample(365, 2000, TRUE)))
  }
)

posted("grid_list",
  f = function(ns, ds, B) {
    res <- list()
    for (n in ns) {
      for (d in ds) {
        p <- replicate(B, t.test(rnorm(n), rnorm(n, d))$p.value)
        res[[length(res) + 1]] <- data.frame(n = n, d = d, power = mean(p <
          0.05))
      }
    }
    do.call(rbind, res)
  },
  args = function() list(c(10, 20, 40), c(0.2, 0.5, 0.8), 600)
)

posted("trycatch_glm",
  f = function(B) {
    o <- rep(NA_real_, B)
    for (b in 1:B) {
      x <- rnorm(60)
      y <- rpois(60, exp(0.3 * x))
      o[b] <- tryCatch(coef(glm(y ~ x, family = poisson()))[2], error = function(e) NA)
    }
    o
  },
  args = function() list(500)
)

posted("vcov_sandwich",
  f = function(B) {
    t(sapply(1:B, function(b) {
      x <- rnorm(50)
      y <- x + rnorm(50) * abs(x)
      m <- lm(y ~ x)
      X <- model.matrix(m)
      br <- solve(crossprod(X))
      c(sqrt(diag(vcov(m)))[2], sqrt((br %*% crossprod(X * resid(m)) %*%
        br)[2, 2]))
    }))
  },
  args = function() list(600)
)

posted("gibbs_mvn",
  f = function(X, y, S) {
    p <- ncol(X)
    out <- matrix(0, S, p)
    s2 <- 1
    for (s in 1:S) {
      V <- chol2inv(chol(crossprod(X) / s2 + diag(0.01, p)))
      m <- V %*% crossprod(X, y) / s2
      b <- m + t(chol(V)) %*% rnorm(p)
      s2 <- 1 / rgamma(1, length(y) / 2, sum((y - X %*% b)^2) / 2)
      out[s, ] <- b
    }
    out
  },
  args = function() list(matrix(rnorm(300), 100), rnorm(100), 15000)
)

posted("rwish_mahal",
  f = function(S, B) {
    replicate(B, {
      W <- rWishart(1, 10, S)[, , 1]
      mahalanobis(c(1, 1, 1), rep(0, 3), W) + log(det(W))
    })
  },
  args = function() list(diag(3), 10000)
)

posted("kmeans_gap",
  f = function(X, B) replicate(B, kmeans(apply(X, 2, sample), 3)$tot.withinss),
  args = function() list(matrix(rnorm(200), 100), 1500)
)

posted("density_mode",
  f = function(x, B) {
    replicate(B, {
      d <- density(sample(x, replace = TRUE))
      d$x[which.max(d$y)]
    })
  },
  args = function() list(rnorm(100), 1200)
)

posted("strsplit_kmer",
  f = function(s) {
    sapply(s, function(z) {
      ch <- strsplit(z, "")[[1]]
      mean(ch %in% c("G", "C"))
    }, USE.NAMES = FALSE)
  },
  args = function() {
    list(replicate(60000, paste(sample(c("A", "C", "G", "T"), 30, TRUE),
      collapse = ""
    )))
  }
)

posted("weighted_roll",
  f = function(d) {
    for (i in 13:nrow(d)) {
      w <- d[(i - 12):i, ]
      d$beta[i] <- cov(w$a, w$b) / var(w$b)
      d$m[i] <- weighted.mean(w$a, abs(w$b))
    }
    d
  },
  args = function() {
    list(data.frame(
      a = rnorm(4000), b = rnorm(4000), beta = NA,
      m = NA
    ))
  }
)

posted("mad_iqr",
  f = function(B) {
    apply(replicate(B, {
      x <- rcauchy(25)
      c(mad(x), IQR(x), mean(x, trim = 0.2), fivenum(x)[2])
    }), 1, sd)
  },
  args = function() list(3000)
)

posted("rmultinom_wf",
  f = function(G, R) {
    f <- numeric(R)
    for (r in 1:R) {
      p <- rep(0.25, 4)
      for (g in 1:G) p <- as.vector(rmultinom(1, 100, p)) / 100
      f[r] <- sum(p > 0)
    }
    f
  },
  args = function() list(200, 1000)
)

posted("combn_exact",
  f = function(x, k) {
    mean(apply(combn(length(x), k), 2, function(i) mean(x[i]) - mean(x[-i])) >
      0.3)
  },
  args = function() list(rnorm(18), 9)
)

posted("nn_match",
  f = function(a, b) {
    idx <- integer(nrow(a))
    for (i in seq_len(nrow(a))) {
      d <- sqrt((b$x - a$x[i])^2 + (b$y - a$y[i])^2)
      d[b$used] <- Inf
      j <- which(d == min(d))[1]
      idx[i] <- j
      b$used[j] <- TRUE
    }
    idx
  },
  args = function() {
    list(data.frame(x = runif(3000), y = runif(3000)), data.frame(
      x = runif(6000),
      y = runif(6000), used = FALSE
    ))
  }
)

posted("month_loop",
  f = function(d) {
    d$q <- NA
    for (i in 1:nrow(d)) {
      d$q[i] <- if (as.numeric(format(
        d$day[i],
        "%m"
      )) <= 6) {
        d$v[i]
      } else {
        -d$v[i]
      }
    }
    d
  },
  args = function() list(data.frame(day = as.Date("2020-01-01") + 1:12000, v = rnorm(12000)))
)

posted("group_unique",
  f = function(d) {
    out <- NULL
    for (g in unique(d$id)) {
      s <- d[d$id == g, ]
      s$c <- cumsum(s$v)
      out <- rbind(out, s)
    }
    out
  },
  args = function() list(data.frame(id = rep(1:800, each = 10), v = rnorm(8000)))
)

posted("group_split",
  f = function(d) sapply(split(d, d$id), function(s) coef(lm(v ~ t, s))[2]),
  args = function() list(data.frame(id = rep(1:800, each = 10), t = 1:10, v = rnorm(8000)))
)

posted("by_group",
  f = function(d) {
    do.call(rbind, lapply(split(d, d$id), function(s) {
      data.frame(
        id = s$id[1],
        m = mean(s$v), n = nrow(s)
      )
    }))
  },
  args = function() list(data.frame(id = rep(1:1500, each = 6), v = rnorm(9000)))
)

posted("cluster_boot",
  f = function(d, B) {
    ids <- unique(d$id)
    replicate(B, {
      s <- sample(ids, replace = TRUE)
      b <- do.call(rbind, lapply(s, function(i) d[d$id == i, ]))
      mean(b$v)
    })
  },
  args = function() {
    list(
      data.frame(id = rep(1:30, each = 6), v = rnorm(180)),
      150
    )
  }
)

posted("cluster_boot2",
  f = function(d, B) {
    rows <- split(seq_len(nrow(d)), d$id)
    replicate(B, {
      i <- unlist(rows[sample(length(rows), replace = TRUE)])
      cor(d$v[i], d$t[i])
    })
  },
  args = function() {
    list(
      data.frame(id = rep(1:30, each = 6), t = 1:6, v = rnorm(180)),
      8000
    )
  }
)

posted("apply_df",
  f = function(d) {
    apply(d, 1, function(r) {
      if (r["a"] > 0) {
        r["b"] * 2
      } else {
        r["c"] +
          r["a"]
      }
    })
  },
  args = function() list(data.frame(a = rnorm(150000), b = rnorm(150000), c = 1))
)

posted("env_hash",
  f = function(n) {
    seen <- new.env()
    k <- 0
    for (i in 1:n) {
      key <- as.character((i * 7919) %% 5003)
      if (is.null(seen[[key]])) {
        seen[[key]] <- 1
        k <- k + 1
      }
    }
    k
  },
  args = function() list(3e+05)
)

posted("named_count",
  f = function(w) {
    n <- setNames(numeric(26), letters)
    for (x in w) n[x] <- n[x] + 1
    n
  },
  args = function() list(sample(letters, 6e+05, TRUE))
)

posted("markov_names",
  f = function(P, n) {
    s <- character(n)
    s[1] <- "A"
    for (i in 2:n) s[i] <- sample(colnames(P), 1, prob = P[s[i - 1], ])
    table(s)
  },
  args = function() {
    list(matrix(1 / 3, 3, 3, dimnames = list(c("A", "B", "C"), c(
      "A",
      "B", "C"
    ))), 1e+05)
  }
)

posted("abm_list",
  f = function(n, T) {
    ag <- lapply(1:n, function(i) list(x = runif(1), e = 10, alive = TRUE))
    for (t in 1:T) {
      for (i in 1:n) {
        if (ag[[i]]$alive) {
          ag[[i]]$x <- ag[[i]]$x + rnorm(1, 0, 0.1)
          ag[[i]]$e <- ag[[i]]$e - abs(ag[[i]]$x) / 50
          if (ag[[i]]$e < 0) {
            ag[[i]]$alive <- FALSE
          }
        }
      }
    }
    sapply(ag, `[[`, "e")
  },
  args = function() list(500, 300)
)

posted("gillespie",
  f = function(T) {
    s <- c(S = 9990, I = 10, R = 0)
    t <- 0
    out <- list()
    while (t < T && s["I"] > 0) {
      a <- c(0.3 * s["S"] * s["I"] / 10000, 0.1 * s["I"])
      t <- t + rexp(1, sum(a))
      s <- s + switch(sample(2, 1, prob = a),
        c(-1, 1, 0),
        c(
          0, -1,
          1
        )
      )
      out[[length(out) + 1]] <- c(t = unname(t), s)
    }
    do.call(rbind, out)
  },
  args = function() list(300)
)

posted("digits",
  f = function(n) {
    sum(sapply(1:n, function(i) {
      sum(as.integer(strsplit(
        as.character(i),
        ""
      )[[1]]))
    }) == 20)
  },
  args = function() list(1e+05)
)

posted("palin",
  f = function(n) {
    k <- 0
    for (i in 1:n) {
      s <- as.character(i)
      if (s == paste(rev(strsplit(s, "")[[1]]), collapse = "")) {
        k <- k + 1
      }
    }
    k
  },
  args = function() list(60000)
)

posted("inttobits",
  f = function(w) {
    best <- 0
    for (i in 1:(2^length(w) - 1)) {
      b <- as.integer(intToBits(i))[seq_along(w)]
      v <- sum(b * w)
      if (v < 3 && v > best) {
        best <- v
      }
    }
    best
  },
  args = function() list(runif(18))
)

posted("km_boot",
  f = function(t, e, B) {
    replicate(B, {
      i <- sample(length(t), replace = TRUE)
      tt <- t[i]
      ee <- e[i]
      u <- sort(unique(tt[ee == 1]))
      prod(sapply(u[u < 1], function(s) {
        1 - sum(tt == s & ee == 1) / sum(tt >=
          s)
      }))
    })
  },
  args = function() list(rexp(100), rbinom(100, 1, 0.8), 2500)
)

posted("auc_perm",
  f = function(s, y, B) {
    replicate(B, {
      z <- sample(y)
      mean(outer(s[z == 1], s[z == 0], ">"))
    })
  },
  args = function() list(rnorm(100), rep(0:1, 50), 12000)
)

posted("spearman_perm",
  f = function(x, y, B) replicate(B, cor(x, sample(y), method = "spearman")),
  args = function() list(rnorm(30), rnorm(30), 6000)
)

posted("kendall_test",
  f = function(B) replicate(B, cor.test(rnorm(30), rnorm(30), method = "spearman")$p.value),
  args = function() list(2500)
)

posted("ks2",
  f = function(B) replicate(B, ks.test(rnorm(30), rnorm(40))$p.value),
  args = function() list(2500)
)

posted("ks1",
  f = function(B) replicate(B, ks.test(rnorm(30), "pnorm")$statistic),
  args = function() list(3500)
)

posted("power_t",
  f = function(d) sapply(d, function(x) power.t.test(n = 20, delta = x)$power),
  args = function() list(runif(12000))
)

posted("nct",
  f = function(d) {
    sapply(d, function(x) {
      1 - pt(qt(0.975, 38), 38, ncp = x *
        sqrt(10))
    })
  },
  args = function() list(runif(1e+05))
)

posted("pred_int",
  f = function(B) {
    mean(replicate(B, {
      x <- runif(20)
      y <- x + rnorm(20)
      p <- predict(lm(y ~ x), data.frame(x = 0.5), interval = "prediction")
      n <- 0.5 + rnorm(1)
      p[2] < n && n < p[3]
    }))
  },
  args = function() list(500)
)

posted("hat_cook",
  f = function(B) {
    replicate(B, {
      x <- runif(20)
      y <- x + rnorm(20)
      m <- lm(y ~ x)
      c(
        max(cooks.distance(m)), max(hatvalues(m)), max(abs(rstandard(m))),
        max(abs(rstudent(m)))
      )
    })
  },
  args = function() list(400)
)

posted("lm_subset",
  f = function(d) sapply(1:nrow(d), function(i) coef(lm(y ~ x, d, subset = -i))[2]),
  args = function() list(data.frame(x = rnorm(700), y = rnorm(700)))
)

posted("lm_each_col",
  f = function(d) {
    sapply(names(d)[-1], function(v) {
      summary(lm(d$y ~ d[[v]]))$coefficients[
        2,
        4
      ]
    })
  },
  args = function() list(data.frame(y = rnorm(100), matrix(rnorm(60000), 100)))
)

posted("lm_paste",
  f = function(d) {
    sapply(names(d)[-1], function(v) {
      summary(lm(as.formula(paste(
        "y ~",
        v
      )), d))$r.squared
    })
  },
  args = function() list(data.frame(y = rnorm(100), matrix(rnorm(60000), 100)))
)

posted("lm_na",
  f = function(Y, x) apply(Y, 2, function(y) coef(lm(y ~ x))[2]),
  args = function() {
    Y <- matrix(rnorm(30 * 900), 30)
    Y[sample(length(Y), 500)] <- NA
    list(Y, 1:30)
  }
)

posted("gamma_glm",
  f = function(B) {
    replicate(B, {
      x <- runif(50)
      y <- rgamma(50, 2, 2 / exp(x))
      coef(glm(y ~ x, family = Gamma(link = "log")))[2]
    })
  },
  args = function() list(300)
)

posted("quasi_glm",
  f = function(B) {
    replicate(B, {
      x <- runif(50)
      y <- rnbinom(50, 2, mu = exp(x))
      summary(glm(y ~ x, family = quasipoisson))$coef[2, 4]
    })
  },
  args = function() list(300)
)

posted("confint_def",
  f = function(B) {
    replicate(B, {
      x <- runif(80)
      y <- rbinom(80, 1, plogis(x))
      confint.default(glm(y ~ x, family = binomial))[2, ]
    })
  },
  args = function() list(300)
)

posted("chisq_small",
  f = function(B) {
    mean(replicate(B, suppressWarnings(chisq.test(table(rbinom(
      30,
      1, 0.3
    ), rep(1:2, 15)))$p.value)) < 0.05)
  },
  args = function() list(2500)
)

posted("wilcox_ties",
  f = function(B) {
    mean(replicate(B, suppressWarnings(wilcox.test(rpois(20, 3), rpois(
      20,
      4
    ))$p.value)) < 0.05)
  },
  args = function() list(2000)
)

posted("ifelse_factor",
  f = function(B) {
    replicate(B, {
      x <- rnorm(100)
      g <- factor(ifelse(x > 0, "hi", "lo"))
      y <- x + rnorm(100)
      diff(tapply(y, g, mean))
    })
  },
  args = function() list(3000)
)

posted("sample_text",
  f = function(B) {
    replicate(B, {
      arm <- sample(c("ctl", "trt"), 60, TRUE)
      y <- rnorm(60, arm == "trt")
      t.test(y ~ arm)$p.value
    })
  },
  args = function() list(800)
)

posted("sample_text_lm",
  f = function(B) {
    replicate(B, {
      d <- data.frame(arm = sample(c("ctl", "trt"), 60, TRUE), x = rnorm(60))
      d$y <- rnorm(60, d$arm == "trt")
      coef(lm(y ~ arm + x, d))[2]
    })
  },
  args = function() list(500)
)

posted("transform_within",
  f = function(d, B) {
    replicate(B, {
      s <- transform(d, y = x + rnorm(nrow(d)))
      with(s, cor(x, y))
    })
  },
  args = function() list(data.frame(x = rnorm(50)), 2500)
)

posted("order_df",
  f = function(d, B) {
    replicate(B, {
      d$u <- runif(nrow(d))
      s <- d[order(d$u), ]
      mean(head(s, 10)$x)
    })
  },
  args = function() list(data.frame(x = rnorm(50)), 3500)
)

posted("summary_num",
  f = function(B) replicate(B, summary(rnorm(30))[["Median"]]),
  args = function() list(5000)
)

posted("hist_counts",
  f = function(B) {
    rowMeans(replicate(B, hist(runif(100),
      breaks = seq(0, 1, 0.1),
      plot = FALSE
    )$counts))
  },
  args = function() list(4000)
)

posted("array3",
  f = function(a) {
    o <- matrix(0, dim(a)[1], dim(a)[2])
    for (i in 1:dim(a)[1]) {
      for (j in 1:dim(a)[2]) {
        o[i, j] <- max(rle(a[
          i,
          j,
        ] > 0)$lengths)
      }
    }
    o
  },
  args = function() list(array(rnorm(200 * 200 * 20), c(200, 200, 20)))
)

posted("splinefun_ode",
  f = function(x, y, n) {
    f <- splinefun(x, y)
    v <- 1
    for (i in 1:n) v <- v + 0.001 * (f(i / 3000) - v)
    v
  },
  args = function() list(0:50, rnorm(51), 1e+05)
)

posted("nlm_fit",
  f = function(x, B) {
    replicate(B, {
      s <- sample(x, replace = TRUE)
      nlm(
        function(p) -sum(dweibull(s, exp(p[1]), exp(p[2]), log = TRUE)),
        c(0, 0)
      )$estimate
    })
  },
  args = function() list(rweibull(200, 2), 400)
)
