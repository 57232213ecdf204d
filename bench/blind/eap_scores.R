# Posterior mean and SD of each examinee's ability under a three-parameter item response model.
workload(
  kind = "quadrature",
  f = function(responses, slope, difficulty, guessing) {
    theta <- seq(-4, 4, length.out = 61)
    prior <- dnorm(theta)
    p <- sapply(seq_along(slope), function(j) {
      guessing[j] + (1 - guessing[j]) * plogis(slope[j] * (theta - difficulty[j]))
    })
    scores <- apply(responses, 1, function(answers) {
      posterior <- prior
      for (j in which(!is.na(answers))) {
        posterior <- posterior * if (answers[j] == 1) p[, j] else 1 - p[, j]
      }
      posterior <- posterior / sum(posterior)
      ability <- sum(theta * posterior)
      c(ability, sqrt(sum((theta - ability)^2 * posterior)))
    })
    t(scores)
  },
  args = function(scale = 1) {
    set.seed(103)
    n <- round(60000 * scale)
    items <- 50
    slope <- rlnorm(items, 0.1, 0.3)
    difficulty <- rnorm(items)
    guessing <- runif(items, 0.1, 0.25)
    p <- guessing + (1 - guessing) * plogis(slope * outer(-difficulty, rnorm(n), "+"))
    responses <- matrix(rbinom(n * items, 1, t(p)), n, items)
    responses[runif(n * items) < 0.1] <- NA
    list(responses = responses, slope = slope, difficulty = difficulty, guessing = guessing)
  }
)
