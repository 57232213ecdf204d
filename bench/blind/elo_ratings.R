# Elo ratings after a history of chess games, and the Brier score of the forecasts along the way.
workload(
  kind = "serial",
  f = function(white, black, score, players, advantage) {
    rating <- rep(1500, players)
    played <- integer(players)
    forecast <- numeric(length(score))
    for (g in seq_along(score)) {
      a <- white[g]
      b <- black[g]
      forecast[g] <- 1 / (1 + 10^((rating[b] - rating[a] - advantage) / 400))
      surprise <- score[g] - forecast[g]
      both <- c(a, b)
      k <- ifelse(played[both] < 30, 40, 20)
      rating[both] <- rating[both] + k * c(surprise, -surprise)
      played[both] <- played[both] + 1L
    }
    list(rating = rating, brier = mean((score - forecast)^2))
  },
  args = function(scale = 1) {
    set.seed(104)
    games <- round(1.2e6 * scale)
    players <- 2000L
    skill <- rnorm(players)
    white <- sample.int(players, games, replace = TRUE)
    black <- (white + sample.int(players - 1L, games, replace = TRUE) - 1L) %% players + 1L
    edge <- skill[white] - skill[black] + 0.2 + rlogis(games)
    score <- ((edge > -0.5) + (edge > 0.5)) / 2
    list(white = white, black = black, score = score, players = players, advantage = 35)
  }
)
