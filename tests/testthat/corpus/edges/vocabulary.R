# Corners of base R's functions that their definitions in the vocabulary must share.

# The order in which arguments are evaluated

case("cor_starts_with_its_second_argument",
  f = function(x, y) { k <- 0; power <- function() { k <<- k + 1; x^k }; cor(power(), power() + y) },
  args = function() list(x = rnorm(101), y = rnorm(101)),
  device = TRUE)

case("rep_evaluates_its_arguments_as_they_are_written",
  f = function(x) { k <- 0; count <- function() k <<- k + 1; rep(times = count(), x = x * count()) },
  args = function() list(x = rnorm(9)),
  device = TRUE)

case("vapply_evaluates_its_template_first",
  f = function(n) vapply(seq_len(n), function(i) runif(1), rnorm(1)),
  args = function() list(n = 5))

case("data_frame_draws_its_column_before_its_rows",
  f = function(d) d[sample(nrow(d), 5), sample(2, 1)] * 2,
  args = function() list(d = data.frame(a = runif(101), b = runif(101))))

case("missing_does_not_force_what_is_passed_on",
  f = function(x, w) { weigh <- function(x, w) if (missing(w)) x else x * w; weigh(x, w) + 1 },
  args = function() list(),
  call = function(f, args) f(rnorm(9), runif(9)),
  device = TRUE)

# Long doubles

case("product_underflows_to_zero",
  f = function(p) c(log(prod(p)), prod(p[1:1420])),
  args = function() list(p = rep(0.6, 1500)),
  device = TRUE)

case("correlation_of_tiny_numbers_keeps_its_digits",
  f = function(x, y) cor(x, y),
  args = function() list(x = rnorm(101) * 1e-161, y = rnorm(101)))

case("deviation_of_tiny_numbers_keeps_its_digits",
  f = function(x) sd(x) * 1e161,
  args = function() list(x = rnorm(3) * 1e-161))

case("correlations_of_whole_numbers_tie",
  f = function(x, y, observed) { r <- numeric(500); for (b in 1:500) r[b] <- cor(x, sample(y)); c(sum(r > observed), sum(r == observed)) },
  args = function() { x <- c(4, 4, 3, 2, 3, 4, 3, 2, 3, 2); y <- c(1, 1, 2, 3, 3, 2, 2, 3, 2, 1); list(x = x, y = y, observed = cor(x, y)) },
  device = TRUE)

# Types and attributes of empty or missing results

case("pmax_is_double_even_if_it_keeps_only_integers",
  f = function(counts, floor) pmax(counts, floor, na.rm = TRUE),
  args = function() list(counts = 1:101, floor = NA_real_),
  device = TRUE)

case("variance_of_nan_is_na",
  f = function(x) is.nan(var(x)),
  args = function() list(x = c(rnorm(100), NaN)),
  device = TRUE)

case("cut_of_nothing_is_integer",
  f = function(x) cut(x[x > 5], c(0, 1, 2), labels = FALSE),
  args = function() list(x = runif(101)))

case("median_of_nothing_has_a_name",
  f = function(x) median(x[x > 5]),
  args = function() list(x = setNames(runif(26), letters)))

case("matrix_of_no_rows_brings_no_row_names",
  f = function(m) rbind(m[0, ], colSums(m)),
  args = function() list(m = matrix(runif(12), 4, dimnames = list(letters[1:4], LETTERS[1:3]))))

case("cbind_takes_no_names_at_deparse_level_0",
  f = function(x) sapply(1:5, function(k) sum(crossprod(cbind(1, x^k, deparse.level = 0)))),
  args = function() list(x = runif(20)),
  device = TRUE)

# Calls that R refuses

case("pairwise_covariance_of_ranks_is_an_error",
  f = function(x, y) cov(x, y, use = "pairwise.complete.obs", method = "spearman"),
  args = function() list(x = rnorm(20), y = rnorm(20)))

case("vapply_wants_a_list_for_a_list",
  f = function(x) vapply(x, function(v) v * 2, list(0)),
  args = function() list(x = runif(9)))

# Data frames

case("rows_of_a_data_frame_that_an_if_has_chosen",
  f = function(a, b, rows) (if (rows[1] > 1) a else b)[rows, ]$v * 2,
  args = function() list(a = data.frame(u = 1:9, v = runif(9)), b = data.frame(u = 1:9, v = runif(9)), rows = 2:4),
  device = TRUE)

case("data_frame_forces_its_column_before_its_rows",
  f = function(d, i, j) d[i, j] * 2,
  args = function() list(d = data.frame(a = runif(101), b = runif(101))),
  call = function(f, args) f(args$d, sample(101, 5), sample(2, 1)),
  device = TRUE)
