x <- round(sin(1:60) * 64) / 8
codes <- replace(1:60 %% 7L * 2L - 3L, 9, NA)

# On the host, which runs the same IR and saves building a dozen kernels.
expect_grouped_as_r <- function(f, ...) {
  skip_without_device()
  g <- compile_for_host(f)
  for (args in list(...)) expect_identical(do.call(g, args), do.call(f, args))
  expect_on_device(g)
}

test_that("groups are summarised and counted, whatever they are given by", {
  f <- function(x, g) list(tapply(x, g, sum) * 2, tapply(x, g, median), table(g, sign = x > 0))
  strings <- c("b", "A", "a", NA)[1:60 %% 4L + 1L]
  for (g in list(codes > 0, codes * 1e5, strings, factor(codes, -4:9))) {
    expect_grouped_as_r(f, list(x, g))
  }
  f <- function(x, g) tapply(x, list(g, x > 0), max, na.rm = TRUE)
  expect_grouped_as_r(f, list(replace(x, 2, NA), codes))
})

test_that("the sums and means of groups keep what long doubles would", {
  terms <- rep(c(2^53, 1, -2^53), each = 3, times = 3e3)
  f <- function(x, g) list(tapply(x, g, sum), tapply(x / 10, g + 3L * (x == 1), mean)[[4]])
  expect_grouped_as_r(f, list(terms, rep(1:3, 9e3)))
})

test_that("a group's sum of integers overflows as R's does", {
  f <- function(x, g) tapply(x, g, sum)
  args <- list(c(2e9L, 2e9L, 1L), c(1L, 1L, 2L))
  expect_identical(observe_call(compile_for_host(f), args), observe_call(f, args))
})

test_that("groups are found inside a parallel loop", {
  f <- function(x, g) sapply(1:20, function(i) tapply(x * i, g, sum) / max(table(cut(x + i, 3))))
  expect_grouped_as_r(f, list(x, codes))
  f <- function(x, g) sapply(1:20, function(i) max(ave(x, (g + i) %/% 4L, FUN = cumsum)))
  expect_parallel(expect_same_as_r(f, list(x, 1:60)))
})

test_that("a table is sorted by its counts", {
  f <- function(m) apply(m, 2, function(x) as.vector(sort(table(x), decreasing = TRUE)[1]))
  expect_grouped_as_r(f, list(cbind(matrix(codes[10:49], 5), 2L)))
})

test_that("text that changes in a loop takes its levels from its source", {
  expect_drawn_as_r <- function(code, ...) {
    f <- eval(bquote(function(x, g) lapply(1:4, function(i) .(substitute(code)))))
    expect_same_on_host(f, list(x, rep(c("b", "A", "a", NA), 15)), ...)
  }
  expect_drawn_as_r(tapply(x, sample(g), sum)[["a"]])
  expect_drawn_as_r(as.vector(table(sample(g, 4 + i))))
  expect_drawn_as_r(as.integer(factor(ifelse(x > i, "up", "down"))))
  expect_drawn_as_r(tolerance = 1e-10, {
    d <- data.frame(arm = sample(c("t", "c"), 60, TRUE))
    d$y <- x
    coef(lm(y ~ arm, d))
  })
  suppressMessages({
    expect_drawn_as_r(names(table(sample(g[1:3], 2))), on_device = FALSE)
    expect_drawn_as_r(as.vector(table(if (i > 2) "z" else sample(g))), on_device = FALSE)
  })
})
