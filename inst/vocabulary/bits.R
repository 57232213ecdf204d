# The bitwise functions, on whole numbers that are held as doubles.

# In two's complement, a + b counts the bits that they share twice and the others once.
bitwAnd <- function(a, b) .bitwise(function(a, b) .bit_and(a, b), a, b)
bitwOr <- function(a, b) .bitwise(function(a, b) a + b - .bit_and(a, b), a, b)
bitwXor <- function(a, b) .bitwise(function(a, b) a + b - 2 * .bit_and(a, b), a, b)
bitwNot <- function(a) bitwXor(a, -1L)

bitwShiftL <- function(a, n) .bitwise(function(a, n) .signed(a * .place_value(n)), a, n)
bitwShiftR <- function(a, n) {
  .bitwise(function(a, n) .signed(floor(.unsigned(a) / .place_value(n))), a, n)
}

.place_value <- function(n) if (n >= 0 && n <= 31) 2^n else NA_real_
.unsigned <- function(x) x - 4294967296 * floor(x / 4294967296)
.signed <- function(x) .unsigned(.unsigned(x) + 2147483648) - 2147483648

.word <- function(x) {
  .assume(is.numeric(x), "a bitwise function is given something other than numbers")
  as.integer(x)
}

# The sign bit alone is how R writes NA.
.bitwise <- function(f, a, b) {
  as.integer(.distribution(function(a, b) {
    word <- if (is.na(b)) b else f(a, b)
    .select(word == -2147483648, NA_real_, word)
  }, .word(a), .word(b)))
}
