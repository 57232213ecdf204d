# Recursive functions, which become loops with a stack (src/lower/recursion.c).

local_host <- function(frame = parent.frame()) {
  withr::local_options(gpucompile.interpret = TRUE, .local_envir = frame)
}

fib <- function(n) if (n < 2) n else fib(n - 1) + fib(n - 2)
gcd <- function(a, b) if (b == 0) a else gcd(b, a %% b)
depth_of <- function(n) if (n == 0) 0 else 1 + depth_of(n - 1)
quick_sort <- function(x) {
  if (length(x) <= 1) {
    return(x)
  }
  rest <- x[-1]
  c(quick_sort(rest[rest < x[1]]), x[1], quick_sort(rest[rest >= x[1]]))
}

expect_stays_in_r <- function(f, ...) {
  g <- expect_same_as_r(f, ..., on_device = FALSE)
  expect_true(all(gpuExplain(g)$where == "R"))
}

test_that("recursion runs in kernels, for one lane and for all", {
  f <- function(x) {
    for (i in seq_along(x)) x[i] <- fib(i %% 9) + gcd(i, 12) + quick_sort(c(x[i], 3, i, 8))[2]
    x
  }
  in_both_shapes(expect_parallel(expect_same_as_r(f, list(sin(1:37) * 9))))
})

test_that("a compiled function may be the recursive one, by name or by Recall()", {
  local_host()
  expect_same_as_r(fib, list(12), list(12L), list(1L))
  expect_same_as_r(function(n) if (n < 2) 1L else Recall(n - 1) + Recall(n - 2), list(11))
  fib <- gpuCompile(function(n) if (n < 2) n else fib(n - 1) + fib(n - 2))
  expect_identical(fib(20), 6765)
  expect_identical(gpuExplain(fib)$where, "host")
})

test_that("tail calls need no stack, whichever way they return", {
  local_host()
  search <- function(x, wanted, low = 1L, high = length(x)) {
    if (low > high) {
      return(NA)
    }
    middle <- (low + high) %/% 2L
    if (x[middle] < wanted) {
      return(search(x, wanted, middle + 1L, high))
    }
    if (x[middle] > wanted) search(x, wanted, low, middle - 1L) else middle
  }
  stages <- stages_during(expect_same_as_r(function(x) search(x, 7), list(1:20), list(10:20)))
  expect_equal(count_of("write", stages[[length(stages)]]), 0)
})

test_that("calls may be nested, mutual, applied, or given functions", {
  local_host()
  ackermann <- function(m, n) {
    if (m == 0) n + 1 else ackermann(m - 1, if (n == 0) 1 else ackermann(m, n - 1))
  }
  female <- function(n) if (n == 0) 1L else n - male(female(n - 1))
  male <- function(n) if (n == 0) 0L else n - female(male(n - 1))
  parts <- function(n, m) if (n == 0) 1 else sum(sapply(1:min(n, m), function(k) parts(n - k, k)))
  area <- function(f, a, b) {
    if (b - a < 0.1) f(a) * (b - a) else area(f, a, (a + b) / 2) + area(f, (a + b) / 2, b)
  }
  product <- function(n) ifelse(n <= 1, 1, n * product(n - 1))
  expect_same_as_r(list(8), f = function(n) {
    c(ackermann(2, n), female(n), parts(n, n), area(function(v) v * n, 0, 2), product(n))
  })
})

test_that("vectors and records are passed, kept and returned", {
  local_host()
  minors <- function(m) {
    total <- if (nrow(m) == 1) m[1, 1] else 0
    for (j in seq_len(ncol(m) * (nrow(m) > 1))) {
      total <- total - (-1)^j * m[1, j] * minors(m[-1, -j, drop = FALSE])
    }
    total
  }
  bezout <- function(a, b) {
    if (b == 0) {
      return(list(x = 1, y = 0))
    }
    inner <- bezout(b, a %% b)
    list(x = inner$y, y = inner$x - a %/% b * inner$y)
  }
  expect_same_as_r(quick_sort, list(sin(1:30)), list(c(3L, 1L, 2L, 1L)))
  expect_same_as_r(function(m) minors(m), list(matrix((1:16)^3 %% 11, 4)))
  expect_same_as_r(function(a, b) bezout(a, b), list(240, 46))
})

