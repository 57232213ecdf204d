# R's compiler sees code only as far as the reader gets, or as R turns out to need.

skip_without_device()

# The names in all that R's compiler is given during `code`.
compiled_names <- function(code) {
  seen <- character()
  record <- function(f) seen <<- c(seen, all.names(body(f)))
  home <- asNamespace("compiler")
  suppressMessages(trace("cmpfun", bquote(.(record)(f)), print = FALSE, where = home))
  on.exit(suppressMessages(untrace("cmpfun", where = home)))
  force(code)
  seen
}

by_method <- function(x, method) {
  s <- 0
  for (v in x) {
    if (method == "wavy") {
      a <- sin(v) * cos(v) + sin(2 * v) * cos(2 * v) + sin(3 * v) * cos(3 * v)
      if (a > 0.9) next
      s <- s + a
    } else {
      b <- tanh(v) * sinh(v) + tanh(2 * v) * sinh(2 * v) + tanh(3 * v) * sinh(3 * v)
      if (b > 40) break
      if (b > 1e3) {
        return(-b)
      }
      s <- s + b
    }
    s <- s / 2
  }
  s
}

test_that("an arm that a string rules out is not compiled", {
  g <- compile_for_host(by_method)
  names <- compiled_names(g(1:50 / 20, "wavy"))
  expect_identical(c("sin", "tanh") %in% names, c(TRUE, FALSE))
})

test_that("deferred code may assign, jump and return", {
  expect_same_on_host(by_method, list(1:50 / 20, "wavy"), list(1:50 / 20, "steep"), list(9, "b"))
})

test_that("a variable that masks syntax is seen by all the code", {
  f <- function(x, `[`) {
    for (i in 1:3) {
      x <- x + x[i] * x[i] - x[i] * x[i + 1] + x[i] * x[i + 2] - x[i] * x[i + 3] + x[i] * x[i]
      x <- x / 2
    }
    x
  }
  outer <- function(x) f(x, function(x, i) i)
  expect_identical(suppressMessages(compile_for_host(outer)(1:9)), outer(1:9))
})

# As a package's function, whose loop stays in R.
heavy_loop <- compiler::cmpfun(function(passes, stop_at = Inf) {
  log <- NULL
  k <- 0
  while ((k <- k + 1) <= passes) {
    for (j in 1:2) eval(quote(a <- j + k))
    eval(quote(b <- j * k + 0 * abs(j) + 0 * sqrt(k) + 0 * exp(-k)))
    if (k %% 7 == 0) next
    if (k > stop_at) {
      return(list(log, k))
    }
    if (k < 0) {
      for (j in 1:3) a <- acosh(a) + asinh(b) + acosh(a * j) + asinh(b * j) + acosh(a) + asinh(b)
      b <- a * b + a / b - a * b + a / b - a * b + a / b - a * b + a / b - a * b + a / b - a * b
    } else if (a + b > 9000) {
      break
    }
    log <- c(log, a + b)
  }
  log
})

test_that("a large loop that stays in R is compiled only once it is hot", {
  g <- gpuCompile(heavy_loop)
  expect_false("acosh" %in% compiled_names(few <- suppressMessages(g(30))))
  expect_identical(few, heavy_loop(30))
  for (args in list(list(30, 20), list(4000), list(4000, 2000), list(NA), list(9, NA))) {
    expect_identical(observe_call(g, args), observe_call(heavy_loop, args))
  }
})
