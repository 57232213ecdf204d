case("elo_season_ratings", tier = 4,
  f = function(games, K = 24, home.edge = 60) {
    teams <- sort(unique(c(games$home, games$away)))
    rating <- setNames(rep(1500, length(teams)), teams)
    h <- match(games$home, teams)
    a <- match(games$away, teams)
    brier <- 0
    for (g in seq_len(nrow(games))) {
      margin <- games$hg[g] - games$ag[g]
      result <- c(0, 0.5, 1)[sign(margin) + 2]
      expect <- 1 / (1 + 10^((rating[a[g]] - rating[h[g]] - home.edge) / 400))
      change <- K * log1p(max(abs(margin), 1)) * (result - expect)
      rating[c(h[g], a[g])] <- rating[c(h[g], a[g])] + c(change, -change)
      brier <- brier + (result - expect)^2
    }
    list(table = sort(rating, decreasing = TRUE), brier = unname(brier) / nrow(games))
  },
  args = function() {
    games <- subset(expand.grid(home = LETTERS[1:12], away = LETTERS[1:12], stringsAsFactors = FALSE),
                    home != away)
    list(games = transform(games, hg = rpois(132, 1.5), ag = rpois(132, 1.1)))
  })

case("football_outcome_odds", tier = 2,
  f = function(xg.home, xg.away, rho = -0.1, max.goals = 8) {
    probs <- Map(function(lambda, mu) {
      score <- outer(dpois(0:max.goals, lambda), dpois(0:max.goals, mu))
      score[1:2, 1:2] <- score[1:2, 1:2] *
        matrix(c(1 - lambda * mu * rho, 1 + mu * rho, 1 + lambda * rho, 1 - rho), 2)
      c(home = sum(score[lower.tri(score)]), draw = sum(diag(score)), away = sum(score[upper.tri(score)]))
    }, xg.home, xg.away)
    1 / do.call(rbind, probs)
  },
  args = function() list(xg.home = runif(60, 0.8, 2.4), xg.away = runif(60, 0.5, 1.8)))
