# Doolittle's factorisation without pivoting, as in a textbook: L below the diagonal, U above.
workload(
  kind = "linalg",
  f = function(A) {
    n <- nrow(A)
    for (k in 1:n) {
      done <- seq_len(k - 1)
      for (j in k:n) A[k, j] <- A[k, j] - sum(A[k, done] * A[done, j])
      for (i in seq_len(n - k) + k) A[i, k] <- (A[i, k] - sum(A[i, done] * A[done, k])) / A[k, k]
    }
    A
  },
  args = function(scale = 1) {
    set.seed(52)
    n <- round(750 * scale^(1 / 3))
    list(A = matrix(runif(n * n), n) + diag(n, n))
  })
