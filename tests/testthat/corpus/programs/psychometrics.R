case("irt_ability_estimates", tier = 2,
  f = function(responses, items, nodes = seq(-4, 4, length.out = 21)) {
    prior <- dnorm(nodes)
    scores <- matrix(NA_real_, nrow(responses), 2, dimnames = list(NULL, c("eap", "se")))
    for (person in 1:nrow(responses)) {
      u <- responses[person, ]
      post <- prior * sapply(nodes, function(theta) {
        p <- items$c + (1 - items$c) / (1 + exp(-1.7 * items$a * (theta - items$b)))
        prod(ifelse(u == 1, p, 1 - p), na.rm = TRUE)
      })
      scores[person, "eap"] <- weighted.mean(nodes, post)
      scores[person, "se"] <- sqrt(weighted.mean((nodes - scores[person, "eap"])^2, post))
    }
    scores
  },
  args = function() list(responses = matrix(sample(c(0, 1, NA), 360, TRUE, c(9, 10, 1)), 30),
                         items = data.frame(a = runif(12, 0.6, 2), b = rnorm(12), c = 0.2)))

case("alpha_if_item_deleted", tier = 2,
  f = function(items) {
    X <- data.matrix(items)
    cronbach <- function(m) {
      k <- ncol(m)
      k / (k - 1) * (1 - sum(apply(m, 2, var)) / var(rowSums(m)))
    }
    dropped <- rest <- setNames(numeric(ncol(X)), colnames(X))
    for (j in seq_len(ncol(X))) {
      dropped[j] <- cronbach(X[, -j, drop = FALSE])
      rest[j] <- cor(X[, j], rowSums(X[, -j]))
    }
    round(cbind(alpha.drop = dropped, item.rest = rest), 4)
  },
  args = function() {
    trait <- rnorm(70)
    list(items = as.data.frame(replicate(10, findInterval(trait + rnorm(70), -2:2))))
  })
