# Derives the polynomials and long constants of the device math library in inst/opencl/.
#
# Run it with `Rscript tools/coefficients.R`; it prints each as C, under the file that uses it.
# It needs base R only.

# Polynomials -------------------------------------------------------------------------------------
# A polynomial is the vector of its coefficients, constant term first.

# The Chebyshev polynomial of an interval, scaled so that its leading coefficient is 1. Of all such
# polynomials it is the one that stays closest to zero there.
monic_chebyshev <- function(degree, from, to) {
  roots <- (from + to) / 2 + (to - from) / 2 * cospi((seq_len(degree) - 0.5) / degree)
  Reduce(function(p, root) c(0, p) - root * c(p, 0), roots, 1)
}

# Shortens a Taylor series to `terms` terms by cancelling the highest with a Chebyshev polynomial,
# again and again, which comes close to the best possible fit. The changes are summed apart from
# the series so that the leading coefficients are rounded only once more.
economise <- function(series, terms, from, to) {
  change <- numeric(length(series))
  for (top in length(series):(terms + 1)) {
    change[1:top] <- change[1:top] - (series + change)[top] * monic_chebyshev(top - 1, from, to)
  }
  (series + change)[1:terms]
}

# The polynomial that agrees with `f` at the Chebyshev points of (-1, 1), for a function whose
# Taylor series is not at hand.
interpolate <- function(f, terms) {
  points <- cospi((seq_len(terms) - 0.5) / terms)
  solve(outer(points, seq_len(terms) - 1, `^`), vapply(points, f, 0), tol = 0)
}

# The normal and gamma functions ------------------------------------------------------------------

# The normal tail beyond `a`, over exp(-a^2 / 2): by its series, or by Laplace's continued fraction.
scaled_tail <- function(a) {
  if (a < 0.5) {
    return(exp(a^2 / 2) / 2 - sum(a * cumprod(c(1, a^2 / seq(3, 61, 2)))) / sqrt(2 * pi))
  }
  1 / (sqrt(2 * pi) * Reduce(function(rest, k) a + k / rest, 5000:1, a))
}

# Each of these is what remains for a polynomial in `t` to supply, in the function of that name.
rest_of_scaled_tail <- function(t) {
  u <- (t + 1) / 2
  (scaled_tail(4 * u / (1 - u)) / (1 - u) - 0.5) / u
}

rest_of_tail_quantile <- function(t) {
  s <- 1 / (0.29 * t + 0.315)
  uniroot(function(a) log(scaled_tail(a)) + (s^2 - a^2) / 2, c(0, s), tol = 1e-12)$root / s
}

rest_of_small_gamma <- function(t) {
  f <- (t + 3) / 2 - 1
  (1 / gamma(1 + f) - 1) / (f * (1 - f))
}

# qnorm(1 / 2 + q) / q in powers of q^2, from the differential equation x'' = x x'^2.
quantile_series <- function(terms) {
  slope <- 1
  for (k in seq_len(terms - 1)) slope[k + 1] <- sum(slope * rev(slope) / (1:k * (2 * 1:k - 1)))
  sqrt(2 * pi) * slope * pi^(1:terms - 1) / (2 * 1:terms - 1)
}

# Long numbers ------------------------------------------------------------------------------------
# A long number is a vector of digits in base 2^16: the whole part, then the fraction.

base <- 2^16
places <- 84

carry <- function(x) {
  for (i in places:2) {
    x[i - 1] <- x[i - 1] + x[i] %/% base
    x[i] <- x[i] %% base
  }
  x
}

long <- function(x) {
  digits <- numeric(places)
  for (i in seq_len(places)) {
    digits[i] <- trunc(x)
    x <- (x - digits[i]) * base
  }
  carry(digits)
}

nearest_double <- function(x) {
  if (x[1] < 0) return(-nearest_double(carry(-x)))
  Reduce(function(digit, rest) digit + rest / base, x, right = TRUE)
}

