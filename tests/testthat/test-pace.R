# With `offload = "auto"`, guards that do not pay make way for plain code. Nothing here is timed:
# the tests count arrivals at guards, with wide margins.
skip_without_device()

arrivals_during <- function(code) {
  before <- .Call(C_arrivals)
  suppressMessages(code)
  .Call(C_arrivals) - before
}

wiggle <- function(x) {
  for (i in seq_along(x)) x[i] <- sqrt(abs(x[i])) + exp(x[i]) * cos(x[i])
  x
}

test_that("tiny calls soon skip their guards, and a large one is still compiled", {
  g <- gpuCompile(wiggle)
  tiny <- c(1, 2, 3)
  large <- sin(1:1e6)
  expect_lt(arrivals_during(for (i in 1:20000) y <- g(tiny)), 5000)
  expect_identical(y, wiggle(tiny))
  expect_length(gpuSource(g), 0)
  for (i in 1:1000) g(if (i) tiny)
  g(large)
  expect_true(gpuExplain(g)$where != "R")
})

test_that("a loop that stays in R skips its guards until its work grows", {
  f <- function(sizes) {
    seen <- new.env()
    for (n in sizes) {
      total <- 0
      for (i in seq_len(n)) total <- total + sqrt(i) * cos(i)
      seen$total <- total
    }
    seen$total
  }
  g <- gpuCompile(f)
  sizes <- c(rep(2, 20000), rep(2000, 1000))
  expect_lt(arrivals_during(total <- g(sizes)), length(sizes) / 4)
  expect_equal(total, f(2000))
  expect_length(gpuSource(g), 1)
})

test_that("a tiny loop drops its guards for good, until it is next started", {
  f <- function(x, times) {
    seen <- new.env()
    for (i in seq_len(times)) {
      y <- sqrt(abs(x)) + exp(x) * cos(x)
      seen$last <- y
    }
    seen$last
  }
  g <- gpuCompile(f)
  expect_lt(arrivals_during(y <- g(0.5, 2e5)), 2e4)
  expect_identical(y, f(0.5, 1))
  suppressMessages(g(sin(1:1e6), 50))
  expect_length(gpuSource(g), 1)
})

stages_during <- function(code) {
  count <- 0
  withr::local_options(gpucompile.observe = function(stage, ir) count <<- count + (stage == "read"))
  suppressMessages(code)
  count
}

test_that("code that has no work, or is not reached, is never read", {
  long <- function(v) NULL
  body(long) <- as.call(c(quote(`{`), lapply(1:500, function(k) bquote(v <- v * 0.999 + .(k)))))
  branching <- function(x, method) {
    if (method == "loop") for (i in seq_along(x)) x[i] <- sqrt(x[i]) * 2
    paste(length(x), method)
  }
  expect_identical(stages_during(value <- gpuCompile(long)(0.5)), 0)
  expect_identical(value, long(0.5))
  expect_identical(stages_during(gpuCompile(branching)(1:1e5, "none")), 0)
})

test_that("reading that comes to nothing is limited by the work in sight", {
  refused <- function(x) NULL
  body(refused) <- as.call(c(quote(`{`), rep(list(quote(y <- nchar(x * 2 + 1 > 5))), 400)))
  expect_lt(stages_during(gpuCompile(refused)(runif(1000))), 40)
})

test_that("work is found from counts, fields and arguments that are still to be computed", {
  by_field <- function(settings) {
    size <- 10^settings$digits
    total <- 0
    for (i in 1:size) total <- total + sqrt(i) * cos(i)
    total
  }
  g <- gpuCompile(by_field)
  few <- list(digits = 1)
  many <- list(digits = 4)
  expect_identical(stages_during(g(few)), 0)
  expect_gt(stages_during(g(many)), 0)
  solve <- function(n) sum(sqrt(seq_len(n)))
  expect_gt(stages_during(gpuCompile(function(n) solve(n))(1e4)), 0)
  doubling <- function(times) {
    n <- 1
    for (k in seq_len(times)) n <- n * 2
    sum(sqrt(seq_len(n)))
  }
  expect_gt(stages_during(gpuCompile(doubling)(14)), 0)
  norm <- function(x) sqrt(sum(x^2))
  expect_identical(stages_during(gpuCompile(norm)(seq(0, 1, length.out = 5))), 0)
  expect_gt(stages_during(gpuCompile(norm)(Reduce(c, list(1:1e4, 1)))), 0)
})

