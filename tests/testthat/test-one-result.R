# One function of one number has one result: on the host, which also folds constants, and in kernels
# of both shapes, whatever the other lanes hold and whether or not an operand is a constant.
skip_on_cran()
skip_without_device()

results_of <- function(f, arguments, ...) {
  g <- gpuCompile(f, offload = "always", ...)
  results <- withr::with_seed(1, suppressWarnings(do.call(g, arguments)))
  report <- gpuExplain(g)
  expect_false(any(report$where == "R" | report$replays > 0))
  expect_identical(sum(report$launches) == 0, isTRUE(getOption("gpucompile.interpret")))
  results
}

on_host <- function(...) withr::with_options(list(gpucompile.interpret = TRUE), results_of(...))

# `want` and `got` are named lists of vectors. Zeros differ by their signs, and NA from NaN.
expect_same_bits <- function(want, got) {
  expect_named(got, names(want))
  is_same <- mapply(identical, want, got, num.eq = FALSE)
  expect(all(is_same), paste("These differ:", toString(names(want)[!is_same])))
}

expect_one_result <- function(f, arguments, ...) {
  want <- on_host(f, arguments, ...)
  in_both_shapes(expect_same_bits(want, results_of(f, arguments, ...)))
}

# A function of `x` and `y` that gives a list of these calls' values.
listing <- function(calls) {
  f <- function(x, y) NULL
  names(calls) <- vapply(calls, deparse1, "")
  body(f, globalenv()) <- as.call(c(quote(list), calls))
  f
}

# Each point comes once among its like, and once among any others.
points <- withr::with_seed(1, {
  exponents <- rep(c(2, 3, 4, 0.5, 1.5, -1, 7), each = 600)
  x <- math_inputs(2000)
  all <- rbind(
    data.frame(x, y = sample(x)), data.frame(x, y = round(runif(length(x), -20, 20))),
    data.frame(x = sample(x, length(exponents)), y = exponents),
    expand.grid(x = special_numbers, y = c(special_numbers, 4))
  )
  rbind(all, all[sample(nrow(all)), ])
})

test_that("functions of one number have one result", {
  functions <- names(Filter(function(case) is.null(case$second), math_cases))
  calls <- lapply(c(functions, "dnorm", "pnorm"), function(name) call(name, quote(x)))
  expect_one_result(listing(c(calls, quote(pnorm(x, log.p = TRUE)))), points)
})

test_that("functions of two numbers have one result", {
  calls <- alist(
    x^y, atan2(x, y), round(x, y), signif(x, y), x %% y, x %/% y, pmin(x, y), pmax(x, y)
  )
  expect_one_result(listing(calls), points[!is_left_out(quote(x %% y), points$x, points$y), ])
})

test_that("functions with narrower domains have one result", {
  calls <- alist(
    gamma(x), lgamma(x), qnorm(y), dpois(round(abs(x)), y * 50), bitwAnd(x * 1e6, y * 2e9),
    sapply(seq_along(x), function(i) mean(c(x[[i]], y[[i]], 0.1))), runif(length(x))
  )
  arguments <- withr::with_seed(1, list(
    x = c(1:200, 1:200 / 2, NA, NaN, -(1:97) / 10 - 0.01, runif(3000, 0, 30), 2^runif(500, -99, 7)),
    y = c(sample(c(0, 1, 0.5, 0.25, runif(2996))), 2^runif(999, -1074, 0))
  ))
  expect_one_result(listing(calls), arguments, rng = "parallel")
})

test_that("a constant operand changes no result", {
  with_y <- function(y) {
    powers <- lapply(y, function(y) bquote(x^.(y)))
    listing(c(powers, bquote(.(y[[6]])^x), bquote(atan2(x, .(y[[6]])))))
  }
  constants <- c(2, 3, 4, 0.5, 1.5, 10)
  arguments <- list(x = points$x, y = constants)
  want <- unname(on_host(with_y(lapply(1:6, function(i) bquote(y[[.(i)]]))), arguments))
  in_both_shapes({
    got <- results_of(with_y(constants), arguments)
    expect_same_bits(stats::setNames(want, names(got)), got)
  })
})

test_that("a scalar is found again in the vector that it came from", {
  f <- function(x) c(which(log10(x) == log10(max(x))), which(tanh(x) == tanh(min(x))))
  samples <- withr::with_seed(1, replicate(100, list(runif(50, 0.1, 2)), simplify = FALSE))
  do.call(expect_same_as_r, c(f, samples))
})
