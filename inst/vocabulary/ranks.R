# Tests on ranks.

wilcox.test <- function(x, y = NULL, alternative = "two.sided", mu = 0, paired = FALSE,
                        exact = NULL, correct = TRUE) {
  .evaluates(x, alternative, mu, y)
  .assume(.is_bare(mu) && is.numeric(mu) && is.finite(mu), "`mu` is not a plain number")
  is_single <- .flag(.effectless(paired)) || is.null(y)
  .assume(!paired || length(x) == length(y), "the values are not in pairs")
  shifted <- (if (paired) .sample_of(x) - .sample_of(y) else .sample_of(x)) - .scalar(mu)
  .assume(all(abs(shifted) < Inf), "a difference overflows")
  test <- if (is_single) .signed_ranks(shifted) else .rank_sum(shifted, .sample_of(y))
  is_exact <- if (is.null(.effectless(exact))) test$size < 50 else .flag(exact)
  if (.is_muffled() && .r_says("approximates_ties")) is_exact <- is_exact && test$is_untied
  p <- if (is_exact) {
    .assume(test$is_untied && test$size < 100, "an exact test has ties, or is large")
    .exact_p_value(test, alternative)
  } else {
    .normal_p_value(test, alternative, .flag(.effectless(correct)))
  }
  .htest(
    .instance(statistic = test$statistic, parameter = NULL, p.value = p, null.value = .unknown())
  )
}

.formula_wilcox.test <- function(formula, data = NULL, subset, na.action, alternative = "two.sided",
                                 mu = 0, exact = NULL, correct = TRUE) {
  .evaluates()
  .check_test_call(.is_direct(data) && missing(subset) && missing(na.action), data)
  groups <- .two_groups(.model_frame("test", formula, data, data))
  wilcox.test(
    groups$.first, groups$.second, .effectless(alternative), .effectless(mu), FALSE, exact, correct
  )
}

.sample_of <- function(x) {
  .assume(is.numeric(x) && length(x) > 0L && all(is.finite(x)), "a sample is empty or not finite")
  .reshape(.as_double(x))
}

# The sum of the ranks of the keys that are `counted()`, and of t^3 - t over each run of t ties.
.rank_totals <- function(keys, counted) {
  positions <- .order(keys, seq_along(keys))
  total <- ties <- run <- found <- 0
  for (k in seq_along(keys)) {
    run <- run + 1
    found <- found + counted(positions[[k]])
    if (k < length(keys) && keys[[positions[[k + 1L]]]] == keys[[positions[[k]]]]) next
    total <- total + found * (k - (run - 1) / 2)
    ties <- ties + run * (run * run - 1)
    run <- found <- 0
  }
  .slow_in_r(.assume(total >= 0, "a sample is not finite"))
  list(total = total, ties = ties)
}

# A test has the `mean` and `variance` of its statistic. Its distribution without ties has the
# generating function prod((1 - q^(first + stride * i)) / (1 - q^i)), over so many `factors`.
.rank_sum <- function(x, y) {
  m <- as.double(length(x))
  n <- as.double(length(y))
  ranks <- .rank_totals(c(x, y), function(i) i <= m)
  list(
    statistic = c(W = ranks$total - m * (m + 1) / 2), mean = m * n / 2,
    variance = m * n / 12 * (m + n + 1 - ranks$ties / ((m + n) * (m + n - 1))),
    size = max(m, n), is_untied = ranks$ties == 0, factors = min(m, n), first = max(m, n),
    stride = 1
  )
}

.signed_ranks <- function(differences) {
  x <- differences[differences != 0]
  n <- as.double(length(x))
  ranks <- .rank_totals(abs(x), function(i) x[[i]] > 0)
  list(
    statistic = c(V = ranks$total), mean = n * (n + 1) / 4,
    variance = n * (n + 1) * (2 * n + 1) / 24 - ranks$ties / 48,
    size = n, is_untied = ranks$ties == 0 && n == length(differences), factors = n, first = 0,
    stride = 2
  )
}

.normal_p_value <- function(test, alternative, correct) {
  .assume(test$variance > 0, "all the values are tied")
  excess <- test$statistic[[1L]] - test$mean
  side <- .side(alternative, excess)
  p <- pnorm(-side * (excess - side * correct / 2) / sqrt(test$variance))
  if (alternative == "two.sided") 2 * min(p, 1 - p) else p
}

.side <- function(alternative, excess) {
  switch(alternative,
    two.sided = sign(excess),
    less = -1,
    greater = 1,
    .unsupported("`alternative` is not spelled out")
  )
}

