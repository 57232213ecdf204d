test_that("a gpuArray is an ordinary value", {
  for (x in list(c(a = 1.5, b = NA), matrix(1:6, 2), c(TRUE, NA), numeric(), factor("u"))) {
    expect_identical(gpuArray(x), x)
    expect_identical(unserialize(serialize(gpuArray(x), NULL)), x)
  }
  x <- sin(1:100)
  a <- b <- gpuArray(x)
  b[1] <- x[2] <- 0
  expect_identical(c(a[1:2], b[1:2]), c(sin(1:2), 0, sin(2)))
  expect_error(gpuArray("a"), "`x` must be logical", class = "gpucompile_bad_argument")
})

test_that("it crosses to the device once, and a result comes back only when it is read", {
  skip_without_device()
  withr::local_options(gpucompile.shape = "gpu")
  f <- function(m, k) m * k + 1
  g <- gpuCompile(f, offload = "always")
  m <- matrix(sin(1:20000), 100)
  bytes <- 8 * length(m)
  kept <- gpuArray(m)
  expect_gte(traffic_of(g(kept, 2))$bytes_written, bytes)

  chain <- traffic_of(result <- g(g(g(kept, 2), 3), 4))
  # All that moves is each run's status.
  expect_identical(c(chain$bytes_written, chain$bytes_read), c(3 * 128, 3 * 128))
  expect_identical(traffic_of(sum(result))$bytes_read, bytes)
  expect_identical(traffic_of(g(result, 2))$bytes_written, 128)
  expect_identical(result, f(f(f(m, 2), 3), 4))
})

test_that("changing it, replaying and changing precision all see its true contents", {
  skip_without_device()
  f <- function(x, k) list(x + x[1], cumsum(k), sqrt(x))
  in_both_shapes({
    g <- gpuCompile(f, offload = "always")
    x <- g(gpuArray(1:50 / 2), gpuArray(1:50))[[1]]
    x[3] <- 100
    expect_identical(g(x, 1:3), f(replace(1:50 / 2 + 0.5, 3, 100), 1:3))
    x[4] <- -1
    expect_identical(observe_call(g, list(x, 1:3)), observe_call(f, list(x, 1:3)))
    single <- gpuCompile(function(x) 2 * x, precision = "single", offload = "always")
    doubled <- single(single(x))
    expect_identical(suppressWarnings(g(doubled, 1:3)[[1]]), 4 * x + 4 * x[1])
  })
})
