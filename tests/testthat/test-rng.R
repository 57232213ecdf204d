parallel_rng <- function(f) gpuCompile(f, rng = "parallel", offload = "always")

seeded <- function(g, ..., seed = 1) {
  set.seed(seed)
  g(...)
}

# Each sample must be spread as R's is, and each draw be uncorrelated with the next.
expect_alike <- function(samples, r_samples) {
  expect_identical(vapply(samples, typeof, ""), vapply(r_samples, typeof, ""))
  expect_gt(min(mapply(same_spread, samples, r_samples)), 1e-4)
  lagged <- vapply(samples, function(x) cor(rank(x)[-1], rank(x)[-length(x)]) * sqrt(length(x)), 0)
  expect_lt(max(abs(lagged)), 4)
}

# The p-value of a chi-squared test, over bins that are finer in the tails.
same_spread <- function(x, y) {
  breaks <- unique(quantile(c(x, y), c(0.002, 0.01, 1:19 / 20, 0.99, 0.998), type = 1))
  bins <- findInterval(c(x, y), breaks, left.open = TRUE)
  chisq.test(table(bins, rep(1:2, c(length(x), length(y)))))$p.value
}

# Philox4x32-10 on 32-bit words held in doubles, as the oracle for the kernels'.
philox <- function(counter, key) {
  xor <- function(a, b) bitwXor(a %/% 2^16, b %/% 2^16) * 2^16 + bitwXor(a %% 2^16, b %% 2^16)
  multiply <- function(a, b) {
    upper <- a %/% 2^16 * b
    lower <- a %% 2^16 * b + upper %% 2^16 * 2^16
    c(high = upper %/% 2^16 + lower %/% 2^32, low = lower %% 2^32)
  }
  for (round in 1:10) {
    first <- multiply(counter[[1]], 0xd2511f53)
    second <- multiply(counter[[3]], 0xcd9e8d57)
    counter <- c(
      xor(xor(second[["high"]], counter[[2]]), key[[1]]), second[["low"]],
      xor(xor(first[["high"]], counter[[4]]), key[[2]]), first[["low"]]
    )
    key <- (key + c(0x9e3779b9, 0xbb67ae85)) %% 2^32
  }
  counter
}

test_that("the oracle gives Philox's published test vectors", {
  expect_equal(philox(rep(0, 4), c(0, 0)), c(0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8))
  ones <- rep(0xffffffff, 4)
  expect_equal(philox(ones, ones[1:2]), c(0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd))
  expect_equal(
    philox(c(0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344), c(0xa4093822, 0x299f31d0)),
    c(0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1)
  )
})

test_that("uniforms are Philox's, keyed from R's stream, on the device and on the host", {
  skip_without_device()
  key <- floor(seeded(runif, 2) * 2^32)
  uniform <- function(i, draw) {
    words <- philox(c(i, draw * 2^8, 0, 0), key)
    (words[[2]] * 2^20 + words[[1]] %/% 2^12 + 0.5) / 2^52
  }
  # Each runif() has two places that draw: one for a single value, then one for several.
  in_both_shapes({
    drawn <- seeded(parallel_rng(function(n) list(runif(n), runif(1))), 11)
    expect_identical(drawn, list(vapply(0:10, uniform, 0, draw = 2), uniform(0, draw = 3)))
  })
})

test_that("a seed repeats a simulation in both shapes, and the stream moves on", {
  skip_without_device()
  simulate <- function(n) replicate(n, sum(replicate(3, rgamma(1, 0.5) + rnorm(1))))
  g <- parallel_rng(simulate)
  first <- seeded(g, 50)
  expect_false(any(g(50) %in% first))
  expect_identical(seeded(g, 50), first)
  expect_on_device(g)
  withr::local_options(gpucompile.shape = "gpu")
  expect_equal(seeded(parallel_rng(simulate), 50), first, tolerance = 1e-14)
})

