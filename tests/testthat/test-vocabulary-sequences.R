test_that("seq() takes one end, two, or a vector to count", {
  expect_same_as_r(
    function(n, x) list(seq(n) * 2L, seq(2, n), seq(x), seq(along.with = x), seq(length.out = n)),
    list(5, c(4, 7)), list(0, numeric()), list(2.5, 1:3 / 2)
  )
})

test_that("seq() steps by integers and by fractions", {
  expect_same_as_r(
    function(from, to, by) list(seq(from, to, by) * 1L, seq.int(from, to, by = by)),
    list(1, 10, 2), list(10, 1, -3), list(0, 0.3, 0.1), list(0.3, 0, -0.1), list(2, 2, 1),
    list(1L, 10L, 3L), list(4L, 4L, 2L), list(1, 10L, 2), list(c(a = 1), c(b = 3), 0.5),
    tolerance = 0
  )
})

test_that("seq() takes a length", {
  expect_same_as_r(
    function(a, b, n) {
      list(
        seq(a, b, length.out = n) * 1L, seq(a, by = b, len = n), seq(to = a, by = b, length = n),
        seq(a, length.out = n), seq(to = b, length.out = n)
      )
    },
    list(0, 1, 11), list(0.1, -7, 2.5), list(1, 6, 1), list(1, 6, 2), list(3, 3, 4),
    list(1L, 5L, 3L), list(1L, 6L, 3L), list(1L, 5L, 3),
    tolerance = 0
  )
  expect_same_as_r(
    function(a, b, n) list(seq.int(a, b, length.out = n) * 1L, seq.int(a, by = b, length.out = n)),
    list(1, 5, 3), list(1, 6, 3), list(0.5, 2, 4),
    tolerance = 0
  )
})

test_that("seq() leaves errors and corners to R", {
  expect_same_as_r(
    function(from, to, by) seq(from, to, by) * 1L,
    list(1, 5, -1), list(1, 5, 0), list(1, 1, 0), list(NA_real_, 1, 1), list(1, 2, Inf),
    list(1, 1 + 1e-15, 1e-16), list(1L, 1L, 2), list(1:2, 5, 1),
    on_device = FALSE
  )
  expect_same_as_r(
    function(n) seq(1, 2, length.out = n) * 1L, list(0), list(-1), list(NA_real_),
    on_device = FALSE
  )
})

test_that("a loop over seq() with a step is parallel", {
  g <- expect_same_as_r(function(x) {
    for (i in seq(1, length(x), by = 2)) x[i] <- -x[i]
    x
  }, list(1:9 / 2))
  expect_equal(gpuExplain(g)$where, "parallel")
})

test_that("seq() between equal ends gives one of them as it is, without a replay", {
  f <- function(x, from) list(seq(from, 2, by = -1), x * 2)
  expect_same_as_r(f, list(1:3, 4L), list(1:3, 2L))
})