divide <- function(x, whole) {
  for (i in 2:places) x[i] <- x[i] + x[i - 1] %% whole * base
  x %/% whole
}

multiply <- function(x, y) {
  carry(vapply(seq_len(places), function(i) sum(x[1:i] * y[i:1]), 0))
}

reciprocal <- function(x) {
  guess <- long(1 / nearest_double(x))
  for (newton_step in 1:6) guess <- multiply(guess, carry(long(2) - multiply(x, guess)))
  guess
}

# atanh(1 / n), or atan(1 / n) if the signs alternate.
arc_series <- function(n, alternate = FALSE) {
  power <- divide(long(1), n)
  total <- long(0)
  k <- 0
  while (any(power != 0)) {
    total <- total + (if (alternate) (-1)^k else 1) * divide(power, 2 * k + 1)
    power <- divide(power, n^2)
    k <- k + 1
  }
  carry(total)
}

# Doubles that add up to x, largest first.
parts <- function(x, count, first = nearest_double(x)) {
  if (count == 1) first else c(first, parts(carry(x - long(first)), count - 1))
}

# The library's numbers ---------------------------------------------------------------------------

show <- function(title, values) {
  if (is.numeric(values)) values <- sprintf("%a", values)
  cat("// ", title, "\n", toString(values), "\n", sep = "")
}

n <- 0:39
half_pi <- carry(8 * arc_series(5, TRUE) - 2 * arc_series(239, TRUE))
ln2 <- carry(2 * arc_series(3))
ln10 <- carry(3 * ln2 + 2 * arc_series(9))
log_series <- 1 / ((2 * n + 3) * 4^(n + 1))
asin_series <- cumprod((2 * n + 1) / (2 * n + 2)) / (2 * n + 3)
turn_words <- matrix(sprintf("%04x", reciprocal(carry(4 * half_pi))[2:77]), nrow = 4)

show("pair.cl: pi / 2", parts(half_pi, 3))
show("pair.cl: log(2)", parts(ln2, 2, first = round(log(2) * 2^42) / 2^42))
show("exp.cl: exp", economise(1 / factorial(n + 3), 10, -0.347, 0.347))
show("log.cl: log", economise(log_series, 7, 0, 0.118))
show("log.cl: 1 / log(2)", parts(reciprocal(ln2), 2))
show("log.cl: log10(2)", parts(multiply(ln2, reciprocal(ln10)), 2, floor(log10(2) * 2^41) / 2^41))
show("pow.cl: log", economise(log_series[-(1:2)], 7, 0, 0.118))
show("pow.cl: 1 / 12", parts(divide(long(1), 12), 2))
show("pow.cl: 1 / 80", parts(divide(long(1), 80), 2))
show("trig.cl: sin", economise((-1)^(n + 1) / factorial(2 * n + 3), 7, 0, 0.618))
show("trig.cl: cos", economise((-1)^n / factorial(2 * n + 4), 6, 0, 0.618))
show("angle.cl: 1 / (2 pi)", paste0("0x", apply(turn_words, 2, paste, collapse = "")))
show("asin.cl: asin", economise(asin_series, 13, 0, 0.25))
show("atan.cl: atan", economise((-1)^(n + 1) / (2 * n + 3), 13, 0, 0.25))
show("hyperbolic.cl: sinh", economise(1 / factorial(2 * n + 3), 7, 0, 1))
show("normal.cl: bell", economise(1 / factorial(n + 1), 11, -0.347, 0.347))
show("normal.cl: scaled_tail", interpolate(rest_of_scaled_tail, 22))
show("normal.cl: central_quantile", economise(quantile_series(40), 14, 0, 1 / 16))
show("normal.cl: tail_quantile", interpolate(rest_of_tail_quantile, 10))
show("gamma.cl: small_gamma", interpolate(rest_of_small_gamma, 14))
