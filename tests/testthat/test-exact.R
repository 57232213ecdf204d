# Where R's answer is a whole number or a simple fraction, compiled code gives just that. The host
# computes these, and test-one-result.R holds kernels to the host.
skip_without_device()
withr::local_options(gpucompile.interpret = TRUE)

is_simple <- function(x) abs(x) < 2^53 & x == round(x) | abs(x) < 1e4 & x == round(x * 2^24) / 2^24

# `call` is computed at every combination of `...`.
expect_exact <- function(call, ..., is_wanted = is_simple) {
  at <- expand.grid(...)
  formals <- sapply(names(at), function(name) substitute(), simplify = FALSE)
  f <- as.function(c(formals, substitute(call)), globalenv())
  g <- gpuCompile(f, offload = "always")
  want <- do.call(f, at)
  is_compared <- is_wanted(want)
  expect_gt(sum(is_compared & want != 0), 0)
  expect_identical(do.call(g, at)[is_compared], want[is_compared])
  expect_false(any(gpuExplain(g)$where == "R" | gpuExplain(g)$replays > 0))
}

test_that("counts of arrangements are exact", {
  expect_exact(factorial(n), n = 0:170, is_wanted = is.finite)
  expect_exact(choose(n, k), n = 0:120, k = 0:60)
  expect_exact(beta(a, b), a = 1:20, b = 1:20)
})

test_that("the logarithms of powers are exact", {
  expect_exact(log10(10^k), k = -300:300)
  expect_exact(c(ppois(0, k, log.p = TRUE), pchisq(k, 2, , FALSE, TRUE)), k = 1:20)
  expect_exact(log2(2^k), k = -1070:1023)
  expect_exact(log(base^k, base), base = c(0.5, 2:40, 1000), k = -10:25)
})

test_that("the odds of coins and urns are exact", {
  p <- c(0.125, 0.25, 0.5, 0.75)
  expect_exact(dbinom(x, n, p), x = 0:20, n = 0:30, p = p)
  expect_exact(pbinom(x, n, p), x = 0:50, n = c(0:30, 99, 101), p = p)
  expect_exact(pbinom(x, n, p, lower.tail = FALSE), x = 0:20, n = 0:30, p = p)
  expect_exact(c(pbinom(0, n, 0.5), pbinom(n - 1, n, 0.5, FALSE)) * 2^n, n = 1:100)
  expect_exact(c(dgeom(x, p), pgeom(x, p)), x = 0:20, p = p)
  expect_exact(c(dnbinom(x, n, p), pnbinom(x, n, p)), x = 0:12, n = 1:8, p = p)
  expect_exact(
    c(dhyper(x, m, n, k), phyper(x, m, n, k)),
    x = 0:3, m = 3:9, n = 3:12, k = 0:6, is_wanted = function(x) x == round(x * 100) / 100
  )
})

test_that("the centres and quartiles of continuous distributions are exact", {
  expect_exact(c(dbeta(x, a, b), pbeta(x, a, b), qbeta(x, a, b)), x = 0:4 / 4, a = 1:6, b = 1:6)
  expect_exact(c(pt(x, n), pf(x, n, n), qt(x / 4 + 0.5, n)), x = -1:1, n = c(1:6, 30))
})