# The distribution is symmetric, so only the shorter tail is counted.
.exact_p_value <- function(test, alternative) {
  excess <- test$statistic[[1L]] - test$mean
  reach <- test$mean - .side(alternative, excess) * excess
  is_long <- reach > test$mean
  tail <- .lower_tail(test, as.integer(if (is_long) 2 * test$mean - reach - 1 else reach))
  if (alternative == "two.sided") min(2 * tail, 1) else if (is_long) 1 - tail else tail
}

.lower_tail <- function(test, last) {
  counts <- .generate(last + 1L, function(k) as.double(k == 1L))
  all <- 1
  for (i in seq_len(test$factors)) {
    power <- as.integer(test$first + test$stride * i)
    for (k in seq_len(max(last + 1L - power, 0L))) {
      counts[[last + 2L - k]] <- counts[[last + 2L - k]] - counts[[last + 2L - k - power]]
    }
    for (k in seq_len(max(last + 1L - i, 0L))) counts[[k + i]] <- counts[[k + i]] + counts[[k]]
    all <- all * power / i
  }
  sum(counts) / all
}

kruskal.test <- function(x, g) {
  .assume(.rank(x) == 1L && .rank(g) == 1L && length(x) == length(g), "groups do not fit the data")
  .assume(!anyNA(g) && !anyNA(levels(g)), "a group is NA")
  values <- .sample_of(x)
  groups <- .groups(g)
  n <- as.double(length(values))
  ranks <- .mid_ranks(values)
  totals <- .reshape(.sums_into(ranks$of, groups$slots, groups$count, FALSE))[groups$kept]
  df <- sum(groups$sizes > 0L) - 1L
  .slow_in_r(.assume(df > 0L & ranks$ties < n^3 - n, "all the groups or values are the same"))
  spread <- 12 * sum(totals^2 / .pmax(groups$sizes, 1L)) / (n * (n + 1)) - 3 * (n + 1)
  statistic <- spread / (1 - ranks$ties / (n^3 - n))
  .object(
    .instance(
      statistic = c(`Kruskal-Wallis chi-squared` = statistic), parameter = c(df = df),
      p.value = pchisq(statistic, df, lower.tail = FALSE)
    ),
    method = NA, data.name = NA
  )
}

.formula_kruskal.test <- function(formula, data = NULL, subset, na.action) {
  .evaluates()
  .check_test_call(.is_direct(data) && missing(subset) && missing(na.action), data)
  frame <- .model_frame("test", formula, data, data)
  .assume(frame$.has_response, "a formula is not `response ~ group`")
  kruskal.test(frame$.variables[[1L]], frame$.variables[[2L]])
}

# With the sum of t^3 - t over each run of t ties. R finds those by their first 15 digits.
.mid_ranks <- function(x) {
  positions <- .order(x, seq_along(x))
  ranks <- double(length(x))
  ties <- run <- 0
  for (k in seq_along(x)) {
    run <- run + 1
    value <- x[[positions[[k]]]]
    gap <- if (k < length(x)) x[[positions[[k + 1L]]]] - value else Inf
    if (gap == 0) next
    .assume(gap > 1e-13 * abs(value), "values are all but tied")
    for (j in seq_len(run)) ranks[[positions[[k + 1L - j]]]] <- k - (run - 1) / 2
    ties <- ties + run * (run * run - 1)
    run <- 0
  }
  list(of = ranks, ties = ties)
}

.spearman_test <- function(x, y, alternative, exact) {
  n <- as.double(length(x))
  .assume(length(y) == n & n > 9, "`cor.test()` is not given ten pairs")
  a <- .mid_ranks(x)
  b <- .mid_ranks(y)
  rho <- cor(a$of, b$of)
  .slow_in_r(.assume(abs(rho) < 0.9999, "a correlation is NA, or all but perfect"))
  is_exact <- is.null(exact) || .flag(exact)
  is_untied <- a$ties + b$ties == 0
  .assume(.is_muffled() || !is_exact || is_untied, "an exact test has ties")
  s <- (n^3 - n) * (1 - rho) / 6
  side <- .side(alternative, if (s > (n^3 - n) / 6) -1 else 1)
  tail <- if (is_exact && is_untied && n <= 1290) {
    .spearman_tail(round(s) + 2 * (side > 0), n, side)
  } else {
    pt(-side * rho / sqrt((1 - rho^2) / (n - 2)), n - 2)
  }
  .htest(.instance(
    statistic = c(S = s), parameter = NULL,
    p.value = if (alternative == "two.sided") min(2 * tail, 1) else tail, estimate = c(rho = rho),
    null.value = .unknown()
  ))
}

