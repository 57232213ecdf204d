case("bucket_model_calibration", tier = 4,
  f = local({
    simulate_flow <- function(params, forcing) {
      if (!all(c("rain", "pet") %in% names(forcing))) stop("forcing needs rain and pet")
      soil <- params[["capacity"]] / 2
      store <- 0
      flow <- vector("numeric", nrow(forcing))
      for (t in seq_along(flow)) {
        soil <- soil + forcing$rain[t] - forcing$pet[t] * soil / params[["capacity"]]
        excess <- max(soil - params[["capacity"]], 0)
        soil <- soil - excess
        store <- store + excess
        flow[t] <- params[["k"]] * store
        store <- store - flow[t]
      }
      ts(flow, frequency = 365)
    }
    nse <- function(sim, obs) 1 - sum((sim - obs)^2) / sum((obs - mean(obs))^2)
    function(forcing, observed) {
      grid <- expand.grid(capacity = c(20, 40, 80, 160), k = c(0.1, 0.3, 0.5))
      grid$nse <- apply(grid, 1, function(p) nse(simulate_flow(p, forcing), observed))
      grid[which.max(grid$nse), ]
    }
  }),
  args = function() list(
    forcing = data.frame(rain = rexp(200, 0.15) * rbinom(200, 1, 0.4), pet = 2 + sin(1:200 / 58)),
    observed = rgamma(200, 2, 2)))

case("regional_l_moments", tier = 2,
  f = function(gauges) {
    lmom <- function(x) {
      x <- sort(x)
      n <- length(x)
      i <- seq_along(x)
      b0 <- mean(x)
      b1 <- sum((i - 1) / (n - 1) * x) / n
      b2 <- sum((i - 1) * (i - 2) / ((n - 1) * (n - 2)) * x) / n
      t3 <- (6 * b2 - 6 * b1 + b0) / (2 * b1 - b0)
      z <- 2 / (3 + t3) - log(2) / log(3)
      k <- 7.859 * z + 2.9554 * z^2
      alpha <- (2 * b1 - b0) * k / (gamma(1 + k) * (1 - 2^-k))
      c(xi = b0 - alpha * (1 - gamma(1 + k)) / k, alpha = alpha, k = k)
    }
    do.call(rbind, lapply(gauges, lmom))
  },
  args = function() list(gauges = setNames(
    lapply(sample(20:60, 25, TRUE), function(n) 100 - 30 * log(rexp(n))), paste0("G", 1:25))),
  tolerance = 1e-8)

case("mann_kendall_trend", tier = 4,
  f = function(x) {
    dname <- "annual flow"
    x <- as.numeric(na.omit(x))
    n <- length(x)
    S <- 0
    slopes <- c()
    for (i in 1:(n - 1)) for (j in (i + 1):n) {
      S <- S + sign(x[j] - x[i])
      slopes <- append(slopes, (x[j] - x[i]) / (j - i))
    }
    ties <- table(x)
    varS <- (n * (n - 1) * (2 * n + 5) - sum(ties * (ties - 1) * (2 * ties + 5))) / 18
    z <- (S - sign(S)) / sqrt(varS)
    structure(list(statistic = c(z = z), p.value = 2 * pnorm(-abs(z)), data.name = dname,
                   estimate = c(slope = median(slopes)), method = "Mann-Kendall"), class = "htest")
  },
  args = function() list(x = window(datasets::Nile, 1871, 1930)))
