z <- complex(real = sin(1:20), imaginary = 2 * cos(3 * 1:20))

test_that("complex arithmetic and functions are R's", {
  expect_same_as_r(
    function(z, x) {
      list(
        z + x, -z, z * Conj(z), x / z, z^2, z^-3, z^0.5, z == z[3], Re(z), Mod(z), Arg(z),
        exp(z), log(z), sqrt(z), sin(z), cosh(z), tan(z), sum(z), prod(z), mean(z), cumsum(z)
      )
    },
    list(matrix(z, 4, dimnames = list(letters[1:4], NULL)), 1:4)
  )
})

test_that("products keep their infinities, and cuts the sign of zero", {
  parts <- c(0, 1, -2.5, Inf, -Inf, NaN, 1e300)
  special <- complex(real = parts, imaginary = rep(parts, each = 7))
  expect_same_as_r(
    function(a, b, cut) {
      product <- a * b
      list(Re(product), Im(product), Re(a^2), Im(a^2), Mod(a), is.na(a), sqrt(cut), log(cut))
    },
    list(rep(special, 49), rep(special, each = 49), complex(real = -4, imaginary = c(0, -0)))
  )
})

test_that("the result for an empty complex vector is complex", {
  expect_same_as_r(function(z) list(z * z, z^2, exp(z), z + 1), list(complex()), on_device = FALSE)
})

test_that("complex scalars are compiled inside parallel loops", {
  escape_times <- function(points) {
    times <- integer(length(points))
    for (i in seq_along(points)) {
      z <- 0
      while (Mod(z) <= 2 && times[i] < 30L) {
        z <- z^2 + points[i]
        times[i] <- times[i] + 1L
      }
    }
    times
  }
  transform <- function(x) {
    k <- seq_along(x) - 1
    sapply(k, function(j) sum(x * exp(-2i * pi * j * k / length(x))))
  }
  in_both_shapes(expect_parallel(expect_same_as_r(escape_times, list(z / 2))))
  expect_parallel(expect_same_as_r(transform, list(sin(1:16))))
})

test_that("a vector becomes complex only if a complex number is put in it", {
  expect_same_as_r(
    function(x) {
      for (i in seq_along(x)) if (Re(x[i]) > 2L) x[i] <- complex(modulus = 1, argument = i)
      list(x, x[c(1, 9)], c(x, last = 1), as.complex(x))
    },
    list(1:4), list(2:1)
  )
})

test_that("an NA that is made complex has R's imaginary part", {
  f <- function(z, missing) {
    filled <- rep(missing, length(z))
    for (i in seq_along(z)) if (Re(z[i]) > 0) filled[i] <- z[i]
    list(Im(filled), Im(c(z, missing)), Im(z + missing), Im(missing))
  }
  expect_same_as_r(f, list(z, NA), list(z, NA_integer_), list(z, NA_real_))
})

test_that("what complex numbers cannot do is R's to say", {
  for (f in c(function(z) z * 2 < 1, function(z) max(z * 2), function(z) as.numeric(z * 2))) {
    expect_same_as_r(f, list(z), on_device = FALSE)
  }
  expect_same_as_r(function(z) 1 / z, list(c(0i, 1i)), on_device = FALSE)
})
