# Most likely behavioural states of tracked animals, from step lengths, by the Viterbi algorithm.
workload(
  kind = "decoding",
  f = function(steps, initial, transition, meanlog, sdlog) {
    k <- length(initial)
    log_transition <- log(transition)
    decode <- function(x) {
      n <- length(x)
      back <- matrix(0L, n, k)
      delta <- log(initial) + dlnorm(x[1], meanlog, sdlog, log = TRUE)
      for (i in 2:n) {
        scores <- delta + log_transition
        back[i, ] <- apply(scores, 2, which.max)
        delta <- apply(scores, 2, max) + dlnorm(x[i], meanlog, sdlog, log = TRUE)
      }
      path <- integer(n)
      path[n] <- which.max(delta)
      for (i in (n - 1):1) {
        path[i] <- back[i + 1, path[i + 1]]
      }
      path
    }
    apply(steps, 2, decode)
  },
  args = function(scale = 1) {
    set.seed(107)
    n <- 1000
    animals <- max(2, round(800 * scale))
    meanlog <- c(1, 2.5, 4, 5.5)
    sdlog <- c(0.9, 0.7, 0.6, 0.5)
    transition <- diag(8, 4) + matrix(runif(16, 0.1, 0.6), 4)
    bout <- cumsum(runif(n * animals) < 0.15) + 1
    state <- sample.int(4, max(bout), replace = TRUE)[bout]
    list(
      steps = matrix(rlnorm(n * animals, meanlog[state], sdlog[state]), n),
      initial = c(0.4, 0.3, 0.2, 0.1), transition = transition / rowSums(transition),
      meanlog = meanlog, sdlog = sdlog
    )
  }
)
