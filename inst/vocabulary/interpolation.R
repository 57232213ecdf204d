# Interpolating between points.

approx <- function(x, y, xout, method = "linear", n = 50, yleft, yright, rule = 1, f = 0, ties) {
  .evaluates(method, rule, y, x, ties, yleft, yright, f, xout)
  curve <- approxfun(x, y, method, yleft, yright, rule, f, ties)
  if (missing(xout)) xout <- seq.int(as.double(min(x)), as.double(max(x)), length.out = n)
  list(x = xout, y = curve(xout))
}

approxfun <- function(x, y, method = "linear", yleft, yright, rule = 1, f = 0, ties) {
  .evaluates(method, rule, y, x, ties, yleft, yright, f)
  knots <- as.double(x)
  values <- as.double(y)
  last <- length(knots)
  .assume(last > 1L && length(values) == last && !anyNA(values), "`approx()` is not given pairs")
  .assume(!is.unsorted(knots, strictly = TRUE), "the points to interpolate are not increasing")
  .assume(missing(ties) || is.function(ties) || ties == "ordered", "`ties` is unknown")
  .assume(is.numeric(rule) && length(rule) <= 2L, "`rule` is not one or two numbers")
  left <- if (missing(yleft)) .beyond(values[[1L]], rule[[1L]]) else yleft
  right <- if (missing(yright)) .beyond(values[[last]], rule[[length(rule)]]) else yright
  is_linear <- method == "linear"
  .assume(is_linear || method == "constant", "`method` is not spelled out")
  .curve(knots, values, as.double(.scalar(left)), as.double(.scalar(right)), is_linear, f)
}

.beyond <- function(end, rule) if (rule == 1) NA_real_ else end

# What the functions call that approxfun(), ecdf() and stepfun() have made in R.
`stats:::.approxfun` <- function(x, y, v, method, yleft, yright, f, na.rm) {
  .assume(is.double(x) && is.double(y) && na.rm, "a curve keeps its NA")
  .curve(x, y, .scalar(yleft), .scalar(yright), method == 1L, f)(as.double(v))
}

.curve <- function(knots, values, left, right, is_linear, f) {
  .assume(is_linear || f == 0 | f == 1, "a step is part way")
  force(left)
  force(right)
  at <- function(v) {
    k <- .count_leading(length(knots), function(k) knots[[k]] <= v)
    if (k == 0L || v > knots[[length(knots)]]) {
      if (k == 0L) left else right
    } else if (v == knots[[k]]) {
      values[[k]]
    } else if (is_linear) {
      share <- (v - knots[[k]]) / (knots[[k + 1L]] - knots[[k]])
      values[[k]] + (values[[k + 1L]] - values[[k]]) * share
    } else {
      values[[k + (f == 1)]]
    }
  }
  function(v) .distribution(at, .reshape(v))
}
