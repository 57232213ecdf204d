# A loop stays compiled around a call of a pure function of R's, which R evaluates for it.

skip_without_device()

x <- sin((1:40)^2) + 2

# Calls with each of `...`, and expects that the loop was the host's in the end.
expect_calls_r <- function(f, ..., compile = compile_for_host) {
  g <- compile(f)
  for (args in list(...)) {
    wrong <- differences(observe_call(f, args), observe_call(g, args), 1e-12)
    expect(length(wrong) == 0, c(wrong, deparse(f)))
  }
  rows <- gpuExplain(g)
  expect_match(paste(rows$where, rows$reason), "^host R evaluates", all = FALSE)
  invisible(g)
}

test_that("results may be numbers, complex, text, matrices, lists and factors", {
  expect_calls_r(list(x), list(1:3), f = function(x) {
    s <- 0
    for (v in x) s <- s / 2 + besselI(v, nu = 1, expon.scaled = TRUE)
    s
  })
  expect_calls_r(list(x), f = function(x) {
    for (v in x) last <- format(v * 2)
    last
  })
  expect_calls_r(list(x), list(x[1]), f = function(x) {
    z <- complex(real = x)
    for (i in 1:4) z <- fft(z * i, inverse = i %% 2 == 0) / length(z)
    z
  })
  expect_calls_r(list(x), f = function(x) {
    out <- character(length(x))
    for (i in seq_along(x)) out[i] <- paste0("row ", i, ": ", sprintf("%.2f", x[i]))
    out
  })
  expect_calls_r(list(matrix(x, 8)), f = function(m) {
    for (i in 1:3) {
      parts <- svd(m)
      m <- parts$u %*% diag(pmax(parts$d - 0.1, 0)) %*% t(parts$v)
    }
    m
  })
  expect_calls_r(list(matrix(x[1:9], 3)), f = function(m) {
    top <- numeric(4)
    for (i in 1:4) top[i] <- sum(rle(m[, 1] > i / 2)$lengths^2) + kappa(m + i)
    top
  })
})

test_that("a call that the vocabulary refuses is made by R", {
  expect_calls_r(list(x), f = function(x) {
    out <- numeric(10)
    for (i in 1:10) out[i] <- cor(x[i + 1:20], x[1:20], method = "kendall") + pt(x[i], 3, ncp = 1)
    out
  })
})

test_that("a result may change its type, its length and its names", {
  expect_calls_r(list(5), list(12), f = function(n) {
    all <- NULL
    for (i in seq_len(n)) all <- c(all, sequence(i %% 4), pretty(i))
    all
  })
  expect_calls_r(list(c(a = 1, b = 2, c = 4)), f = function(x) {
    for (i in 1:5) x <- besselJ(x, 0) + i
    x
  })
  f <- function(angles) {
    for (a in angles) values <- eigen(matrix(c(1, a, 2, 3), 2))$values
    values
  }
  args <- list(c(1, -9, 2))
  expect_identical(observe_call(compile_for_host(f), args), observe_call(f, args))
})

test_that("an argument is a copy, and an earlier result outlasts the next", {
  expect_calls_r(list(x), f = function(x) {
    last <- first <- x
    for (i in 1:5) {
      same <- zapsmall(x, 17)
      x[i] <- -i
      if (i == 2) first <- same
      before <- last
      last <- same
    }
    list(x, first, before, last)
  })
})

test_that("the apply family, draws and inner kernels go with such calls", {
  expect_calls_r(list(x), f = function(x) sapply(x, function(v) besselK(v, nu = 2)))
  expect_calls_r(list(x), f = function(x) sapply(1:5, function(k) Mod(fft(x * k))[1:3]))
  expect_calls_r(list(x), f = function(x) {
    replicate(20, max(convolve(sample(x), rev(x), type = "filter")) + runif(1))
  })
  in_both_shapes(expect_calls_r(
    compile = function(f) gpuCompile(f, offload = "always"), list(rep(x, 100)),
    f = function(x) {
      for (step in 1:4) x <- sqrt(abs(Re(fft(x)))) + step
      x
    }
  ))
})

