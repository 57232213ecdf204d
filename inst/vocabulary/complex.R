# Complex numbers, as pairs of real ones. Infinities follow annex G of C99 in products, as R's do,
# and elsewhere are left to R.

complex <- function(length.out = 0L, real = numeric(), imaginary = numeric(), modulus = 1,
                    argument = 0) {
  .evaluates(length.out)
  if (!missing(modulus) || !missing(argument)) {
    .of_parts(function(angle, r) r * exp(1i * angle), argument, modulus, length.out)
  } else if (missing(real) && missing(imaginary)) {
    zeros <- double(.size(length.out))
    .complex(zeros, zeros)
  } else {
    x <- if (missing(real)) 0 else real
    .of_parts(.complex, x, if (missing(imaginary)) 0 else imaginary, length.out)
  }
}

.of_parts <- function(combine, first, second, at_least) {
  first <- as.double(first)
  second <- as.double(second)
  if (.is_scalar(first) && .is_scalar(second) && .is_constant(at_least) && at_least == 0L) {
    return(combine(first, second))
  }
  .assume(length(first) > 0L && length(second) > 0L, "`complex()` is given an empty part")
  n <- max(.size(at_least), length(first), length(second))
  combine(.cells(first, n), .cells(second, n))
}

is.complex <- function(x) .has_kind(x, "complex")

as.complex <- function(x) {
  .assume(!is.null(x) && (is.complex(x) || !anyNA(x)), "NA or NULL is made complex")
  .reshape(.complex(.real(x), .imaginary(x)))
}

Re <- function(z) .as_double(.real(.not_null(z)))
Im <- function(z) .imaginary(if (is.complex(z)) z else Re(z))
Conj <- function(z) if (is.complex(z)) .complex(.real(z), -.imaginary(z)) else Re(z)
Mod <- function(z) .as_double(.abs(z))

Arg <- function(z) {
  if (is.complex(z)) {
    return(.atan2(.imaginary(z), .real(z)))
  }
  .assume(!anyNA(z), "`Arg()` is given NA")
  .atan2(Im(z), z + 0)
}

# Methods

# A value that may be complex can turn out to be real.
.complex_dispatch <- function(.op, .method, ...) {
  is_complex <- .fold(function(found, x) found || is.complex(x), FALSE, ...)
  if (is_complex) .method(.op, ...) else .map(.op, .real, ...)
}

.complex_other <- function(.op, ...) .unsupported("this is not compiled for complex numbers")

.complex_add <- .complex_sub <- .complex_negate <- .complex_plus <- .complex_combine <-
  function(.op, ...) .complex(.map(.op, .real, ...), .map(.op, .imaginary, ...))

.complex_subset <- .complex_subset2 <- function(.op, x, ...) {
  .complex(.op(.real(x), ...), .op(.imaginary(x), ...))
}

.complex_assign <- .complex_assign2 <- function(.op, x, value, ...) {
  .assume(!is.double(value) || !anyNA(value), "a real NA is put among complex numbers")
  .complex(.op(.real(x), .real(value), ...), .op(.imaginary(x), .imaginary(value), ...))
}

.complex_scalar <- .complex_reshape <- .complex_relabel <- function(.op, x, ...) {
  .complex(.op(.real(x), ...), .imaginary(x))
}

.complex_like <- function(.op, x, model) {
  real <- .op(.real(x), .real(model))
  if (is.complex(x)) .complex(real, .imaginary(x)) else real
}

.complex_select <- function(.op, test, yes, no) {
  real <- .op(test, .real(yes), .real(no))
  .assume(!anyNA(real), "`ifelse()` puts NA among complex numbers")
  is_chosen <- any(test & is.complex(yes) | !test & is.complex(no), na.rm = TRUE)
  .assume(is_chosen, "`ifelse()` chooses no complex number")
  .complex(real, .op(test, .imaginary(yes), .imaginary(no)))
}

.complex_is_na <- .complex_is_nan <- function(.op, z) .op(.real(z)) | .op(.imaginary(z))

# A comparison is NA if either part's is.
.complex_eq <- function(.op, x, y) (.real(x) == .real(y)) + (.imaginary(x) == .imaginary(y)) == 2L
.complex_ne <- function(.op, x, y) !.complex_eq(.op, x, y)

.complex_sum <- .complex_mean <- function(.op, na.rm, ...) {
  z <- c(...)
  if (na.rm) z <- z[!is.na(z)]
  .complex(.op(FALSE, .real(z)), .op(FALSE, .imaginary(z)))
}

