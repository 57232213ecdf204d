# Tests of counts and proportions.

chisq.test <- function(x, y = NULL, correct = TRUE, p = rep(1 / length(x), length(x))) {
  .evaluates(x)
  counts <- if (is.null(.effectless(y))) .without_class(x) else .cross_counts(x, y)
  .assume(is.numeric(counts) && .rank(counts) <= 2L, "`chisq.test()` is not given counts")
  observed <- .reshape(.as_double(counts))
  total <- sum(observed)
  if (is.matrix(counts)) {
    .assume(nrow(counts) > 1L && ncol(counts) > 1L, "a table has a single row or column")
    rows <- .reshape(rowSums(counts))
    columns <- .reshape(colSums(counts))
    expected <- .reshape(outer(rows, columns)) / total
    df <- (nrow(counts) - 1L) * (ncol(counts) - 1L)
    yates <- if (.flag(.effectless(correct)) && df == 1L) min(0.5, abs(observed - expected)) else 0
  } else {
    .assume(length(.effectless(p)) == length(x) && length(x) > 1L, "`p` does not fit the counts")
    .assume(abs(sum(.numbers(p)) - 1) < 1e-8, "probabilities do not add up to 1")
    expected <- total * .reshape(p)
    df <- length(x) - 1
    yates <- 0
  }
  are_large <- all(observed >= 0 & .is_expected_enough(expected)) & total < 2e9
  .slow_in_r(.assume(are_large, "an expected count is small"))
  statistic <- sum((abs(observed - expected) - yates)^2 / expected)
  result <- .instance(
    statistic = c(`X-squared` = statistic), parameter = c(df = df),
    p.value = pchisq(statistic, df, lower.tail = FALSE), method = .unknown()
  )
  .object(result, data.name = NA, observed = NA, expected = NA, residuals = NA, stdres = NA)
}

.is_expected_enough <- function(count) if (.is_muffled()) count > 0 else count >= 5

# An unused level gives an expected count of 0, so it is left to R.
.cross_counts <- function(x, y) {
  .assume(.rank(x) == 1L && .rank(y) == 1L, "`chisq.test()` is given a matrix and a factor")
  .assume(!anyNA(x) && !anyNA(y) && !anyNA(levels(x)) && !anyNA(levels(y)), "a factor has NA")
  rows <- .groups(x)
  columns <- .groups(y)
  .reshape(.crossed(rows, columns)$sizes, length(rows$sizes), length(columns$sizes))
}

.counts_in <- function(x) {
  .assume(is.numeric(x) && all(x >= 0 & x < 1e9 & x == trunc(x)), "counts are not whole numbers")
  .reshape(.as_double(x))
}

# R checks the level even if nobody asks for the interval.
.level <- function(level) {
  .assume(.is_bare(level) && is.numeric(level) && level > 0 && level < 1, "`conf.level` is unusual")
  .scalar(level)
}

.null_chance <- function(p) {
  .assume(.is_bare(p) && is.double(p) && p > 0 && p < 1, "`p` is not one number between 0 and 1")
  .scalar(p)
}

prop.test <- function(x, n, p = NULL, alternative = "two.sided", conf.level = 0.95,
                      correct = TRUE) {
  .evaluates(x, n, p, alternative, conf.level, correct)
  counts <- .without_class(x)
  if (missing(n)) {
    .assume(is.matrix(counts) && ncol(counts) == 2L, "successes and failures are not two columns")
    trials <- .counts_in(rowSums(counts))
    successes <- .counts_in(counts[, 1L])
  } else {
    .assume(.rank(counts) == 1L && .is_bare(n), "counts have unusual attributes")
    trials <- .counts_in(n)
    successes <- .counts_in(counts)
  }
  .assume(length(successes) == length(trials) && all(successes <= trials), "counts do not fit")
  level <- .level(conf.level)
  is_single <- .is_scalar(counts)
  is_pair <- length(trials) == 2L
  .assume(is_single || is.null(p) && length(trials) > 1L, "`p` is given for several proportions")
  .assume(is_single | is_pair | alternative == "two.sided", "many proportions have no sides")
  shares <- successes / trials
  pooled <- sum(successes) / sum(trials)
  chance <- if (!is_single) pooled else if (is.null(p)) 0.5 else .null_chance(p)
  excess <- shares[[1L]] - if (is_single) chance else shares[[2L]]
  yates <- (.flag(correct) & (is_single | is_pair)) * min(0.5, abs(excess) / sum(1 / trials))
  ends <- function(z = qnorm(if (alternative == "two.sided") (1 + level) / 2 else level)) {
    if (is_single) {
      return(.wilson_interval(successes[[1L]], trials[[1L]], z, yates, alternative))
    }
    .assume(is_pair, "over two proportions have no interval")
    reach <- z * sqrt(sum(shares * (1 - shares) / trials)) + yates * sum(1 / trials)
    .bounded(excess - reach, excess + reach, -1, alternative)
  }
  names <- if (is_single) .as_labels("p") else .made_labels("proportion_labels", length(trials))
  .proportion_test(
    .score(successes, trials, chance, yates), if (is_single) 1L else length(trials) - 1, excess,
    alternative, .relabel(shares, 1L, names), ends()
  )
}

