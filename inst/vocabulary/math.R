# Functions of each element.

abs <- function(x) .abs(x)
sqrt <- function(x) .sqrt(x)
exp <- function(x) .exp(x)
expm1 <- function(x) .expm1(x)
log1p <- function(x) .log1p(x)
log2 <- function(x) .log2(x)
log10 <- function(x) .log10(x)
sin <- function(x) .sin(x)
cos <- function(x) .cos(x)
tan <- function(x) .tan(x)
asin <- function(x) .asin(x)
acos <- function(x) .acos(x)
atan <- function(x) .atan(x)
sinh <- function(x) .sinh(x)
cosh <- function(x) .cosh(x)
tanh <- function(x) .tanh(x)
asinh <- function(x) .asinh(x)
acosh <- function(x) .acosh(x)
atanh <- function(x) .atanh(x)
cospi <- function(x) .cospi(x)
sinpi <- function(x) .sinpi(x)
tanpi <- function(x) .tanpi(x)
floor <- function(x) .floor(x)
ceiling <- function(x) .ceiling(x)
trunc <- function(x) .trunc(x)
sign <- function(x) .sign(x)

atan2 <- function(y, x) .atan2(y, .parameter(x, y))
round <- function(x, digits) {
  to_digits <- function(x) .round_digits(x, .parameter(digits, x))
  rounded <- if (missing(digits)) function(x) .round(x) else to_digits
  .assume(!is.complex(x) || length(x) > 0L, "a complex vector is empty")
  if (is.complex(x)) .complex(rounded(Re(x)), rounded(Im(x))) else rounded(x)
}

signif <- function(x, digits = 6) .signif(x, .parameter(digits, x))

# Unlike an operator, a function of two vectors takes all its attributes from one of them.
.parameter <- function(parameter, x) {
  .assume(length(parameter) > 0L, "a second argument is empty")
  .assume(
    .is_bare(x) && .is_bare(parameter) || length(x) >= length(parameter),
    "attributes come from a second argument"
  )
  .reshape(parameter)
}

log <- function(x, base) {
  if (missing(base)) {
    return(.log(x))
  }
  if (.is_scalar(base)) {
    return(.log_in_base(x, .scalar(.parameter(base, x))))
  }
  .distribution(function(x, base) .log_in_base(x, base), x, base)
}

logb <- function(x, base) if (missing(base)) log(x) else log(x, base)

.log_in_base <- function(x, base) {
  .assume(base > 0 && base != 1 && base < Inf, "the base of a logarithm is degenerate")
  if (base == 10) .log10(x) else if (base == 2) .log2(x) else .log(x) / .log(base)
}

is.na <- function(x) .is_na(x)
is.nan <- function(x) .is_nan(x)
is.finite <- function(x) {
  if (is.complex(x)) .is_finite(Re(x)) & .is_finite(Im(x)) else .is_finite(x)
}

is.infinite <- function(x) {
  if (is.complex(x)) .is_infinite(Re(x)) | .is_infinite(Im(x)) else .is_infinite(x)
}

.is_finite <- function(x) !.is_na(x) & .abs(.as_double(x)) != Inf
.is_infinite <- function(x) !.is_na(x) & .abs(.as_double(x)) == Inf
