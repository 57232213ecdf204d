# Model frames and design matrices. R/formulas.R writes the code that calls these.

.column_or <- function(data, name, otherwise) {
  .evaluates()
  if (is.null(data)) {
    return(otherwise)
  }
  .assume(.has_kind(data, "list") && !.is_instance(data), "`data` is not a data frame or a list")
  if (is.null(.unwrap(data)[[name]])) otherwise else .unwrap(data)[[name]]
}

.model_variable <- function(x, may_have_na) {
  .assume(!.is(x, "null") & .rank(x) <= 2L, "a variable of a model is NULL or an array")
  if (!may_have_na) .assume(!.any(FALSE, .is_na(x)), "a variable of a model has NA")
  x
}

# NULL while there is no NA.
.rows_without_na <- function(may_omit, ...) {
  if (.expect(!.fold(function(found, x) found | .any(FALSE, .is_na(x)), FALSE, ...))) {
    return(NULL)
  }
  .assume(may_omit && .r_says("omits_rows"), "a variable of a model has NA")
  which(complete.cases(...))
}

.is_complete <- function(rows) is.null(rows)

.without_omitted <- function(x, rows, is_coded) {
  if (is.null(rows)) {
    return(x)
  }
  kept <- if (is.matrix(x)) x[rows, , drop = FALSE] else x[rows]
  if (is_coded) .categories(kept, 0L, TRUE) else kept
}

# x may be the column `name`. Methods are read only for the types that need them.
.predictor <- function(x, data, name, is_fitted) .categories(x, .whole(x, data, name), is_fitted)

.grouping <- function(x, data, name, is_fitted) {
  .categories(if (is.factor(x)) x else .factor_like(x, .whole(x, data, name)), 0L, is_fitted)
}

.whole <- function(x, data, name) {
  given <- if (name != "") .or_else(.source(data), data)
  .or_else(.source(data, name), .column_or(given, name, .or_else(.source(x), x)))
}

.or_else <- function(x, otherwise) {
  .evaluates(x)
  if (is.null(x)) otherwise else x
}

.text_categories <- function(.op, x, whole, is_fitted) {
  .categories(.factor_like(x, whole), 0L, is_fitted)
}

# A fit drops the levels that are not used, and then has other coefficients.
.factor_categories <- function(.op, x, whole, is_fitted) {
  .assume(is.factor(x), "text is taken from a factor")
  if (is_fitted) {
    .assume(nlevels(x) > 1L && all(tabulate(.unwrap(x), nlevels(x)) > 0L), "a level is not used")
  }
  x
}

# Levels cannot be made inside a loop, so a resample takes those of the `whole`.
.factor_like <- function(x, whole) {
  .assume(.is_bare(x) && is.character(x) == is.character(whole), "groups have attributes")
  .assume(is.double(x) == is.double(whole) && is.logical(x) == is.logical(whole), "groups change")
  groups <- .factor_of(.groups(.reshape(whole), NULL))
  values <- .reshape(whole)[seq_len(nlevels(groups))]
  values[.unwrap(groups)] <- .reshape(whole)
  codes <- match(x, values)
  .assume(!anyNA(codes), "a group is new")
  .rewrap(codes, groups)
}

.all_variables <- function(frame, holds) {
  .with_arguments(function(...) .map(all, holds, ...), frame$.variables)()
}

.frame_rows <- function(frame, n = NROW(frame$.variables[[1L]])) {
  .assume(n > 0L && .all_variables(frame, function(x) NROW(x) == n), "variables differ in length")
  n
}

# Whether these give none of their attributes to what is calculated from them.
.are_plain <- function(...) .map(all, function(x) is.factor(x) || .is_bare(x), ...)

.total <- function(...) .fold(function(total, x) total + .plain_vector(x), 0, ...)

.plain_vector <- function(x) {
  .assume(NCOL(.numbers(x)) == 1L, "a response, weights or offsets have several columns")
  .as_double(.reshape(x))
}

# A block of columns has a `.width`, and gives the `.cell()` of a row and a column. Its `.title` is
# what names them, and its `.outline` as much of that as no loop may change.
.block <- function(width, cell, labels, steady_width = width) {
  .object(.list(),
    .width = width, .cell = cell, .title = list(width = width, labels = labels),
    .outline = list(width = steady_width, labels = labels)
  )
}

.ones <- function() .block(1L, function(i, k) 1, NULL)

.is_discrete <- function(x) .is(x, "factor") | .is(x, "logical")
.has_factor <- function(...) .fold(function(found, x) found || .is_discrete(x), FALSE, ...)

.needs_no_margin <- function(x, has_margin, is_reduced) {
  .assume(has_margin || !is_reduced || !.is_discrete(x), "an interaction stands for the intercept")
  is_reduced
}

