case("age_structured_seir", tier = 4,
  f = function(pars, contacts, pop, days = 80) {
    S <- pop - 1
    E <- rep(0, length(pop))
    I <- rep(1, length(pop))
    out <- NULL
    with(pars, {
      for (day in 1:days) {
        lambda <- beta * as.vector(contacts %*% (I / pop))
        infections <- S * (1 - exp(-lambda))
        onsets <- sigma * E
        S <- S - infections
        E <- E + infections - onsets
        I <- I + onsets - gamma * I
        out <- rbind(out, c(day = day, cases = sum(onsets), prevalence = sum(I)))
      }
      as.data.frame(out)
    })
  },
  args = function() list(pars = list(beta = 0.05, sigma = 1 / 3, gamma = 1 / 5),
                         contacts = matrix(runif(25, 0.5, 4), 5), pop = c(9, 14, 20, 16, 8) * 1000))

case("reproduction_number_windows", tier = 4,
  f = function(cases, si_mean = 4.8, si_sd = 2.3, tau = 7, verbose = TRUE) {
    w <- diff(pgamma(0:20, shape = (si_mean / si_sd)^2, scale = si_sd^2 / si_mean))
    n <- nrow(cases)
    cases$force <- 0
    for (t in 2:n) {
      lags <- seq_len(min(t - 1, length(w)))
      cases$force[t] <- sum(cases$count[t - lags] * w[lags])
    }
    if (verbose) message("Estimating R on ", n - tau, " windows")
    est <- lapply((tau + 1):n, function(t) {
      window <- (t - tau + 1):t
      a <- 1 + sum(cases$count[window])
      b <- 1 / 5 + sum(cases$force[window])
      data.frame(date = cases$date[t], R = a / b, cv = 1 / sqrt(a))
    })
    do.call(rbind, est)
  },
  args = function() list(cases = data.frame(date = as.Date("2021-03-01") + 0:59,
                                            count = rpois(60, 20 * exp(sin(1:60 / 12))))))

case("circular_scan_statistic", tier = 2,
  f = function(regions, max.share = 0.3) {
    D <- as.matrix(dist(regions[, c("x", "y")]))
    C <- sum(regions$cases)
    P <- sum(regions$pop)
    llr <- vapply(seq_len(nrow(regions)), function(i) {
      nearest <- order(D[i, ])
      obs <- cumsum(regions$cases[nearest])
      share <- cumsum(regions$pop[nearest]) / P
      ex <- C * share
      ok <- share <= max.share & obs > ex
      if (!any(ok)) return(0)
      max(obs[ok] * log(obs[ok] / ex[ok]) + (C - obs[ok]) * log((C - obs[ok]) / (C - ex[ok])))
    }, FUN.VALUE = 0)
    list(centre = regions$name[which.max(llr)], llr = llr)
  },
  args = function() {
    pop <- round(runif(40, 500, 5000))
    list(regions = data.frame(name = paste("district", 1:40), x = runif(40), y = runif(40),
                              pop = pop, cases = rpois(40, pop / 200)))
  })