.complex_prod <- function(.op, na.rm, ...) {
  total <- 1 + 0i
  for (z in c(...)) {
    if (!na.rm || !is.na(z)) total <- total * z
    size <- Mod(total)
    .assume(size < 1e290 && size > 1e-290, "a product comes near overflow or underflow")
  }
  has_zero <- .real(total) == 0 || .imaginary(total) == 0
  .assume(!has_zero || length(list(...)) == 1L, "the sign of a zero rests on R's order of products")
  total
}

.complex_abs <- function(.op, z) .each_number(z, .hypotenuse)
.complex_mul <- function(.op, x, y) .each_pair(x, y, .times)
.complex_div <- function(.op, x, y) .each_pair(x, y, .over)
.complex_sqrt <- function(.op, z) .each_finite(z, .square_root)
.complex_log <- function(.op, z) .each_finite(z, .logarithm)
.complex_exp <- function(.op, z) .each_finite(z, .exponential)
.complex_sin <- function(.op, z) .each_finite(z, function(x, y) .circular(x, y, .sin, .cos))
.complex_cos <- function(.op, z) .each_finite(z, function(x, y) .circular(x, y, .cos, .minus_sin))
.complex_sinh <- function(.op, z) .each_finite(z, function(x, y) .hyperbolic(x, y, .sinh, .cosh))
.complex_cosh <- function(.op, z) .each_finite(z, function(x, y) .hyperbolic(x, y, .cosh, .sinh))
.complex_tan <- function(.op, z) .each_finite(z, function(x, y) .tangent(x, y, .complex))

.complex_pow <- function(.op, x, y) {
  if (.is_constant(y) && isTRUE(y == 2)) .each_number(x, .squared) else .each_pair(x, y, .raised)
}

.complex_tanh <- function(.op, z) {
  .each_finite(z, function(x, y) .tangent(y, x, function(first, second) .complex(second, first)))
}

# Only its first element would make the result complex.
.each_complex <- function(model, element) {
  .assume(length(model) > 0L, "a complex vector is empty")
  .each_of(model, element)
}

# `f` takes the real and imaginary parts of one number, or of two.
.each_number <- function(z, f) {
  x <- .real(z)
  y <- .imaginary(z)
  .each_complex(x, function(i) f(x[[i]], y[[i]]))
}

.each_finite <- function(z, f) {
  .each_number(z, function(x, y) {
    .assume(.abs(x) + .abs(y) < 1e300, "a function is given a complex number that is not finite")
    f(x, y)
  })
}

.each_pair <- function(x, y, f) {
  model <- .as_double(.real(x)) + .real(y)
  n <- length(model)
  .each_complex(model, function(i) {
    x <- .recycled_at(x, i, n)
    y <- .recycled_at(y, i, n)
    f(.as_double(.real(x)), .imaginary(x), .as_double(.real(y)), .imaginary(y))
  })
}

# Functions of the parts of single numbers

# Scaling by a power of two keeps the squares in range, and loses nothing.
.hypotenuse <- function(x, y) {
  size <- .pmax(.abs(x), .abs(y))
  scale <- if (is.na(size)) 1 else if (size > 2^500) 2^-600 else if (size < 2^-500) 2^600 else 1
  is_infinite <- is.infinite(x) || is.infinite(y)
  .assume(!is_infinite || !is.na(size) || is.nan(size), "a complex number is both NA and infinite")
  if (is_infinite) Inf else .sqrt((x * scale)^2 + (y * scale)^2) / scale
}

# The product of a + bi and c + di.
.times <- function(a, b, c, d) {
  real <- a * c - b * d
  imaginary <- a * d + b * c
  is_lost <- is.na(real) & is.na(imaginary)
  if (.expect(!is_lost)) .complex(real, imaginary) else .lost_infinity(a, b, c, d)
}

# A product with an infinite factor or term is infinite, in the direction that the rest gives.
.lost_infinity <- function(a, b, c, d) {
  first <- is.infinite(a) | is.infinite(b)
  second <- is.infinite(c) | is.infinite(d)
  overflows <- is.infinite(a * c) | is.infinite(b * d) | is.infinite(a * d) | is.infinite(b * c)
  direction <- function(x, is_infinite) {
    if (is.na(x)) 0 else if (is_infinite) .sign(x) * is.infinite(x) else x
  }
  scale <- if (first || second || overflows) Inf else a * c - b * d
  a <- direction(a, first)
  b <- direction(b, first)
  c <- direction(c, second)
  d <- direction(d, second)
  .complex(scale * (a * c - b * d), scale * (a * d + b * c))
}