# Treatment contrasts if `is_reduced`, and otherwise a column for each level.
.coded <- function(x, is_reduced) {
  is_discrete <- .is_discrete(x)
  .assume(.rank(x) == 1L | !is_discrete & length(x) > 0L, "a matrix in a model is not numbers")
  values <- .reshape(.unwrap(x))
  skipped <- is_reduced - .is(x, "logical")
  last <- if (.is(x, "factor")) length(.companion(x)) else 1L
  width <- if (is_discrete) last - skipped else if (.rank(x) > 1L) .extent(x, 2L) else 1L
  rows <- if (.rank(x) > 1L) .extent(x, 1L) else 0L
  cell <- function(i, k) {
    .as_double(if (is_discrete) values[[i]] == k + skipped else values[[i + rows * (k - 1L)]])
  }
  .block(width, cell, .legend(x))
}

# The block of poly(x, degree, raw). Variable `at` of those that were `fitted` decides its meaning.
.powers <- function(x, degree, raw, fitted, at) {
  .assume(is.numeric(x) && .rank(x) == 1L, "`poly()` is not given a vector of numbers")
  .assume(is.numeric(degree) && degree >= 1 && degree == .size(degree), "a degree is not whole")
  values <- .reshape(.as_double(x))
  columns <- if (raw) {
    .grid(length(x), .size(degree), function(i, k) values[[i]]^k)
  } else {
    .orthonormal_powers(values, .reshape(.as_double(fitted[[at]])), .size(degree))
  }
  .block(ncol(columns), function(i, k) columns[[i, k]], NULL, 1L)
}

# At x, the polynomials that are orthonormal on the points `over`, by Forsythe's recurrence (1957).
# R orthogonalises the powers themselves, and loses digits as those come close to one another.
.orthonormal_powers <- function(x, over, degree) {
  n <- length(over)
  points <- c(over, x) - mean(over)
  total <- function(terms) sum(terms[seq_len(n)])
  columns <- .reshape(double(length(x) * degree), length(x), degree)
  before <- double(length(points))
  now <- .filled(1, length(points))
  previous <- square <- as.double(n)
  for (k in seq_len(degree)) {
    following <- (points - total(points * now^2) / square) * now - square / previous * before
    before <- now
    now <- following
    previous <- square
    square <- total(now^2)
    .assume(square > 1e-9 * total(points^(2 * k)) & square < 1e200, "powers are all but dependent")
    columns[, k] <- now[n + seq_along(x)] / sqrt(square)
  }
  columns
}

# Of a factor, one element. That tells R whether it is ordered, and is the same for every resample.
.legend <- function(x) {
  if (is.factor(x)) {
    .rewrap(1L, x)
  } else if (is.logical(x)) {
    c("FALSE", "TRUE")
  } else if (is.matrix(x) && !.is_unlabelled(x)) {
    .label_text(if (ncol(x) > 1L) .labels(x, 2L) else 0L, ncol(x))
  }
}

.model_term <- function(...) {
  block <- .fold(.interaction, ...)
  .object(.list(),
    .width = block$.width, .cell = block$.cell, .title = .map(list, function(x) x$.title, ...),
    .outline = .map(list, function(x) x$.outline, ...)
  )
}

.interaction <- function(a, b) {
  cell <- function(i, k) {
    a$.cell(i, (k - 1L) %% a$.width + 1L) * b$.cell(i, (k - 1L) %/% a$.width + 1L)
  }
  .object(.list(), .width = a$.width * b$.width, .cell = cell)
}

.design <- function(n, ...) {
  p <- .fold(function(p, term) p + term$.width, 0L, ...)
  cells <- .map(c, function(term) .reshape(.grid(n, term$.width, term$.cell)), ...)
  titles <- .map(list, function(term) term$.title, ...)
  outlines <- .map(list, function(term) term$.outline, ...)
  signature <- .label_text(.made_labels("design_signature", outlines), 1L)
  .assume(!anyNA(signature), "a factor is ordered, or R's options for models are unusual")
  list(
    x = .reshape(cells, n, p), names = .made_labels("coefficient_labels", titles),
    signature = signature, widths = .map(c, function(term) term$.width, ...)
  )
}

.is_row_number <- function(rows) is.numeric(rows) && .is_scalar(rows) && .expect(rows >= 1)

# Names x after the rows of `data`, as far as those are known. R makes up those of a resample.
.named_by_row <- function(x, data, is_plain, taken = .taken_from(data)) {
  if (!.is_table(data)) {
    return(.named_if(.relabel(x, 1L, .made_labels("row_labels", NROW(x))), is_plain))
  }
  is_one_row <- !is.null(taken) && !.is_foreign_table(data) && .is_row_number(taken$rows)
  whole <- if (is_one_row) taken$whole else data
  given <- .labels(whole, 2L)
  names <- if (given > 0L) given else .made_labels("row_labels", nrow(whole))
  skipped <- if (is_one_row) .as_integer(.scalar(taken$rows)) - 1L else 0L
  is_known <- is_plain & given >= 0L & nrow(data) == NROW(x) & skipped < nrow(whole)
  .named_if(.relabel(x, 1L, names + skipped), is_known)
}

# A question about R's options or an input, which one of R/formulas.R answers once in a run.
.r_says <- function(question, x = 0L) !anyNA(.label_text(.made_labels(question, x), 1L))

.may_abbreviate <- function() {
  .assume(.r_says("allows_abbreviations"), "R warns of an abbreviated name")
}