# The chance of a sum of squares below s, or with `side` -1 of the rest, by the Edgeworth series of
# Best and Roberts (1975; Algorithm AS 89).
.spearman_tail <- function(s, n, side) {
  b <- 1 / n
  x <- (6 * (s - 1) * b / (n^2 - 1) - 1) * sqrt(n - 1)
  series <- .polynomial(
    x^2, .polynomial(b, 0.2274, 0.2531, 0.1745), .polynomial(b, -0.0758, 0.1033, 0.3932),
    -b * (0.0879 + 0.0151 * b), b * (0.0072 - 0.0831 * b), 0.0131 * b^2, -4.6e-4 * b^2
  )
  min(max(pnorm(side * x) - side * x * b * series / exp(x^2 / 2), 0), 1)
}

# Only where R's p-value is exact, since versions of R sum its limit in different ways.
ks.test <- function(x, y, ..., alternative = "two.sided") {
  .evaluates(x, alternative, y)
  .assume(alternative == "two.sided", "`ks.test()` is asked for one side")
  values <- .sample_of(x)
  .assume(.rank(x) == 1L, "`ks.test()` is given a matrix")
  is_pair <- !is.function(y) && is.numeric(y)
  .assume(!is_pair || length(list(...)) == 0L, "`ks.test()` is given options")
  n <- as.double(length(values))
  steps <- if (is_pair) .steps_apart(values, .sample_of(y))
  distance <- if (is_pair) steps / (n * length(y)) else .distance_from(values, .function(y), ...)
  probability <- function() {
    if (is_pair) .smirnov_probability(steps, n, length(y)) else .kolmogorov_probability(distance, n)
  }
  .object(.instance(statistic = c(D = distance), `*members*` = .unknown()),
    p.value = .complement(probability()), alternative = NA, method = NA, data.name = NA,
    data = NA, exact = NA
  )
}

.complement <- function(p) {
  .assume(p < 1 - 1e-12, "R's p-value is rounding error")
  min(1 - p, 1)
}

.distance_from <- function(.x, .f, ...) {
  n <- length(.x)
  sorted <- .sort(.x, 1L, n)
  .slow_in_r(.assume(!is.unsorted(sorted, strictly = TRUE), "a sample has ties"))
  shares <- .f(sorted, ...)
  .assume(.is_bare(shares) && length(shares) == n && !anyNA(shares), "`y` is not a distribution")
  excess <- shares - .offsets(n) / n
  max(excess, 1 / n - excess)
}

# The distance between two samples, in steps of 1 / (m n).
.steps_apart <- function(x, y) {
  both <- c(x, y)
  positions <- .order(both, seq_along(both))
  .slow_in_r(.assume(!is.unsorted(both[positions], strictly = TRUE), "a sample has ties"))
  max(abs(cumsum(.select(positions <= length(x), as.double(length(y)), -length(x)))))
}

# The share of the paths through a lattice of m by n that stay closer than that to its diagonal.
.smirnov_probability <- function(steps, m, n) {
  .assume(m * n < 10000, "`ks.test()` is given large samples")
  shares <- .generate(n + 1, function(j) as.double((j - 1L) * m < steps))
  for (i in seq_len(m)) {
    left <- 0
    for (j in seq_along(shares)) {
      is_near <- abs(i * as.double(n) - (j - 1L) * m) < steps
      shares[[j]] <- left <- if (is_near) shares[[j]] * i / (i + n) + left else 0
    }
  }
  shares[[n + 1]]
}

# By Durbin's matrix, as Marsaglia, Tsang and Wang (2003) have it, applied n times to a vector.
.kolmogorov_probability <- function(distance, n) {
  .assume(n < 100 & distance < 1, "`ks.test()` is given a large sample")
  k <- as.integer(n * distance) + 1L
  size <- 2L * k - 1L
  h <- k - n * distance
  terms <- 1 / cumprod(c(1, seq_len(size)))
  edge <- (1 - h^seq_len(size)) * terms[-1L]
  corner <- (1 - 2 * h^size + max(2 * h - 1, 0)^size) * terms[[size + 1L]]
  v <- .generate(size, function(i) as.double(i == k))
  for (step in seq_len(n)) {
    v <- step / n * .generate(size, function(i) {
      total <- (if (i < size) edge[[i]] else corner) * v[[1L]]
      for (j in 1L + seq_len(min(i, size - 1L))) {
        total <- total + (if (i < size) terms[[i - j + 2L]] else edge[[size - j + 1L]]) * v[[j]]
      }
      total
    })
  }
  v[[k]]
}
