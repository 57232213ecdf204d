case("local_ordinary_kriging", tier = 2,
  f = function(obs, grid, model, nmax = 8) {
    semivariance <- function(h) {
      model$nugget * (h > 0) + model$sill * switch(model$type,
        exponential = 1 - exp(-h / model$range),
        spherical = ifelse(h < model$range, 1.5 * h / model$range - 0.5 * (h / model$range)^3, 1))
    }
    xy <- cbind(obs$x, obs$y)
    between <- as.matrix(dist(xy))
    pred <- variance <- rep(NA, nrow(grid))
    for (k in 1:nrow(grid)) {
      h0 <- sqrt((xy[, 1] - grid$x[k])^2 + (xy[, 2] - grid$y[k])^2)
      near <- order(h0)[1:nmax]
      A <- rbind(cbind(semivariance(between[near, near]), 1), c(rep(1, nmax), 0))
      b <- c(semivariance(h0[near]), 1)
      w <- solve(A, b)
      pred[k] <- sum(w[1:nmax] * obs$zinc[near])
      variance[k] <- sum(w * b)
    }
    cbind(grid, pred, variance)
  },
  args = function() list(obs = data.frame(x = runif(40), y = runif(40), zinc = rlnorm(40, 5, 0.4)),
                         grid = expand.grid(x = 1:8 / 9, y = 1:8 / 9),
                         model = list(type = "spherical", nugget = 0.1, sill = 0.9, range = 0.5)),
  tolerance = 1e-8)

case("empirical_variogram", tier = 4,
  f = function(samples, breaks, progress = TRUE) {
    n <- nrow(samples)
    gamma <- pairs <- numeric(length(breaks) - 1)
    if (progress) pb <- txtProgressBar(max = n - 1, style = 3)
    for (i in 1:(n - 1)) {
      for (j in (i + 1):n) {
        h <- with(samples, sqrt((east[i] - east[j])^2 + (north[i] - north[j])^2))
        lag <- findInterval(h, breaks)
        if (lag %in% seq_along(gamma)) {
          gamma[lag] <- gamma[lag] + (samples$grade[i] - samples$grade[j])^2
          pairs[lag] <- pairs[lag] + 1
        }
      }
      if (progress) setTxtProgressBar(pb, i)
    }
    if (progress) close(pb)
    data.frame(dist = head(breaks, -1) + diff(breaks) / 2, pairs, gamma = gamma / (2 * pairs))
  },
  args = function() list(
    samples = data.frame(east = runif(50, 0, 100), north = runif(50, 0, 100), grade = rlnorm(50)),
    breaks = seq(0, 60, 10)))