test_that("warnings and errors are R's own, in their turn", {
  f <- function(x) {
    s <- 0
    for (v in x) s <- s + besselJ(v, 1) + nchar(strrep("ab", v)) + runif(1)
    s
  }
  g <- expect_calls_r(f, list(x))
  for (odd in list(c(x, 1e6), c(x, -1))) {
    expect_identical(observe_call(g, list(odd)), observe_call(f, list(odd)))
  }
})

test_that("a call that is never reached, or only leads to an error, leaves the loop parallel", {
  f <- function(x) {
    for (i in seq_along(x)) {
      if (x[i] < 0) {
        reason <- sprintf("element %d is negative", i)
        stop(reason)
      }
      x[i] <- if (x[i] > 9) besselI(x[i], 0) else x[i]^2
    }
    x
  }
  expect_parallel(expect_same_as_r(f, list(x)))
  expect_calls_r(f, list(c(x, -1)), list(c(x, 10)))
})

test_that("a method or a function of the user's is not taken for R's", {
  calls <- 0
  f <- function(x, thing) {
    out <- character(2)
    for (i in 1:2) out[i] <- paste(format(thing), toString(x[i]))
    out
  }
  format.counted <- function(x, ...) as.character(calls <<- calls + 1) # nolint: object_name_linter.
  run <- function(thing) suppressMessages(compile_for_host(f)(1:2, thing))
  expect_identical(run(structure(list(a = 1), class = "counted")), c("1 1", "2 2"))
  toString.integer <- function(x, ...) calls <<- calls + 1 # nolint: object_name_linter.
  expect_identical(run(7), c("7 3", "7 4"))
})

test_that("memory does not grow with the number of calls", {
  f <- function(x, n) {
    s <- 0
    for (i in seq_len(n)) s <- s + Re(fft(x + i))[[2]]
    s
  }
  g <- compile_for_host(f)
  long <- rep(x, 25)
  g(long, 2)
  before <- gc(reset = TRUE)["Vcells", "gc trigger"]
  g(long, 3 * before / length(long))
  expect_lte(gc()["Vcells", "max used"], 1.5 * before)
  expect_identical(gpuExplain(g)$where[[1]], "host")
})

test_that("`strict` still refuses them", {
  g <- gpuCompile(function(x) for (v in x) besselI(v, 0), strict = TRUE)
  expect_error(g(x), "besselI", class = "gpucompile_error")
})

test_that("a function that a string names has its effects once", {
  local_globals(
    calls = 0,
    first = at_top_level(function(a, ...) (calls <<- calls + 1) * a[1])
  )
  f <- at_top_level(function(n, ties) {
    calls <<- 0
    s <- 0
    for (i in 1:n) s <- s + calls + approx(c(1, 2, 2), c(i, 2, 3), 1.5, ties = ties)$y
    for (i in 1:n) s <- s + calls + sum(kronecker(1, i, FUN = "first"))
    c(s, calls)
  })
  g <- compile_for_host(f)
  for (ties in c("ordered", "first")) expect_identical(suppressMessages(g(30, ties)), f(30, ties))
})

test_that("a call is made again just when its arguments change", {
  expect_calls_r(list(c(0, 0, -0, NA, NaN, NaN, 2)), f = function(x) {
    out <- character(length(x))
    for (i in seq_along(x)) out[i] <- sprintf("%f", x[i])
    out
  })
  expect_calls_r(list(x), f = function(x) {
    s <- 0
    for (i in 1:5) {
      smooth <- runmed(x, 3)
      smooth[i] <- 0
      s <- s / 2 + sum(smooth)
    }
    s
  })
})

test_that("eigenvectors are R's, and are asked for only of a matrix that is R's to the bit", {
  root <- function(s) eigen(s, symmetric = TRUE)$vectors %*% 1:3
  expect_calls_r(list(c(0.1, 0.4)), f = function(rho) {
    out <- matrix(0, 3, 2)
    for (k in 1:2) out[, k] <- root(rho[k] + diag(3) * (1 - rho[k]))
    out
  })
  f <- function(rho) {
    out <- matrix(0, 3, length(rho))
    for (k in seq_along(rho)) out[, k] <- root(solve(rho[k] + diag(3)))
    out
  }
  g <- suppressMessages(expect_same_on_host(f, list(0.3), on_device = FALSE, tolerance = Inf))
  expect_match(gpuExplain(g)$reason[[1]], "eigenvectors would rest on the last bits")
})
