# A loop that prints in every iteration is compiled, and prints after each span of them.

skip_without_device()

x <- sin((1:300)^2)

# Gives where the function's first loop ran last.
printed_where <- function(f, ...) {
  g <- compile_for_host(f)
  for (args in list(...)) {
    expect_identical(observe_call(g, args), observe_call(f, args))
  }
  report <- gpuExplain(g)
  report$where[startsWith(report$code, "for")][[1]]
}

test_that("what is printed has the values of its own iteration and place", {
  f <- function(x, label) {
    s <- 0
    out <- matrix(0, length(x), 2)
    for (i in seq_along(x)) {
      cat(label, i, s, "\n")
      s <- s / 2 + x[i] + runif(1)
      out[i, ] <- c(s, i)
      if (s > 1) message(sprintf("%.3f", s), " ", round(x[i], 2)) else print(out[i, ])
      s <- -s
    }
    list(out, i, ls(all.names = TRUE))
  }
  expect_identical(printed_where(f, list(x, "a"), list(x[1], "b"), list(x[0], "c")), "host")
})

test_that("a progress bar, a flag and a frequent line are put off too", {
  bar <- function(x) {
    pb <- utils::txtProgressBar(0, length(x), style = 3)
    for (i in seq_along(x)) {
      x[i] <- x[i]^2
      utils::setTxtProgressBar(pb, i)
    }
    close(pb)
    x
  }
  flagged <- function(x) {
    control <- list(verbose = TRUE)
    s <- 0
    for (v in x) {
      s <- s / 2 + v
      if (control$verbose) cat(s, "")
    }
    s
  }
  frequent <- function(x) for (v in x) if (v > -0.5) cat(".")
  for (f in list(bar, flagged, frequent)) expect_identical(printed_where(f, list(x)), "host")
})

test_that("work that warns or fails does so after the same printing", {
  f <- function(x, at) {
    s <- 0
    for (i in seq_along(x)) {
      cat(i, "")
      s <- s + sqrt(x[[if (i == at) 400 else i]] + 0.99) + runif(1)
    }
    s
  }
  expect_type(printed_where(f, list(abs(x), 0), list(x, 0), list(abs(x), 200)), "character")
})

test_that("printing that fails, or is left by a handler, leaves the work done up to there", {
  total <- 0
  f <- function(x, at) {
    s <- 0
    on.exit(cat("left at", i, s, total, sum(x)))
    for (i in seq_along(x)) {
      s <- s + runif(1)
      cat(sprintf("%d", i + (i == at) / 2), "")
      x[i] <- total <<- s
      if (i == -at) message("half way")
      s <- s / 2
    }
  }
  expect_identical(printed_where(f, list(x, 0), list(x, 150), list(x, 2), list(x, 0)), "host")
  leaving <- function(f) function() tryCatch(f(x, -150), message = conditionCall)
  g <- compile_for_host(f)
  expect_identical(observe_call(leaving(g), list()), observe_call(leaving(f), list()))
})

test_that("printing is not put off where other code could tell", {
  count <- 0
  bump <- function() count <<- count + 1
  reads_helpers_work <- function(x) {
    count <<- 0
    for (v in x) {
      bump()
      cat(count, "")
    }
  }
  forces_late <- function(x, late = runif(1)) {
    for (i in seq_along(x)) {
      x[i] <- runif(1)
      cat(if (i == 100) late, "")
    }
    x
  }
  has_method <- function(x) {
    print.numeric <- function(x) cat(runif(1))
    for (i in seq_along(x)) {
      x[i] <- runif(1)
      print(x[i])
    }
    x
  }
  for (f in c(reads_helpers_work, forces_late, has_method)) {
    expect_identical(printed_where(f, list(x)), "R")
  }
})

test_that("printing is not put off if it has work, or if the loop reads what it changes", {
  prints_much <- function(x) {
    for (i in 1:40) {
      x <- x / 2
      cat(sum(x > 0.1), "")
    }
  }
  asks_bar <- function(x) {
    pb <- utils::txtProgressBar(0, length(x))
    for (i in seq_along(x)) {
      x[i] <- pb$getVal()
      utils::setTxtProgressBar(pb, i)
    }
    x
  }
  counts_lines <- function(x) {
    con <- textConnection("lines", "w", local = TRUE)
    on.exit(close(con))
    for (i in seq_along(x)) {
      x[i] <- length(lines)
      writeLines("a", con)
    }
    x
  }
  shows_seed <- function(x) {
    for (i in seq_along(x)) {
      x[i] <- runif(1)
      cat(.Random.seed[2], "")
    }
  }
  for (f in c(prints_much, asks_bar, counts_lines, shows_seed)) {
    expect_identical(printed_where(f, list(x)), "R")
  }
})

test_that("a handler of the messages sees the loop's variables and stream as R has them", {
  total <- 0
  f <- function(x) {
    total <<- 0
    for (v in x) {
      total <<- total + v + runif(1)
      message(v)
    }
  }
  handlers <- list(function(m) cat(total), function(m) total <<- 0, function(m) cat(runif(1)))
  for (handler in handlers) {
    under <- function(f) function() c(withCallingHandlers(f(x), simpleMessage = handler), total)
    g <- compile_for_host(f)
    expect_identical(observe_call(under(g), list()), observe_call(under(f), list()))
  }
})

test_that("with default options a long loop that prints is compiled, in several spans", {
  f <- function(n) {
    s <- 0
    for (i in seq_len(n)) {
      s <- s / 2 + max(sort(runif(3)))
      cat(if (s > 1.9) i)
    }
    s
  }
  g <- gpuCompile(f)
  expect_identical(observe_call(g, list(45000)), observe_call(f, list(45000)))
  expect_false(gpuExplain(g)$where[[1]] == "R")
})