# Smith's method, which divides through by the larger part of the divisor.
.over <- function(a, b, c, d) {
  is_wide <- isTRUE(.abs(c) >= .abs(d))
  ratio <- if (is_wide) d / c else c / d
  divisor <- if (is_wide) c + d * ratio else d + c * ratio
  real <- (if (is_wide) a + b * ratio else a * ratio + b) / divisor
  imaginary <- (if (is_wide) b - a * ratio else b * ratio - a) / divisor
  .assume(.abs(real) + .abs(imaginary) + .abs(divisor) < Inf, "a complex quotient is not finite")
  .complex(real, imaginary)
}

.raised <- function(a, b, c, d) {
  if (isTRUE(a == 0 & b == 0) && (c != 0 || d != 0)) {
    .assume(c > 0 & d == 0, "a complex zero is raised to a power that is not positive")
    0i
  } else {
    .nonzero_raised(a, b, c, d)
  }
}

.nonzero_raised <- function(a, b, c, d) {
  .assume(!is.na(c + d), "a complex number is raised to NA")
  if (d == 0 && c == .trunc(c) && .abs(c) <= 65536) {
    power <- .whole_power(.complex(a, b), .as_integer(.abs(c)))
    return(if (c < 0) .over(1, 0, .real(power), .imaginary(power)) else power)
  }
  size <- .abs(a) + .abs(b)
  .assume(size > 1e-300 & size < 1e300, "an extreme complex number is raised to a power")
  exponent <- .times_number(.complex(c, d), .logarithm(a, b))
  .assume(.abs(.imaginary(exponent)) < 1e4, "a complex power turns so far that digits are lost")
  .exponential(.real(exponent), .imaginary(exponent))
}

.squared <- function(a, b) .times_number(1 + 0i, .times(a, b, a, b))

.times_number <- function(x, y) .times(.real(x), .imaginary(x), .real(y), .imaginary(y))

.whole_power <- function(z, k) {
  power <- if (k == 1L) z else 1 + 0i
  if (k == 1L) k <- 0L
  while (k > 0L) {
    if (k %% 2L == 1L) power <- .times_number(power, z)
    z <- .times_number(z, z)
    k <- k %/% 2L
  }
  power
}

# The part that would cancel comes from the other, since their product is y / 2.
.square_root <- function(x, y) {
  larger <- .sqrt((.hypotenuse(x, y) + .abs(x)) / 2)
  .assume(larger > 1e-150 || x == 0 && y == 0, "a square root is taken of a tiny complex number")
  smaller <- if (larger == 0) 0 else .abs(y) / (2 * larger)
  sign <- if (y < 0 || 1 / y < 0) -1 else 1
  if (x < 0) .complex(smaller, sign * larger) else .complex(larger, sign * smaller)
}

# Near the unit circle the logarithm of the modulus would be all rounding error.
.logarithm <- function(x, y) {
  larger <- .pmax(.abs(x), .abs(y))
  is_near <- larger > 0.5 && larger < 2
  excess <- if (is_near) (larger - 1) * (larger + 1) + .pmin(.abs(x), .abs(y))^2 else 0
  .complex(if (is_near) .log1p(excess) / 2 else .log(.hypotenuse(x, y)), .atan2(y, x))
}

.exponential <- function(x, y) .hyperbolic(x, y, .exp, .exp)
.minus_sin <- function(x) -.sin(x)

# f(x + iy), for a function whose second derivative is itself, and for one where it is its opposite.
.hyperbolic <- function(x, y, f, derivative) {
  .assume(.abs(f(x)) < Inf, "a complex function overflows")
  .complex(f(x) * .cos(y), derivative(x) * .sin(y))
}

.circular <- function(x, y, f, derivative) {
  .assume(.abs(y) < 709, "a complex function overflows")
  .complex(f(x) * .cosh(y), derivative(x) * .sinh(y))
}

# Hands `combine` the parts of tan(x + iy), which are also those of tanh(y + ix).
.tangent <- function(x, y, combine) {
  .assume(.abs(y) < 25, "a complex tangent is taken far from its axis")
  divisor <- .cos(x)^2 + .sinh(y)^2
  combine(.sin(x) * .cos(x) / divisor, .sinh(y) * .cosh(y) / divisor)
}