test_that("assignments with `<<-` and draws keep their order", {
  local_host()
  expect_same_as_r(list(12), f = function(n) {
    known <- rep(NA_real_, n)
    level <- 0L
    walk <- function(k) {
      before <- level
      level <<- level + 1L
      if (is.na(known[k])) known[k] <<- if (k <= 2) level else walk(k - 1) + walk(k - 2)
      level <<- before
      invisible(known[k])
    }
    walk(n)
  })
  family <- function(children, depth) {
    size <- children
    for (i in seq_len(size * (depth > 0))) size <- size + family(rpois(1, 1.5), depth - 1)
    size + runif(1)
  }
  expect_same_as_r(function(n) family(n, 3), list(4L))
})

test_that("an argument is not evaluated early if that would show", {
  local_host()
  late <- function(n, x) if (n == 0) x else runif(1) - late(n - 1, x * runif(1))
  expect_stays_in_r(function(n) late(n, 1), list(4))
  expect_same_as_r(list(3), on_device = FALSE, f = function(n) {
    count <- 0
    seen <- function(k, value) {
      count <<- count + 1
      if (k == 0) value else seen(k - 1, count)
    }
    seen(n, 0)
  })
  tarai <- function(x, y, z) {
    if (x <= y) y else tarai(tarai(x - 1, y, z), tarai(y - 1, z, x), tarai(z - 1, x, y))
  }
  expect_stays_in_r(function(n) tarai(n, n / 2, 0), list(20))
  unused <- function(n, other) if (n == 0) 0 else 1 + unused(n - 1, other)
  g <- gpuCompile(function(n, other) unused(2, other) + unused(n, other), offload = "always")
  expect_identical(g(3, stop("forced")), 5)
})

test_that("R meets errors, warnings and the end of its stack itself", {
  local_host()
  double <- function(n) if (n == 0) 1L else 2L * double(n - 1)
  expect_same_as_r(function(n) double(n), list(30), list(31), list(NA), on_device = FALSE)
  g <- gpuCompile(function(n) depth_of(n), offload = "always")
  expect_identical(g(100), 100)
  expect_on_device(g)
  overflows <- function(n) tryCatch(!g(n), stackOverflowError = function(error) TRUE)
  expect_true(overflows(1e5))
  few <- list(expressions = Cstack_info()[["eval_depth"]] + 150)
  expect_true(withr::with_options(few, overflows(200)))
})

test_that("recursion can be interrupted", {
  local_host()
  g <- gpuCompile(function(n) fib(n), offload = "always")
  g(3)
  withr::defer(setTimeLimit())
  setTimeLimit(elapsed = 0.2, transient = TRUE)
  expect_error(g(80), "time limit")
})

test_that("short recursion is not compiled", {
  g <- gpuCompile(function(n) depth_of(n) + fib(n))
  expect_length(stages_during(expect_identical(g(4), 7)), 0)
  expect_identical(g(20), 6785)
  expect_identical(gpuExplain(g)$where, "host")
})

test_that("a function that calls itself only for another shape is inlined", {
  spread <- function(x) if (is.matrix(x)) apply(x, 2, spread) else max(x) - min(x)
  f <- function(m) {
    out <- numeric(nrow(m))
    for (i in seq_along(out)) out[i] <- spread(m[i, ] * 2)
    out
  }
  g <- expect_same_as_r(f, list(matrix(sin(1:60), 12)))
  expect_false(any(grepl("recursive", gpuSource(g, "ir"))))
})