test_that("draws are independent across iterations and places in the code", {
  skip_without_device()
  draw <- function(n) {
    u <- matrix(0, n, 4)
    for (i in seq_len(n)) for (j in 1:2) u[i, c(j, j + 2)] <- c(runif(1), runif(1))
    u
  }
  u <- seeded(parallel_rng(draw), 20000)
  correlations <- cor(cbind(u[-1, ], u[-nrow(u), ]))
  expect_lt(max(abs(correlations[upper.tri(correlations)])), 0.03)
})

test_that("continuous distributions fit", {
  skip_without_device()
  draw <- function(n) {
    list(
      runif(n, -1, 3), rnorm(n, 2, 3), rlnorm(n, 1, 0.5), rexp(n, 4), rgamma(n, 0.3, 2),
      rbeta(n, 2, 5), rchisq(n, 7), rt(n, 3), rweibull(n, 2, 3), rlogis(n, 1, 2), rcauchy(n, 1, 2),
      rf(n, 4, 9)
    )
  }
  g <- parallel_rng(draw)
  expect_alike(seeded(g, 2e4), seeded(draw, 2e4))
  expect_on_device(g)
})

test_that("discrete distributions and samples fit, and have R's types", {
  skip_without_device()
  draw <- function(n, lambda, size, p, w) {
    list(
      rbinom(n, size, p), rpois(n, lambda), rgeom(n, p), rnbinom(n, 3, mu = lambda),
      sample(7, n, replace = TRUE), sample(4, n, replace = TRUE, prob = w),
      replicate(n, sample(5)[4]), replicate(n, sample(4, 2, prob = w)[2]),
      rhyper(n, size, 20, 9 + size %/% 100), rmultinom(n, size, w)[3, ]
    )
  }
  g <- parallel_rng(draw)
  small <- list(2e4, 3, 10, 0.8, 1:4)
  large <- list(2e4, 900, 5000, 0.3, c(5L, 0L, 1L, 2L))
  for (arguments in list(small, large)) {
    expect_alike(seeded(do.call, g, arguments), seeded(do.call, draw, arguments))
  }
  expect_on_device(g)
})

test_that("rejection loops and Markov chains fit, and repeat in both shapes and on one thread", {
  skip_without_device()
  chains <- function(n) {
    replicate(n, {
      repeat if ((x <- rnorm(1)) > 1) break
      for (step in 1:20) {
        proposal <- x + runif(1, -1, 1)
        if (log(runif(1)) < (x^2 - proposal^2) / 2) x <- proposal
      }
      x
    })
  }
  environment(chains) <- globalenv()
  g <- parallel_rng(chains)
  ends <- seeded(g, 5000)
  expect_alike(list(ends), list(seeded(chains, 5000)))
  expect_identical(gpuExplain(g)$where[[1]], "parallel")
  on_one_thread <- in_new_process({
    set.seed(1)
    gpucompile::gpuCompile(chains, rng = "parallel", offload = "always")(5000)
  }, chains = chains, variables = c(POCL_MAX_PTHREAD_COUNT = "1"))
  expect_identical(on_one_thread, ends)
  withr::local_options(gpucompile.shape = "gpu")
  expect_identical(seeded(parallel_rng(chains), 5000), ends)
})

test_that("a bad parameter gets R's warning, and R's stream", {
  skip_without_device()
  f <- function(n, sd) rnorm(n, sd = c(1, sd))
  expect_warning(got <- seeded(parallel_rng(f), 4, -1), "NAs produced")
  expect_identical(got, suppressWarnings(seeded(f, 4, -1)))
})

test_that("by default the stream is R's, and the explanation names the alternative", {
  f <- function(n) replicate(n, rnorm(1))
  g <- gpuCompile(f)
  expect_identical(seeded(g, 5e4), seeded(f, 5e4))
  expect_match(gpuExplain(g)$reason[1], "rng = \"parallel\"", fixed = TRUE)
})
