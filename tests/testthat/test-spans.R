# A loop that now and then comes to something that only R can do stays compiled in between.

skip_without_device()

x <- sin((1:300)^2)

# Gives where the function's first loop ran last.
where_after <- function(f, ..., compile = compile_for_host) {
  g <- compile(f)
  for (args in list(...)) {
    expect_identical(observe_call(g, args), observe_call(f, args))
  }
  gpuExplain(g)$where[[1]]
}

test_that("lines of progress come in their turn, and see the loop's variables", {
  f <- function(x, every) {
    s <- 0
    out <- numeric(length(x))
    for (i in seq_along(x)) {
      out[i] <- s <- s / 2 + x[i] + runif(1)
      if (i %% every == 0) message(toString(c(i, s, sum(out != 0), ls(all.names = TRUE))))
    }
    list(out, i)
  }
  expect_identical(where_after(f, list(x, 299), list(x, 300), list(x, 100)), "host")
  on_device <- function(f) gpuCompile(f, offload = "always")
  expect_false(where_after(f, list(x, 120), compile = on_device) == "R")
})

test_that("R's iterations may skip, assign, draw, fail and return", {
  f <- function(x, fails) {
    s <- 0
    for (v in x) {
      if (v > 0.9995) {
        cat(x <- s <- s + sample(9, 1), "\n")
        if (fails) stop("at ", s)
        next
      }
      s <- s / 2 + v
      if (s < -1.7) return(invisible(v))
    }
    c(s, v, x)
  }
  expect_type(where_after(f, list(x, FALSE), list(abs(x), FALSE), list(abs(x), TRUE)), "character")
})

test_that("any sequence can be cut into spans, and is evaluated once", {
  f <- function(s) {
    total <- 0
    for (v in (total <- total + 1) * 0L + s) {
      total <- total + v
      if (v == 40) print(total)
    }
    list(total, v)
  }
  sequences <- list(-30:60, 90:1, c(a = 1, b = 40, c = 2), matrix(1:90, 9), c(1:50, 1:50))
  expect_identical(do.call(where_after, c(f, lapply(sequences, list))), "host")
})

test_that("R is left the rest of a loop whose gaps are dense, or that may break", {
  dense <- function(x) for (v in x) if (v > -0.5) Sys.sleep(0)
  expect_identical(where_after(dense, list(x)), "R")
  breaks <- function(x) {
    for (i in seq_along(x)) {
      if (i %% 100 == 0) cat(".")
      if (i == 250) break
    }
    i
  }
  expect_identical(where_after(breaks, list(x)), "R")
})