test_that("guards do the same in a call whatever the calls before it", {
  spread <- function(v) sum((v - sum(v) / length(v))^2)
  f <- function(x, sizes) {
    seen <- new.env()
    for (n in sizes) {
      seen$all <- c(seen$all, spread(x[seq_len(n)]))
      if (n < 0) return(stop("negative"))
    }
    seen$all
  }
  g <- gpuCompile(f)
  x <- runif(5000)
  sizes <- c(rep(3, 50), 4901:5000, rep(3, 200))
  deeper <- function(code) vapply(1, function(i) code, 0)
  arrivals <- arrivals_during(first <- g(x, sizes))
  for (other in list(rep(3, 2000), rep(5000, 40), c(3, 3, 3, -1))) {
    try(suppressMessages(g(x, other)), silent = TRUE)
    expect_identical(deeper(arrivals_during(again <- g(x, sizes))), arrivals)
    expect_identical(again, first)
  }
})

test_that("a region that is replayed in one call is given the same chance in the next", {
  root <- function(x, shift) {
    total <- 0
    for (v in x) total <- total + sqrt(v - shift)
    total
  }
  f <- function(x, shifts) {
    seen <- new.env()
    for (shift in shifts) seen[["all"]] <- c(seen[["all"]], suppressWarnings(root(x, shift)))
    seen$all
  }
  g <- gpuCompile(f)
  x <- runif(5000)
  outcome <- function() {
    shifts <- c(0, rep(0.5, 10), 0)
    before <- sum(gpuExplain(g)$replays)
    value <- suppressMessages(g(x, shifts))
    list(value, sum(gpuExplain(g)$replays) - before)
  }
  first <- outcome()
  expect_true(first[[2]] %in% 1:9)
  expect_identical(outcome(), first)
})

test_that("a statement that is sure to be refused is not read, and says why", {
  label <- function(v) deparse(v * 2)
  g <- gpuCompile(function(x) {
    for (v in x) last <- label(v)
    last
  })
  expect_identical(stages_during(g(1:500 + 0)), 0)
  expect_identical(gpuExplain(g)$reason, "`deparse()` cannot be compiled, in `label()`")
  beside_median <- function(x) apply(x, 1, median)
  environment(beside_median) <- asNamespace("stats")
  expect_gt(stages_during(gpuCompile(beside_median)(matrix(1:5000, 500))), 0)
})

test_that("a loop that is sure to report its progress is left to R, and only then", {
  f <- function(x, steps, verbose) {
    for (step in seq_len(steps)) {
      for (i in seq_along(x)) x[i] <- x[i] / 2 + step
      if (verbose && step %% 50 == 0) cat("")
    }
    x
  }
  x <- runif(1000)
  outer_loop <- function(steps, verbose) {
    g <- gpuCompile(f)
    c(stages_during(g(x, steps, verbose)), gpuExplain(g)$where[[1]] == "R")
  }
  expect_identical(outer_loop(50, TRUE), c(1, TRUE))
  expect_identical(outer_loop(49, TRUE), c(1, FALSE))
  expect_identical(outer_loop(50, FALSE), c(1, FALSE))
})

test_that("recursion that stays in R soon leaves its guards, and goes as deep as R's", {
  count <- function(n) if (n < 2) nchar(n) else count(n - 1) + count(n - 2)
  want <- count(18)
  count <- gpuCompile(count)
  expect_lt(arrivals_during(expect_identical(count(18), want)), 500)
  depth <- function(n) if (n == 0) nchar("a") else 1 + depth(n - 1)
  depth <- gpuCompile(depth, offload = "always")
  expect_identical(depth(450), 451)
})

test_that("a jump finds its loop from wherever it is made", {
  withr::local_options(gpucompile.interpret = TRUE)
  template <- quote(function(x) {
    total <- 0
    for (v in x) {
      total <- total + nchar(sum(sin(x * v)) > 0)
      if (v > 3) JUMP
      total <- total * 2
    }
    total
  })
  jumps <- expression(
    break, next, eval(quote(break)), identity(next), (break), if (break) 1, return(-total)
  )
  args <- list(rep_len(c(1, 2, 3, 4, 5), 300))
  for (jump in jumps) {
    f <- eval(do.call(substitute, list(template, list(JUMP = jump))))
    for (offload in c("auto", "always")) {
      expect_identical(observe_call(gpuCompile(f, offload = offload), args), observe_call(f, args))
    }
  }
})

test_that("an `if` that R cannot decide fails in its own name", {
  f <- function(x, test) {
    if (test) cat(sum(x * 2)) else cat(sum(x / 2))
  }
  g <- gpuCompile(f)
  outcome <- function(f, test) tryCatch(capture_output(f(1:1e4 + 0, test)), error = identity)
  for (test in list(NA, NULL, "maybe", "true", 1:2, 0.5, as.raw(0), list(TRUE), sum)) {
    expect_identical(outcome(g, test), outcome(f, test))
  }
})

