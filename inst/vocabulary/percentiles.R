# The median, and the other quantiles of a sample.

median <- function(x, na.rm = FALSE) {
  .flag(na.rm)
  .assume(!is.null(.numbers(x)), "the median of NULL is asked for")
  .assume(.is_unlabelled(x) || length(x) > 0L, "the median of nothing has a name")
  n <- .count_known(x)
  if (!na.rm && n < length(x) || n == 0L) {
    return(.as_kind(NA, x))
  }
  middle <- .order_statistics(as.double(x), (n + 1L) %/% 2L, n %/% 2L + 1L)
  if (n %% 2L == 1L) .as_kind(middle$low, x) else mean(c(middle$low, middle$high))
}

mad <- function(x, center = median(x), constant = 1.4826, na.rm = FALSE) {
  .evaluates(na.rm, x, constant, center)
  if (na.rm) x <- x[!is.na(x)]
  constant * median(abs(x - center))
}

IQR <- function(x, na.rm = FALSE, type = 7) {
  quartiles <- quantile(as.double(x), c(0.25, 0.75), na.rm, FALSE, type)
  quartiles[[2L]] - quartiles[[1L]]
}

quantile <- function(x, probs = seq(0, 1, 0.25), na.rm = FALSE, names = TRUE, type = 7) {
  .evaluates(x, na.rm, probs, type, names)
  .flag(na.rm)
  n <- .count_known(x)
  .assume(n > 0L && (na.rm || n == length(x)), "`quantile()` is given NA, or nothing")
  .assume(is.double(x) || is.integer(x) && type == 7, "the type of a quantile depends on its value")
  .assume(.rank(.numbers(probs)) == 1L && length(probs) > 0L, "`probs` is a matrix, or empty")
  values <- as.double(x)
  are_few <- .is_scalar(probs) || .expect(length(probs) <= 9L)
  sorted <- if (are_few) double() else sort(values)
  at <- function(p) {
    position <- .quantile_position(.probability(as.double(p)), n, type)
    k <- as.integer(floor(position))
    above <- min(k + 1L, n)
    pair <- if (are_few) .order_statistics(values, k, above) else .pair_at(sorted, k, above)
    share <- position - k
    is_exact <- share == 0 || pair$low == pair$high
    if (is_exact) pair$low else (1 - share) * pair$low + share * pair$high
  }
  found <- .each_of(.reshape(probs), function(i) at(probs[[i]]))
  if (names) .relabel(found, 1L, .made_labels("quantile_labels", probs)) else found
}

# Hyndman and Fan's (1996) definitions. Versions of R differ in what they take for a whole number.
.quantile_position <- function(p, n, type) {
  if (type == 7) {
    return(1 + (n - 1L) * p)
  }
  .assume(type != 3 & type >= 1 & type <= 9 & type == floor(type), "`type` is 3, or unknown")
  a <- c(0, 0, 0, 0, 0.5, 0, 1, 1 / 3, 3 / 8)[[type]]
  position <- if (type <= 4) n * p else a + p * (n + 1 - a - a)
  fraction <- abs(position - round(position))
  .assume(fraction == 0 | fraction > 1e-15 * n | type > 2, "a quantile is all but at a jump")
  if (type <= 2) position <- ceiling(position) + (type == 2 & fraction == 0) / 2
  min(max(if (fraction < 9e-16) round(2 * position) / 2 else position, 1), n)
}

fivenum <- function(x) {
  .assume(.is_bare(.numbers(x)), "`fivenum()` is given names")
  .assume(length(x) > 0L && !anyNA(x), "`fivenum()` is given NA, or nothing")
  n <- length(x)
  hinge <- floor((n + 3) / 2) / 2
  depths <- c(1, hinge, (n + 1) / 2, n + 1 - hinge, n)
  sorted <- sort(x)
  0.5 * (sorted[floor(depths)] + sorted[ceiling(depths)])
}

ecdf <- function(x) {
  .slow_in_r(.assume(!all(is.na(.numbers(x))), "`ecdf()` is given nothing"))
  function(v) {
    if (.is_scalar(.numbers(v))) {
      return(if (is.na(v)) as.double(v) else mean(x <= .scalar(v), na.rm = TRUE))
    }
    shares <- findInterval(v, sort(as.double(x))) / sum(!is.na(x))
    .generate(length(v), function(i) if (is.na(v[[i]])) as.double(v[[i]]) else shares[[i]])
  }
}

.trimmed_mean <- function(x, trim, na.rm) {
  .assume(!is.null(.numbers(x)), "the mean of NULL is asked for")
  .assume(is.numeric(trim) && trim < 0.5, "`trim` is not a number below a half")
  values <- as.double(x)
  n <- sum(!is.na(values))
  if (n < length(x) && !na.rm) {
    return(if (trim > 0) NA_real_ else mean(x))
  }
  if (n == 0L) {
    return(NaN)
  }
  dropped <- as.integer(n * max(.scalar(trim), 0))
  low <- .order_statistics(values, dropped + 1L, dropped + 1L)$low
  high <- .order_statistics(values, n - dropped, n - dropped)$low
  inside <- values[which(values > low & values < high)]
  kept <- n - 2L * dropped
  lows <- min(sum(values <= low, na.rm = TRUE) - dropped, kept)
  mean(c(inside, rep(low, lows), rep(high, kept - lows - length(inside))))
}

# Two values of x by their ranks, which are near each other. NA ranks last.
.order_statistics <- function(x, low, high) .pair_at(.sort(.reshape(x), low, high), low, high)

.pair_at <- function(x, low, high) list(low = x[[low]], high = x[[high]])