# With the correction for continuity (Newcombe, 1998).
.wilson_interval <- function(x, n, z, yates, alternative) {
  end <- function(side) {
    centre <- (x + side * yates) / n
    pull <- z^2 / (2 * n)
    if (if (side < 0) centre <= 0 else centre >= 1) {
      return(max(side, 0))
    }
    (centre + pull + side * z * sqrt(centre * (1 - centre) / n + pull / (2 * n))) / (1 + 2 * pull)
  }
  .bounded(end(-1), end(1), 0, alternative)
}

.score <- function(x, n, p, yates) {
  are_large <- .is_expected_enough(n * p) & .is_expected_enough(n * (1 - p))
  .slow_in_r(.assume(all(are_large), "an expected count is small"))
  sum((abs(x - n * p) - yates)^2 / (n * p * (1 - p)))
}

.bounded <- function(low, high, least, alternative) {
  .obscure(c(
    if (alternative == "less") least else max(low, least),
    if (alternative == "greater") 1 else min(high, 1)
  ))
}

.proportion_test <- function(statistic, df, excess, alternative, estimate, interval) {
  p <- if (alternative == "two.sided") {
    pchisq(statistic, df, lower.tail = FALSE)
  } else {
    pnorm(-.side(alternative, excess) * sign(excess) * sqrt(statistic))
  }
  .object(.instance(statistic = c(`X-squared` = statistic), parameter = c(df = df), p.value = p),
    estimate = estimate, null.value = NA, conf.int = interval, alternative = NA, method = NA,
    data.name = NA
  )
}

# The interval is Clopper and Pearson's.
binom.test <- function(x, n, p = 0.5, alternative = "two.sided", conf.level = 0.95) {
  .assume(.is_bare(x) && .is_bare(n), "counts have attributes")
  k <- .scalar(.counts_in(x))
  size <- .scalar(.counts_in(n))
  .slow_in_r(.assume(k <= size & size >= 1, "counts do not fit"))
  chance <- .null_chance(p)
  level <- .level(conf.level)
  interval <- function(tail = if (alternative == "two.sided") (1 - level) / 2 else 1 - level) {
    .bounded(
      if (k == 0) 0 else qbeta(tail, k, size - k + 1),
      if (k == size) 1 else qbeta(1 - tail, k + 1, size - k), 0, alternative
    )
  }
  result <- .instance(
    statistic = c(`number of successes` = round(x)), parameter = c(`number of trials` = round(n)),
    p.value = .binomial_p_value(k, size, chance, alternative)
  )
  .object(result,
    conf.int = interval(), estimate = c(`probability of success` = k / size), null.value = NA,
    alternative = NA, method = NA, data.name = NA
  )
}

# On two sides, the far tail has the outcomes that are no likelier than k, give or take rounding.
.binomial_p_value <- function(k, n, p, alternative) {
  side <- .side(alternative, k - n * p)
  if (side == 0) {
    return(1)
  }
  tail <- function(from, side) pbinom(from - (side > 0), n, p, lower.tail = side < 0)
  if (alternative != "two.sided") {
    return(tail(k, side))
  }
  limit <- dbinom(k, n, p) * (1 + 1e-7)
  outcome <- function(i) if (side > 0) i - 1 else n + 1 - i
  beyond <- as.integer(if (side > 0) floor(n * p) + 1 else n + 1 - ceiling(n * p))
  count <- .count_leading(beyond, function(i) dbinom(outcome(i), n, p) <= limit)
  tail(k, side) + tail(outcome(count), -side)
}

fisher.test <- function(x, y = NULL, alternative = "two.sided") {
  .evaluates(x)
  counts <- if (is.null(.effectless(y))) .without_class(x) else .cross_counts(x, y)
  .assume(is.matrix(counts) && all(dim(counts) == 2L), "a table is not 2 by 2")
  cells <- .counts_in(counts)
  first <- cells[[1L]]
  white <- first + cells[[2L]]
  black <- cells[[3L]] + cells[[4L]]
  drawn <- first + cells[[3L]]
  .slow_in_r(.assume(white + black > 0 & white + black < 1e6, "a table is empty, or vast"))
  p <- switch(.effectless(alternative),
    two.sided = .no_likelier(first, white, black, drawn),
    less = phyper(first, white, black, drawn),
    greater = phyper(first - 1, white, black, drawn, lower.tail = FALSE),
    .unsupported("`alternative` is not spelled out")
  )
  .object(.instance(p.value = p),
    conf.int = NA, estimate = NA, null.value = NA, alternative = NA, method = NA, data.name = NA
  )
}

# The hypergeometric probability of all that is no likelier than x. Each term follows from its
# neighbour, outward from the mode.
.no_likelier <- function(x, white, black, drawn) {
  low <- max(0, drawn - black)
  count <- as.integer(min(drawn, white) - low + 1)
  mode <- as.integer(floor((drawn + 1) * (white + 1) / (white + black + 2)) - low + 1)
  ratio <- function(k) (white - k) * (drawn - k) / ((k + 1) * (black - drawn + k + 1))
  terms <- .filled(1, count)
  for (i in mode + seq_len(count - mode)) terms[[i]] <- terms[[i - 1L]] * ratio(low + i - 2)
  for (i in mode - seq_len(mode - 1L)) terms[[i]] <- terms[[i + 1L]] / ratio(low + i - 1)
  p <- sum(terms * (terms <= terms[[x - low + 1]] * (1 + 1e-7))) / sum(terms)
  is_near <- function(level) abs(p - level) < 1e-12
  .assume(p > 1e-290 & !is_near(0.01) & !is_near(0.05), "R's last bit decides a test")
  p
}
