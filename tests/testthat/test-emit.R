# What the emitted source must allow for: a host that stops it, and the limits of compilers.
skip_without_device()

expect_stopped_by_time_limit <- function(code) {
  setTimeLimit(elapsed = 0.3)
  on.exit(setTimeLimit())
  expect_error(code, gettext("reached elapsed time limit", domain = "R"))
}

# Whether the first of the deepest loops runs in strips, or else reads the flag in each round.
innermost_loop_watches <- function(g) {
  lines <- unlist(strsplit(gpuSource(g), "\n"))
  heads <- grep("^ *for \\((long \\w+[0-9] = [^;]*)?; [^;]", lines)
  head <- heads[which.max(regexpr("for", lines[heads]))]
  grepl("strip_end", lines[head]) || trimws(lines[head + 1]) == "LEAVE_IF_STOPPED();"
}

expect_interruptible <- function(f) {
  g <- expect_same_as_r(f, list(2^16 + 5), tolerance = 1e-12)
  expect_true(innermost_loop_watches(g))
  expect_stopped_by_time_limit(g(2e9))
  expect_equal(g(10), f(10))
}

test_that("an innermost loop can be interrupted, whether or not its lanes end together", {
  expect_interruptible(function(n) {
    out <- numeric(2)
    for (i in 1:2) for (k in 1:n) out[i] <- sqrt(out[i] + i)
    out
  })
  expect_interruptible(function(n) {
    out <- numeric(20)
    for (i in 1:20) for (k in 1:(n + i)) out[i] <- sqrt(out[i] + i)
    out
  })
})

test_that("an innermost loop with a break can be interrupted", {
  expect_interruptible(function(n) {
    s <- 1
    for (i in 1:2) for (k in 1:n) if ((s <- sqrt(s + i)) > 9) break
    s
  })
})

test_that("a loop whose iterations are the lanes can be interrupted", {
  expect_interruptible(function(n) {
    s <- 0
    for (k in 1:n) s <- s + lgamma(k)
    s
  })
})

test_that("a loop has the same rounds wherever its strips end", {
  withr::local_options(gpucompile.small_blocks = TRUE)
  f <- function(x, limit) {
    for (i in 1:3) {
      for (k in seq_along(x)) {
        limit <- limit - x[k]
        if (limit < 0) break
      }
      x <- x / 2 + sum(x * x + 1) / 1000
      limit <- abs(limit) + k
    }
    list(x, limit)
  }
  inputs <- Map(list, lapply(c(1:4, 6, 7, 16, 17, 50), rep, x = 1), c(9, 9, 2.5, 2.5, 3.5, 9:12))
  g <- do.call(expect_same_as_r, c(f, inputs, tolerance = 1e-12))
  expect_match(gpuSource(g), "END_STRIP(", fixed = TRUE, all = FALSE)
})

switch_of <- function(arms) {
  code <- "function(x) { for (i in seq_along(x)) x[i] <- switch(i %%%% %d + 1, %s); x }"
  eval(str2lang(sprintf(code, arms, toString(paste("x[i] +", seq_len(arms))))), globalenv())
}

test_that("a switch() may have more arms than a compiler has levels of braces", {
  expect_same_as_r(switch_of(260), list(sin(1:600)))
})

test_that("arms that are jumped over also work under masks", {
  withr::local_options(gpucompile.small_blocks = TRUE)
  g <- expect_same_as_r(switch_of(6), list(sin(1:100)), list(1))
  expect_match(gpuSource(g), "v_any\\(\\w+\\)\\)\\) goto past", all = FALSE)
})