pick <- function(v, limit) {
  if (v * v + 1 > limit) return(sys.call())
  nchar(limit)
}

jumping <- function(x) {
  kept <- list()
  for (v in x) {
    if (v %% 3 == 0) next
    if (v > 2000) break
    kept[[length(kept) + 1]] <- pick(v, 1e6)
  }
  if (length(kept) > 1) invisible(kept) else replicate(300, pick(x, 2))
}

test_that("the plain copies keep R's returns, jumps, visibility and calls", {
  g <- gpuCompile(jumping)
  for (args in list(list(1:3000), list(1L))) {
    want <- observe_call(jumping, args)
    for (i in 1:12) expect_identical(observe_call(g, args), want)
  }
})

# A short loop that comes to much code, with `more` in each iteration and work as `times` says.
sprawling <- function(tests, more = 0) {
  terms <- c(rep(list(quote(t.test(x)$p.value)), tests), more)
  eval(bquote(function(x, times, k) {
    for (i in 1:2) {
      x[1] <- .(Reduce(function(a, b) call("+", a, b), terms))
      for (j in seq_len(times)) x[2] <- cos(x[2]) + sqrt(j) / times
    }
    x
  }), globalenv())
}

is_too_dear <- function(g) any(grepl("so much code", gpuExplain(g)$reason))

test_that("a region that turns out huge is finished only for a call with the work to pay for it", {
  f <- sprawling(26)
  g <- gpuCompile(f)
  x <- sin(1:20)
  first <- suppressMessages(g(x, 5000))
  expect_equal(first, f(x, 5000))
  expect_true(is_too_dear(g))
  expect_equal(suppressMessages(g(x, 1e6)), f(x, 1e6))
  expect_false(is_too_dear(g))
  expect_identical(suppressMessages(g(x, 5000)), first)
})

test_that("a large region is not compiled again for one wrong guess after another", {
  wrong <- quote(sum(sin(x + 1:2)) + sum(x[k]) + sum(x[k + 1]) + sum(k:-3) + sum(cos(x * 1:4)))
  f <- sprawling(18, wrong)
  g <- gpuCompile(f)
  x <- sin(1:20)
  expect_equal(suppressMessages(g(x, 5000, -2)), f(x, 5000, -2))
  expect_true(is_too_dear(g))
  g <- gpuCompile(sprawling(18))
  suppressMessages(g(x, 5000))
  expect_false(is_too_dear(g))
})

test_that("a long loop that may end at once is not compiled on a guess of its length", {
  steps <- rep(list(quote(x <- sqrt(abs(x)) + cos(x) * sin(x))), 200)
  f <- eval(bquote(function(x, n) {
    while (n > 0) while (n > 0) .(as.call(c(quote(`{`), steps, quote(n <- n - 1))))
    x
  }))
  g <- gpuCompile(f)
  x <- runif(1000)
  expect_identical(stages_during(value <- g(x, 1)), 0)
  expect_identical(value, f(x, 1))
})

test_that("a running total that starts without names is not guessed to have them", {
  f <- function(step) {
    total <- numeric(length(step))
    for (i in 1:5000) total <- total + step * i
    total
  }
  step <- c(a = 1, b = 2, c = 3)
  expect_identical(stages_during(total <- gpuCompile(f)(step)), 1)
  expect_equal(total, f(step))
})

test_that("work in an arm that a string rules out does not count", {
  f <- function(x, method) if (method == "quick") sum(x[1:2]) else wiggle(x)
  outer_call <- function(x, method) f(x, method) + 1
  g <- gpuCompile(outer_call)
  large <- sin(1:1e6)
  expect_identical(g(large, "quick"), outer_call(large, "quick"))
  expect_length(gpuSource(g), 0)
  expect_equal(g(large, "thorough"), outer_call(large, "thorough"))
  expect_gt(length(gpuSource(g)), 0)
})

test_that("a loop over unique() or order() is compiled, though one of those alone is not", {
  f <- function(x, groups) {
    total <- 0
    for (group in unique(groups)) {
      for (i in which(groups == group)) total <- total + x[i] * group
    }
    for (i in order(x)) total <- total / 2 + x[i]
    total
  }
  g <- gpuCompile(f)
  x <- sin(1:2e5)
  groups <- seq_along(x) %% 7L
  expect_equal(g(x, groups), f(x, groups))
  expect_false(any(gpuExplain(g)$where == "R"))
})
