# Measures the device's math functions against R's. docs/accuracy.md gives the method.

# `bound` is in units in the last place. `second(n)` draws the second argument, if there is one.
math_case <- function(name, bound, second = NULL) {
  arguments <- lapply(c("x", if (!is.null(second)) "y"), as.name)
  f <- function(x, y) NULL
  body(f, globalenv()) <- as.call(c(as.name(name), arguments))
  list(f = f, bound = bound, second = second)
}

random_signs <- function(n) sample(c(-1, 1), n, replace = TRUE)

# Every binade is as likely as any other. runif() alone would leave the last 21 bits zero.
any_size <- function(n, exponents = -1074:1023) {
  fraction <- runif(n) + runif(n) * 2^-32
  random_signs(n) * (1 + fraction) * 2^sample(exponents, n, replace = TRUE)
}

special_numbers <- local({
  positive <- c(
    0, 2^-1074, 2^-1022, 0.1, 0.25, 0.5, 1 - 2^-53, 1, 1 + 2^-52, 1.5, 2, 2.5, 3, 10, 709.78, 710.4,
    745.1, 2^31, 2^52 + 1, 2^53, 2^63, 1e22, .Machine$double.xmax, Inf
  )
  c(positive, -positive, NA, NaN)
})

# `n` of each sort: any size, moderate, up to exp()'s limits, beside 1, beside a multiple of pi / 2,
# and short decimals, which hold the ties of the rounding functions.
math_inputs <- function(n) {
  whole <- function() round(any_size(n, 0:24))
  c(
    any_size(n), any_size(n, -8:5), runif(n, -750, 750), random_signs(n) + any_size(n, -53:-1),
    whole() * (pi / 2), whole() / sample(c(1, 2, 4, 20, 1000), n, replace = TRUE)
  )
}

math_cases <- local({
  shuffled <- function(n) sample(math_inputs(n / 6))
  digits <- function(n) sample(c(rep(-3:17, 30), -330:330), n, replace = TRUE) + 0
  bounds <- c(
    sqrt = 0, abs = 0, floor = 0, ceiling = 0, trunc = 0, round = 0, sign = 0,
    exp = 1, expm1 = 1, log = 1, log1p = 1, log2 = 1, log10 = 2, sin = 1, cos = 1, tan = 1,
    asin = 1, acos = 1, atan = 1, sinh = 2, cosh = 2, tanh = 2, asinh = 2, acosh = 2, atanh = 1,
    cospi = 1, sinpi = 1, tanpi = 1
  )
  c(Map(math_case, names(bounds), bounds), list(
    atan2 = math_case("atan2", 1, shuffled), pow = math_case("^", 1, shuffled),
    round_digits = math_case("round", 0, digits), signif = math_case("signif", 0, digits),
    modulo = math_case("%%", 0, shuffled), quotient = math_case("%/%", 0, shuffled)
  ))
})

# A missing or infinite result has to be the same, and NA must not become NaN.
ulps_between <- function(want, got) {
  spacing <- 2^pmax(floor(log2(abs(want))) - 52, -1074)
  is_same <- is.na(want) == is.na(got) & is.nan(want) == is.nan(got) & (is.na(want) | want == got)
  ifelse(is_same, 0, ifelse(is.finite(want) & is.finite(got), abs(got - want) / spacing, Inf))
}

math_arguments <- function(case, n) {
  x <- math_inputs(n)
  if (is.null(case$second)) {
    return(list(x = c(x, special_numbers)))
  }
  pairs <- expand.grid(x = special_numbers, y = special_numbers)
  pairs <- pairs[!(is.na(pairs$x) & is.na(pairs$y)), ] # R leaves NA against NaN open
  points <- data.frame(x = c(x, pairs$x), y = c(case$second(length(x)), pairs$y))
  as.list(points[!is_left_out(body(case$f), points$x, points$y), ])
}

# A remainder that R may warn of is replayed there. And R's signif() converts its digits to an int,
# which is undefined for those that do not fit.
is_left_out <- function(call, x, y) {
  is.finite(x) & is.finite(y) &
    (calls(call, "%%") & y != 0 & abs(x) > abs(y) * 2^62 | calls(call, "signif") & y >= 2^31)
}

# The largest error in `ulps`, the arguments `at` which it is, and the `share` that differ at all.
measure_accuracy <- function(case, n) {
  arguments <- withr::with_seed(1, math_arguments(case, n))
  g <- gpuCompile(case$f, offload = "always")
  want <- suppressWarnings(do.call(case$f, arguments))
  errors <- ulps_between(want, suppressWarnings(do.call(g, arguments)))
  expect_on_device(g)
  at <- vapply(arguments, `[`, 0, which.max(errors))
  list(ulps = max(errors), at = toString(sprintf("%.17g", at)), share = mean(errors > 0))
}
