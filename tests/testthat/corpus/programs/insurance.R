case("chain_ladder_reserves", tier = 4,
  f = function(tri) {
    n <- ncol(tri)
    link <- sapply(1:(n - 1), function(k) sum(tri[1:(n - k), k + 1]) / sum(tri[1:(n - k), k]))
    full <- tri
    for (k in 1:(n - 1)) {
      unknown <- is.na(full[, k + 1])
      full[unknown, k + 1] <- full[unknown, k] * link[k]
    }
    latest <- apply(tri, 1, function(row) tail(row[!is.na(row)], 1))
    data.frame(latest, ultimate = full[, n], ibnr = full[, n] - latest)
  },
  args = function() {
    tri <- t(apply(matrix(rgamma(144, 20) * rep(100 * 0.7^(1:12), each = 12), 12), 1, cumsum))
    tri[row(tri) + col(tri) > 13] <- NA
    dimnames(tri) <- list(origin = 2010:2021, dev = 1:12)
    list(tri = tri)
  })

case("life_policy_valuation", tier = 4,
  f = function(policies, qx, interest = 0.03) {
    v <- 1 / (1 + interest)
    policies$value <- mapply(function(age, term, type, benefit) {
      q <- qx[age + seq_len(term)]
      alive <- cumprod(c(1, 1 - q))
      death <- sum(v^(1:term) * head(alive, -1) * q)
      benefit * switch(type,
        term = death,
        endowment = death + v^term * alive[term + 1],
        annuity = sum(v^(0:(term - 1)) * alive[1:term]),
        stop("unknown product: ", type)
      )
    }, policies$age, policies$term, policies$type, policies$benefit)
    tapply(policies$value, policies$type, sum)
  },
  args = function() list(
    policies = data.frame(age = sample(25:60, 90, TRUE), term = sample(5:30, 90, TRUE),
                          type = sample(c("term", "endowment", "annuity"), 90, TRUE),
                          benefit = 1000 * sample(10:200, 90)),
    qx = pmin(1, 0.0005 + 0.00003 * 1.1^(0:110))))
